package dev.firn.tier.warehouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.tier.warehouse.sql.Column;
import dev.firn.tier.warehouse.sql.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Objects;
import java.util.stream.LongStream;

/** Turns one column's values from PostgreSQL's binary format into what the engine holds. */
final class BinaryColumn {
  private static final int EPOCH = (int) LocalDate.of(2000, 1, 1).toEpochDay();
  private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay() - EPOCH;
  private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay() - EPOCH;
  private static final long MICROS_PER_DAY = Duration.ofDays(1).toNanos() / 1_000;

  private static final int NEGATIVE = 0x4000;
  private static final int DIGITS_IN_LONG = 18;
  private static final long[] POWERS_OF_TEN =
      LongStream.iterate(1, n -> 10 * n).limit(DIGITS_IN_LONG + 1).toArray();

  final Column column;

  private final Type type;
  private final int precision;
  private final int scale;
  private boolean fits = true;

  BinaryColumn(Column column) {
    this.column = column;
    type = Objects.requireNonNull(Type.of(column.type()));
    int modifier = column.modifier() - Integer.BYTES;
    precision = modifier >> 16;
    scale = modifier & 0xffff;
  }

  /** False once it has met a value that the engine lacks, or would treat differently. */
  boolean fits() {
    return fits;
  }

  /** Appends the row's next field, and moves past it. */
  void append(ByteBuffer row, Appender to) throws Throwable {
    int length = row.getInt();
    int end = row.position() + Math.max(length, 0);
    if (length >= 0 && fits) {
      fits = put(row, length, to);
    }
    if (length < 0 || !fits) {
      to.putNull();
    }
    row.position(end);
  }

  private boolean put(ByteBuffer value, int length, Appender to) throws Throwable {
    switch (type) {
      case BOOL -> to.putBoolean(value.get() != 0);
      case INT2 -> to.putShort(value.getShort());
      case INT4 -> to.putInt(value.getInt());
      case INT8 -> to.putLong(value.getLong());
      case UUID -> to.putUuid(value.getLong(), value.getLong());
      case TEXT, VARCHAR -> to.putText(text(value, length));
      case BPCHAR -> to.putText(text(value, unpadded(value, length)));
      case NUMERIC -> {
        return putNumeric(value, to);
      }
      case FLOAT4, FLOAT8 -> {
        return putFloat(type == Type.FLOAT4 ? value.getFloat() : value.getDouble(), to);
      }
      case DATE -> {
        return putDate(value.getInt(), to);
      }
      case TIMESTAMP, TIMESTAMPTZ -> {
        return putTimestamp(value.getLong(), to);
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  private static String text(ByteBuffer value, int length) {
    return new String(value.array(), value.arrayOffset() + value.position(), length, UTF_8);
  }

  private static int unpadded(ByteBuffer value, int length) {
    int kept = length;
    while (kept > 0 && value.get(value.position() + kept - 1) == ' ') {
      kept--;
    }
    return kept;
  }

  /** Minus zero equals zero, so the two systems could each show another of them. */
  private boolean putFloat(double value, Appender to) throws Throwable {
    if (Double.compare(value, -0.0) == 0) {
      return false;
    }
    if (type == Type.FLOAT4) {
      to.putFloat((float) value);
    } else {
      to.putDouble(value);
    }
    return true;
  }

  private static boolean putDate(int days, Appender to) throws Throwable {
    if (days == Integer.MAX_VALUE || days == Integer.MIN_VALUE) {
      to.putEpochDays(Integer.signum(days) * Integer.MAX_VALUE);
    } else if (days >= FIRST_DAY && days <= LAST_DAY) {
      to.putEpochDays(days + EPOCH);
    } else {
      return false;
    }
    return true;
  }

  private static boolean putTimestamp(long micros, Appender to) throws Throwable {
    long days = Math.floorDiv(micros, MICROS_PER_DAY);
    if (micros == Long.MAX_VALUE || micros == Long.MIN_VALUE) {
      to.putEpochMicros(Long.signum(micros) * Long.MAX_VALUE);
    } else if (days >= FIRST_DAY && days <= LAST_DAY) {
      to.putEpochMicros(micros + EPOCH * MICROS_PER_DAY);
    } else {
      return false;
    }
    return true;
  }

  /** A number comes as digits in base 10,000, with the power of the first. */
  private boolean putNumeric(ByteBuffer value, Appender to) throws Throwable {
    int digits = value.getShort();
    int weight = value.getShort();
    int sign = value.getShort();
    if ((sign != 0 && sign != NEGATIVE) || value.getShort() != scale) {
      return false;
    }
    if (precision > DIGITS_IN_LONG) {
      BigInteger all = BigInteger.ZERO;
      for (int i = 0; i < digits; i++) {
        all = all.multiply(BigInteger.valueOf(10_000)).add(BigInteger.valueOf(value.getShort()));
      }
      BigDecimal number = new BigDecimal(all, 4 * (digits - 1 - weight)).setScale(scale);
      to.putDecimal(sign == NEGATIVE ? number.negate() : number);
      return true;
    }
    long unscaled = 0;
    for (int i = 0, power = 4 * weight + scale; i < digits; i++, power -= 4) {
      long digit = value.getShort();
      unscaled += power >= 0 ? digit * POWERS_OF_TEN[power] : digit / POWERS_OF_TEN[-power];
    }
    to.putDecimal(sign == NEGATIVE ? -unscaled : unscaled, precision);
    return true;
  }
}
