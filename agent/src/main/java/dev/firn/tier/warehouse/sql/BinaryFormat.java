package dev.firn.tier.warehouse.sql;

import static dev.firn.tier.warehouse.sql.Obstacle.VALUE;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.UUID;

/** Turns a parameter that the driver encoded in binary into its text. */
final class BinaryFormat {
  private static final LocalDate EPOCH = LocalDate.of(2000, 1, 1);
  private static final int NEGATIVE = 0x4000;
  private static final int MAX_GROUPS = 12;

  private BinaryFormat() {}

  static String toText(Type type, byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    return switch (type) {
      case INT2 -> String.valueOf(in.getShort());
      case INT4 -> String.valueOf(in.getInt());
      case INT8 -> String.valueOf(in.getLong());
      case FLOAT4 -> String.valueOf(in.getFloat());
      case FLOAT8 -> String.valueOf(in.getDouble());
      case NUMERIC -> numeric(in);
      case DATE -> EPOCH.plusDays(in.getInt()).toString();
      case UUID -> new UUID(in.getLong(), in.getLong()).toString();
      default -> throw VALUE.refusal();
    };
  }

  /**
   * Groups of four decimal digits, after their count, the first one's weight, a sign and a scale.
   */
  private static String numeric(ByteBuffer in) {
    int groups = in.getShort();
    int weight = in.getShort();
    int sign = in.getShort();
    int scale = in.getShort();
    VALUE.unless(sign == 0 || sign == NEGATIVE);
    VALUE.unless(Math.abs(groups) <= MAX_GROUPS && Math.abs(weight) <= MAX_GROUPS);
    VALUE.unless(scale >= 0 && scale <= Decimals.MAX_WIDTH);
    BigDecimal number = BigDecimal.ZERO;
    for (int i = 0; i < groups; i++) {
      number = number.add(BigDecimal.valueOf(in.getShort(), 4 * (i - weight)));
    }
    return (sign == 0 ? number : number.negate())
        .setScale(scale, RoundingMode.DOWN)
        .toPlainString();
  }
}
