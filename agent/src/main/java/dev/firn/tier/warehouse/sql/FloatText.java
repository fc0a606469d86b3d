package dev.firn.tier.warehouse.sql;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;

/** PostgreSQL's text for a float: the fewest digits that are nearer to it than to any other. */
final class FloatText {
  private static final BigDecimal HALF = new BigDecimal("0.5");

  /** Decimals of so many digits never share a normal float. From there on, exponents are shown. */
  private static final int FLOAT_DIGITS = 6;

  private static final int DOUBLE_DIGITS = 15;

  private FloatText() {}

  static String of(Number number) {
    double value = number.doubleValue();
    if (value == 0 || !Double.isFinite(value)) {
      return value == 0 ? "0" : String.valueOf(value);
    }
    boolean single = number instanceof Float;
    double size = Math.abs(value);
    double below = single ? Math.nextDown((float) size) : Math.nextDown(size);
    double step = single ? Math.ulp((float) size) : Math.ulp(size);
    boolean normal = size >= (single ? Float.MIN_NORMAL : Double.MIN_NORMAL);
    int digits = single ? FLOAT_DIGITS : DOUBLE_DIGITS;
    BigDecimal exact = new BigDecimal(size);
    BigDecimal low = exact.add(new BigDecimal(below)).multiply(HALF);
    BigDecimal high = exact.add(new BigDecimal(step).multiply(HALF));
    return (value < 0 ? "-" : "")
        + written(shortest(exact, low, high, normal ? digits : 1), digits);
  }

  private static BigDecimal shortest(BigDecimal exact, BigDecimal low, BigDecimal high, int from) {
    for (int digits = from; ; digits++) {
      // At a power of two there is more room above than below.
      for (RoundingMode mode : List.of(RoundingMode.HALF_EVEN, RoundingMode.UP)) {
        BigDecimal rounded = exact.round(new MathContext(digits, mode));
        if (rounded.compareTo(low) > 0 && rounded.compareTo(high) < 0) {
          return rounded.stripTrailingZeros();
        }
      }
    }
  }

  private static String written(BigDecimal number, int plainDigits) {
    int exponent = number.precision() - number.scale() - 1;
    if (exponent >= -4 && exponent < plainDigits) {
      return number.toPlainString();
    }
    String mantissa = number.movePointLeft(exponent).stripTrailingZeros().toPlainString();
    return String.format(Locale.ROOT, "%se%+03d", mantissa, exponent);
  }
}
