package dev.firn.tier.warehouse.sql;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * PostgreSQL's numeric division, in the engine's 128-bit integers.
 *
 * <p>PostgreSQL keeps digits in groups of four. It guesses the quotient's first group from those of
 * the operands, and rounds at the scale that gives 16 digits from there, or at an operand's scale
 * if that is larger. A quotient that the engine cannot hold exactly makes the query fail there.
 */
final class Quotient {
  /** Leaves 14 digits before the point, and holds every quotient down to 0.00000001. */
  private static final int SCALE = 24;

  /** For a quotient that may be larger. */
  private static final int COARSE_SCALE = 20;

  /** Each step names what the next uses more than once; a list of one is the engine's way to. */
  private static final String STEPS =
      """
      list_transform(list_transform(list_transform(
      [{n: $dividend, d: nullif($divisor, 0), m: $least}],
      lambda x: {n: x.n, d: x.d, m: x.m,
        a: CAST(abs(x.n) * $alignDividend AS VARCHAR), b: CAST(abs(x.d) * $alignDivisor AS VARCHAR)}),
      lambda x: {n: x.n, d: x.d, r: greatest(x.m, 16 - 4 * (
        CASE WHEN x.n = 0 THEN 0 ELSE (strlen(x.a) - 1) // 4 - $dividendGroups END
        - ((strlen(x.b) - 1) // 4 - $divisorGroups)
        - CAST(CAST(left(x.a, (strlen(x.a) - 1) % 4 + 1) AS INTEGER)
          <= CAST(left(x.b, (strlen(x.b) - 1) % 4 + 1) AS INTEGER) AS INTEGER)))}),
      lambda x: {s: x.r, v: CASE WHEN x.n = 0 AND x.d IS NOT NULL THEN 0
        WHEN x.r > $scale AND x.n <> 0 AND x.d <> 0 THEN error('a quotient needs too many digits')
        ELSE sign(x.n) * sign(x.d) * CAST('1' || repeat('0', $scale - x.r) AS HUGEINT)
          * ((2 * abs(x.n) * CAST('1' || repeat('0', x.r - $shift) AS HUGEINT)
            // (abs(x.d) * CAST('1' || repeat('0', $shift - x.r) AS HUGEINT)) + 1) // 2) END})[1]\
      """;

  private static final Pattern SLOT = Pattern.compile("\\$(\\w+)");

  private Quotient() {}

  static Value of(Value dividend, Value divisor) {
    BigDecimal smallest = BigDecimal.ONE.movePointLeft(divisor.scale()).max(divisor.bounds().low());
    BigDecimal largest = dividend.bounds().magnitude().divide(smallest, 0, RoundingMode.UP);
    return of(dividend, divisor, SCALE).withBounds(Bounds.around(largest));
  }

  static Value average(Value sum, Value count, Bounds bounds) {
    boolean large = bounds.digits() > Decimals.MAX_WIDTH - SCALE;
    return of(sum, count, large ? COARSE_SCALE : SCALE).withBounds(bounds);
  }

  private static Value of(Value dividend, Value divisor, int scale) {
    Map<String, Object> slots =
        Map.of(
            "dividend", unscaled(dividend),
            "divisor", unscaled(divisor),
            "least", "greatest(" + dividend.shownScale() + ", " + divisor.shownScale() + ")",
            "alignDividend", alignment(dividend),
            "alignDivisor", alignment(divisor),
            "dividendGroups", groups(dividend),
            "divisorGroups", groups(divisor),
            "shift", "(" + (dividend.scale() - divisor.scale()) + ")",
            "scale", scale);
    String steps =
        SLOT.matcher(STEPS)
            .replaceAll(slot -> Matcher.quoteReplacement(String.valueOf(slots.get(slot.group(1)))));
    String digits = Decimals.cast("(" + steps + ").v", Decimals.MAX_WIDTH, 0);
    Value unit = Constants.numeric(BigDecimal.ONE.movePointLeft(scale));
    return new Value(Type.NUMERIC, "(" + digits + " * " + unit.sql + ")")
        .withScale(scale, "(" + steps + ").s");
  }

  private static String unscaled(Value value) {
    String digits =
        value.scale() == 0 ? value.sql : "replace(CAST(" + value.sql + " AS VARCHAR), '.', '')";
    return "CAST(" + digits + " AS HUGEINT)";
  }

  /** The groups of four digits after the point. */
  private static int groups(Value value) {
    return (value.scale() + 3) / 4;
  }

  /** The factor that fills the last of them. */
  private static BigInteger alignment(Value value) {
    return BigInteger.TEN.pow(4 * groups(value) - value.scale());
  }
}
