package dev.firn.tier.warehouse;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.firn.tier.warehouse.sql.Type;
import dev.firn.vendor.postgres.PgRows;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.UUID;

/**
 * Turns a result's cells from PostgreSQL's text format into its binary one. Some of the driver's
 * getters tell them apart: {@code getString} of the float 100 gives {@code 100} or {@code 100.0}.
 */
final class BinaryCells {
  private static final LocalDateTime EPOCH = LocalDateTime.of(2000, 1, 1, 0, 0);
  private static final int NEGATIVE = 0x4000;

  /** A number is sent in base 10,000. */
  private static final int GROUP = 4;

  private BinaryCells() {}

  /** Changes, in place, the columns whose format is not 0. */
  static void encode(byte[][][] cells, List<PgRows.Column> columns, int[] formats) {
    try {
      for (int i = 0; i < formats.length; i++) {
        if (formats[i] != 0) {
          encodeColumn(cells, i, Objects.requireNonNull(Type.of(columns.get(i).type())));
        }
      }
    } catch (DateTimeParseException e) {
      throw Hindrance.UNFIT_VALUE.exception(); // Its year has five digits.
    }
  }

  private static void encodeColumn(byte[][][] cells, int column, Type type) {
    for (byte[][] row : cells) {
      if (row[column] != null) {
        row[column] = encode(type, row[column]);
      }
    }
  }

  private static byte[] encode(Type type, byte[] cell) {
    String text = new String(cell, US_ASCII);
    return switch (type) {
      case TEXT, VARCHAR, BPCHAR -> cell;
      case BOOL -> new byte[] {(byte) (text.equals("t") ? 1 : 0)};
      case INT2 -> ByteBuffer.allocate(2).putShort(Short.parseShort(text)).array();
      case INT4 -> ByteBuffer.allocate(4).putInt(Integer.parseInt(text)).array();
      case INT8 -> ByteBuffer.allocate(8).putLong(Long.parseLong(text)).array();
      case FLOAT4 -> ByteBuffer.allocate(4).putFloat(Float.parseFloat(text)).array();
      case FLOAT8 -> ByteBuffer.allocate(8).putDouble(Double.parseDouble(text)).array();
      case DATE -> ByteBuffer.allocate(4).putInt(days(text)).array();
      case TIMESTAMP, TIMESTAMPTZ -> ByteBuffer.allocate(8).putLong(micros(text)).array();
      case NUMERIC -> numeric(new BigDecimal(text));
      case UUID -> uuid(UUID.fromString(text));
      case UNKNOWN, INTERVAL -> throw Hindrance.UNFIT_VALUE.exception();
    };
  }

  private static int days(String text) {
    return switch (text) {
      case "infinity" -> Integer.MAX_VALUE;
      case "-infinity" -> Integer.MIN_VALUE;
      default -> (int) ChronoUnit.DAYS.between(EPOCH.toLocalDate(), LocalDate.parse(text));
    };
  }

  /** A time with a zone is only ever answered in UTC. */
  private static long micros(String text) {
    return switch (text) {
      case "infinity" -> Long.MAX_VALUE;
      case "-infinity" -> Long.MIN_VALUE;
      default ->
          ChronoUnit.MICROS.between(
              EPOCH, LocalDateTime.parse(text.replace("+00", "").replace(' ', 'T')));
    };
  }

  private static byte[] uuid(UUID value) {
    return ByteBuffer.allocate(16)
        .putLong(value.getMostSignificantBits())
        .putLong(value.getLeastSignificantBits())
        .array();
  }

  /** The count of groups, the first one's power, the sign, the scale, and all but outer zeros. */
  private static byte[] numeric(BigDecimal number) {
    int afterPoint = -Math.floorDiv(-number.stripTrailingZeros().scale(), GROUP);
    String digits = number.abs().setScale(afterPoint * GROUP).unscaledValue().toString();
    int groups = number.signum() == 0 ? 0 : (digits.length() + GROUP - 1) / GROUP;
    ByteBuffer out =
        ByteBuffer.allocate(Short.BYTES * (4 + groups))
            .putShort((short) groups)
            .putShort((short) (groups == 0 ? 0 : groups - 1 - afterPoint))
            .putShort((short) (number.signum() < 0 ? NEGATIVE : 0))
            .putShort((short) number.scale());
    for (int left = groups - 1; left >= 0; left--) {
      int end = digits.length() - left * GROUP;
      out.putShort(Short.parseShort(digits.substring(Math.max(0, end - GROUP), end)));
    }
    return out.array();
  }
}
