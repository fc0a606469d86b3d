package dev.firn.tier.warehouse.sql;

import static dev.firn.tier.warehouse.sql.Obstacle.OPERAND_TYPES;
import static dev.firn.tier.warehouse.sql.Obstacle.VALUE;
import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the plain forms of PostgreSQL's input, and writes the engine's literals. */
final class Constants {
  private static final Pattern INTEGER = Pattern.compile("[+-]?\\d{1,19}");
  private static final Pattern DECIMAL =
      Pattern.compile("[+-]?(\\d{1,60}(\\.\\d{0,60})?|\\.\\d{1,60})([eE][+-]?\\d{1,3})?");
  private static final Pattern UUID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
  private static final Set<String> TRUE = Set.of("t", "true", "1");
  private static final Set<String> FALSE = Set.of("f", "false", "0");
  private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");

  private Constants() {}

  static Value of(Type type, @Nullable String text, SessionSettings settings) {
    if (text == null) {
      String engineType = type == Type.NUMERIC ? "DECIMAL(1,0)" : type.engineName;
      Value nothing = new Value(type, "CAST(NULL AS " + engineType + ")");
      return nothing.withConstant(Value.NULL).variableIf(true);
    }
    return switch (type) {
      case UNKNOWN, TEXT, VARCHAR, BPCHAR -> text(type, text);
      case INT2, INT4, INT8 -> integer(type, text);
      case NUMERIC -> numeric(decimal(text));
      case FLOAT4, FLOAT8 -> floating(type, text);
      case DATE, TIMESTAMP, TIMESTAMPTZ -> TimeConstants.time(type, text, settings);
      case INTERVAL -> TimeConstants.interval(text);
      case BOOL -> {
        String word = text.toLowerCase(Locale.ROOT);
        VALUE.unless(TRUE.contains(word) || FALSE.contains(word));
        yield cast(type, String.valueOf(TRUE.contains(word)));
      }
      case UUID -> {
        VALUE.unless(UUID.matcher(text).matches());
        yield cast(type, text);
      }
    };
  }

  /** The only way by which the application's text gets into the engine's SQL. */
  static String quoted(String text) {
    VALUE.unless(
        text.codePoints().noneMatch(c -> c == 0 || Character.getType(c) == Character.SURROGATE));
    return "'" + text.replace("'", "''") + "'";
  }

  static Value cast(Type type, String text) {
    return new Value(type, "CAST(" + quoted(text) + " AS " + type.engineName + ")")
        .withConstant(text);
  }

  static Value text(Type type, String text) {
    int length = text.length();
    while (type == Type.BPCHAR && length > 0 && text.charAt(length - 1) == ' ') {
      length--;
    }
    Value value = cast(type, text.substring(0, length));
    return value.withBounds(Bounds.PLAIN.withPlain(text.chars().allMatch(c -> c < 128)));
  }

  private static Value integer(Type type, String text) {
    VALUE.unless(INTEGER.matcher(text).matches());
    BigDecimal number = new BigDecimal(text);
    VALUE.unless(Bounds.of(type).contains(Bounds.of(number)));
    return cast(type, number.toString()).withBounds(Bounds.of(number)).withConstant(number);
  }

  /** It is no wider than it must be, so that a column compared with it keeps its own type. */
  static Value numeric(BigDecimal written) {
    BigDecimal number = written.setScale(Math.max(0, written.scale()));
    int width = Math.max(number.precision(), number.scale());
    VALUE.unless(width <= Decimals.MAX_WIDTH);
    String sql = Decimals.cast(quoted(number.toPlainString()), width, number.scale());
    return new Value(Type.NUMERIC, sql)
        .withScale(number.scale(), null)
        .withBounds(Bounds.of(number))
        .withConstant(number);
  }

  private static BigDecimal decimal(String text) {
    VALUE.unless(DECIMAL.matcher(text).matches());
    return new BigDecimal(text);
  }

  static Value floating(Type type, String text) {
    if (NOT_FINITE.contains(text)) {
      return cast(type, text);
    }
    boolean zero = decimal(text).signum() == 0;
    double number = type == Type.FLOAT4 ? Float.parseFloat(text) : Double.parseDouble(text);
    VALUE.unless(zero ? !text.startsWith("-") : number != 0 && Double.isFinite(number));
    return cast(type, String.valueOf(number));
  }

  /** The value of an integer constant that a function or a clause needs. */
  static long within(Value value, long low, long high) {
    OPERAND_TYPES.unless(value.type.isInteger() && value.constant() != null);
    VALUE.unless(!value.isNull() && Bounds.of(low, high).contains(value.bounds()));
    return value.bounds().low().longValueExact();
  }

  /** The value of a text constant that a function needs. */
  static String textOf(Value value) {
    OPERAND_TYPES.unless(value.constant() != null);
    OPERAND_TYPES.unless(
        value.type == Type.UNKNOWN || value.type == Type.TEXT || value.type == Type.VARCHAR);
    VALUE.unless(!value.isNull());
    return (String) requireNonNull(value.constant());
  }
}
