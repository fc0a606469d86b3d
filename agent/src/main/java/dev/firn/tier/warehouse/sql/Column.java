package dev.firn.tier.warehouse.sql;

import org.jspecify.annotations.Nullable;

/**
 * A column in PostgreSQL, and how the engine holds it.
 *
 * @param type its OID
 * @param modifier its {@code atttypmod}
 * @param collation null unless it is text
 * @param engineName its name in the copy, as SQL
 * @param bounds of the copy that the query will run on; null while there is none
 */
public record Column(
    String name,
    int type,
    int modifier,
    @Nullable Collation collation,
    String engineName,
    @Nullable Bounds bounds) {
  private static final int HEADER = 4;
  private static final int MAX_PRECISION = 38;

  public Column with(Bounds measured) {
    return new Column(name, type, modifier, collation, engineName, measured);
  }

  /**
   * Its type in the engine; null if the engine cannot hold it. A copy holds a {@code char(n)}
   * without its padding, and must not hold a numeric NaN, a minus zero, or a finite time outside
   * the years 1 to 9999.
   */
  public @Nullable String engineType() {
    Type known = Type.of(type);
    if (known == null || (collation != null && !collation.deterministic())) {
      return null;
    }
    return switch (known) {
      case UNKNOWN, INTERVAL -> null;
      case BPCHAR -> modifier < 0 ? null : known.engineName;
      case NUMERIC ->
          modifier < 0 || precision() > MAX_PRECISION || scale() > precision()
              ? null
              : "DECIMAL(" + precision() + "," + scale() + ")";
      default -> known.engineName;
    };
  }

  Type knownType() {
    Type known = Type.of(type);
    if (known == null || engineType() == null) {
      throw Obstacle.COLUMN_TYPE.refusal();
    }
    return known;
  }

  /** A negative scale reads as one beyond any precision. */
  int scale() {
    return type == Type.NUMERIC.oid ? (modifier - HEADER) & 0xffff : 0;
  }

  /** The length that PostgreSQL pads its values to; the copy holds them without the padding. */
  int padding() {
    return type == Type.BPCHAR.oid ? modifier - HEADER : 0;
  }

  private int precision() {
    return (modifier - HEADER) >> 16;
  }
}
