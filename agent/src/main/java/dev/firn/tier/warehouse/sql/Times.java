package dev.firn.tier.warehouse.sql;

import static dev.firn.tier.warehouse.sql.Obstacle.FLOATING_POINT;
import static dev.firn.tier.warehouse.sql.Obstacle.FUNCTION;
import static dev.firn.tier.warehouse.sql.Obstacle.MAY_FAIL;
import static dev.firn.tier.warehouse.sql.Obstacle.OPERAND_TYPES;
import static dev.firn.tier.warehouse.sql.Obstacle.TIME_ZONE;
import static dev.firn.tier.warehouse.sql.Obstacle.VALUE;

import dev.firn.sql.Dialect;
import dev.firn.tier.warehouse.sql.TimeConstants.Interval;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Calendar arithmetic. Columns and constants lie in the years 1 to 9999, and a value's bounds say
 * how many days it may have been moved from there.
 */
final class Times {
  /** Less than lie between PostgreSQL's first day and the year 1. */
  private static final Bounds MAX_SHIFT = Bounds.of(-1_000_000, 1_000_000);

  private static final Bounds MAX_DIFFERENCE = Bounds.of(-6_000_000, 6_000_000);
  private static final Set<String> DATE_FIELDS =
      Dialect.words("year quarter month week day dow isodow doy");
  private static final Set<String> CLOCK_FIELDS = Dialect.words("hour minute");
  private static final Set<String> UNITS =
      Dialect.words("year quarter month week day hour minute second");

  /** Before this version, {@code extract} gives a floating-point number. */
  private static final int EXACT_EXTRACT_VERSION = 14;

  private Times() {}

  /** A date against a timestamp at midnight stays a date, for which the engine can skip blocks. */
  static List<String> aligned(List<Value> values, Type widest, SessionSettings settings) {
    values.forEach(value -> requireNoZone(value.type, widest, settings));
    boolean dates =
        values.stream()
            .allMatch(
                value ->
                    value.type == Type.DATE
                        || (value.constant() instanceof LocalDateTime time
                            && time.toLocalTime().equals(LocalTime.MIDNIGHT)));
    return values.stream().map(value -> to(dates ? Type.DATE : widest, value).sql).toList();
  }

  static Value convert(Value value, Type type, SessionSettings settings) {
    requireNoZone(value.type, type, settings);
    requireFinite(value);
    return to(type, value);
  }

  private static Value to(Type type, Value value) {
    if (value.constant() instanceof LocalDateTime time) {
      return TimeConstants.of(type, time);
    }
    boolean same = value.type.engineName.equals(type.engineName);
    return value.as(type, same ? value.sql : "CAST(" + value.sql + " AS " + type.engineName + ")");
  }

  static Value arithmetic(Operation operation, Value time, Value other, SessionSettings settings) {
    OPERAND_TYPES.unless(operation == Operation.ADD || operation == Operation.SUBTRACT);
    requireFinite(time);
    String operator = " " + operation.symbol + " ";
    boolean back = operation == Operation.SUBTRACT;
    if (other.constant() instanceof Interval interval) {
      return shift(
          time,
          other,
          back ? -interval.count() : interval.count(),
          interval.unit(),
          operator,
          settings);
    }
    OPERAND_TYPES.unless(time.type == Type.DATE);
    if (back && other.type == Type.DATE) {
      requireFinite(other);
      return new Value(Type.INT4, "(" + time.sql + operator + other.sql + ")")
          .withBounds(MAX_DIFFERENCE)
          .variableIf(time.isVariable() || other.isVariable());
    }
    OPERAND_TYPES.unless(other.type == Type.INT2 || other.type == Type.INT4);
    Value moved = time.as("(" + time.sql + operator + "CAST(" + other.sql + " AS INTEGER))");
    return movedBy(back ? other.bounds().negate() : other.bounds(), moved);
  }

  private static Value shift(
      Value time,
      Value interval,
      long count,
      ChronoUnit unit,
      String operator,
      SessionSettings settings) {
    Type type = time.type.wider(Type.TIMESTAMP);
    TIME_ZONE.unless(type != Type.TIMESTAMPTZ || unit.isTimeBased() || settings.utc());
    if (time.constant() instanceof LocalDateTime start) {
      return TimeConstants.of(type, start.plus(count, unit));
    }
    long days = count * (unit.getDuration().toDays() + 1);
    Value moved = time.as(type, "(" + to(type, time).sql + operator + interval.sql + ")");
    return movedBy(Bounds.of(Math.min(days, 0), Math.max(days, 0)), moved);
  }

  private static Value movedBy(Bounds days, Value moved) {
    Bounds shift = moved.bounds().plus(days);
    MAY_FAIL.unless(MAX_SHIFT.contains(shift));
    return moved.withBounds(shift);
  }

  static Value extract(Value field, Value time, SessionSettings settings) {
    String name = Constants.textOf(field);
    FLOATING_POINT.unless(settings.version() >= EXACT_EXTRACT_VERSION);
    FUNCTION.unless(
        DATE_FIELDS.contains(name) || (CLOCK_FIELDS.contains(name) && time.type != Type.DATE));
    requireCommonEra(time);
    TIME_ZONE.unless(time.type != Type.TIMESTAMPTZ || settings.utc());
    String part = "date_part(" + Constants.quoted(name) + ", " + time.sql + ")";
    return new Value(Type.NUMERIC, Decimals.cast(part, 9, 0))
        .withBounds(Bounds.of(0, 99_999))
        .variableIf(time.isVariable());
  }

  /** PostgreSQL takes a date as a time in the session's zone. */
  static Value truncate(Value unit, Value time, SessionSettings settings) {
    String name = Constants.textOf(unit).toLowerCase(Locale.ROOT);
    VALUE.unless(UNITS.contains(name));
    requireCommonEra(time);
    Type type = time.type == Type.TIMESTAMP ? time.type : Type.TIMESTAMPTZ;
    TIME_ZONE.unless(type == Type.TIMESTAMP || settings.utc());
    String start = "date_trunc(" + Constants.quoted(name) + ", " + to(type, time).sql + ")";
    // The engine would rewrite a comparison with a bare date_trunc, wrongly for <> and a null.
    Value truncated = time.as(type, "make_timestamp(epoch_us(" + start + "))");
    // It may undo a move forward, as far back as the first day of the year 1.
    return truncated.withBounds(time.bounds().union(Bounds.PLAIN));
  }

  private static void requireNoZone(Type from, Type to, SessionSettings settings) {
    TIME_ZONE.unless((from == Type.TIMESTAMPTZ) == (to == Type.TIMESTAMPTZ) || settings.utc());
  }

  private static void requireFinite(Value time) {
    OPERAND_TYPES.unless(time.type.isTemporal());
    VALUE.unless(time.bounds().plain());
  }

  /** The engine has a year 0, and PostgreSQL has none. */
  private static void requireCommonEra(Value time) {
    requireFinite(time);
    VALUE.unless(time.bounds().low().signum() > 0);
  }
}
