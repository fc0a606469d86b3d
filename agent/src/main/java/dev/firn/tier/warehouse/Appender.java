package dev.firn.tier.warehouse;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.math.BigDecimal;

/** DuckDB's bulk loader, whose class Firn's own loader cannot see. */
final class Appender {
  private static final MethodHandle BEGIN_ROW = handle("beginRow");
  private static final MethodHandle END_ROW = handle("endRow");
  private static final MethodHandle NULL = handle("appendNull");
  private static final MethodHandle BOOLEAN = handle("append", boolean.class);
  private static final MethodHandle SHORT = handle("append", short.class);
  private static final MethodHandle INT = handle("append", int.class);
  private static final MethodHandle LONG = handle("append", long.class);
  private static final MethodHandle FLOAT = handle("append", float.class);
  private static final MethodHandle DOUBLE = handle("append", double.class);
  private static final MethodHandle TEXT = handle("append", String.class);
  private static final MethodHandle DECIMAL = handle("append", BigDecimal.class);
  private static final MethodHandle DECIMAL_4 = handle("appendDecimal", short.class);
  private static final MethodHandle DECIMAL_9 = handle("appendDecimal", int.class);
  private static final MethodHandle DECIMAL_18 = handle("appendDecimal", long.class);
  private static final MethodHandle DAYS = handle("appendEpochDays", int.class);
  private static final MethodHandle MICROS = handle("appendEpochMicros", long.class);
  private static final MethodHandle UUID = handle("appendUUID", long.class, long.class);

  private final Object target;

  Appender(Object target) {
    this.target = target;
  }

  void beginRow() throws Throwable {
    BEGIN_ROW.invokeExact(target);
  }

  void endRow() throws Throwable {
    END_ROW.invokeExact(target);
  }

  void putNull() throws Throwable {
    NULL.invokeExact(target);
  }

  void putBoolean(boolean value) throws Throwable {
    BOOLEAN.invokeExact(target, value);
  }

  void putShort(short value) throws Throwable {
    SHORT.invokeExact(target, value);
  }

  void putInt(int value) throws Throwable {
    INT.invokeExact(target, value);
  }

  void putLong(long value) throws Throwable {
    LONG.invokeExact(target, value);
  }

  void putFloat(float value) throws Throwable {
    FLOAT.invokeExact(target, value);
  }

  void putDouble(double value) throws Throwable {
    DOUBLE.invokeExact(target, value);
  }

  void putText(String value) throws Throwable {
    TEXT.invokeExact(target, value);
  }

  void putDecimal(BigDecimal value) throws Throwable {
    DECIMAL.invokeExact(target, value);
  }

  /** For a column of up to 18 digits, which is held in the narrowest integer that fits. */
  void putDecimal(long unscaled, int precision) throws Throwable {
    if (precision <= 4) {
      DECIMAL_4.invokeExact(target, (short) unscaled);
    } else if (precision <= 9) {
      DECIMAL_9.invokeExact(target, (int) unscaled);
    } else {
      DECIMAL_18.invokeExact(target, unscaled);
    }
  }

  void putEpochDays(int days) throws Throwable {
    DAYS.invokeExact(target, days);
  }

  void putEpochMicros(long micros) throws Throwable {
    MICROS.invokeExact(target, micros);
  }

  void putUuid(long high, long low) throws Throwable {
    UUID.invokeExact(target, high, low);
  }

  private static MethodHandle handle(String name, Class<?>... parameters) {
    return DuckDb.method(DuckDb.APPENDER, name, parameters)
        .asType(methodType(void.class, Object.class, parameters));
  }
}
