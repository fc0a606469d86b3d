package dev.firn.tier.warehouse.sql;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The PostgreSQL types that the warehouse knows. */
public enum Type {
  /** A string literal, a null or a parameter that takes its type from where it stands. */
  UNKNOWN(0, "VARCHAR"),
  BOOL(16, "BOOLEAN"),
  INT2(21, "SMALLINT"),
  INT4(23, "INTEGER"),
  INT8(20, "BIGINT"),
  NUMERIC(1700, "DECIMAL"),
  FLOAT4(700, "FLOAT"),
  FLOAT8(701, "DOUBLE"),
  TEXT(25, "VARCHAR"),
  VARCHAR(1043, "VARCHAR"),
  BPCHAR(1042, "VARCHAR"),
  DATE(1082, "DATE"),
  TIMESTAMP(1114, "TIMESTAMP"),
  /** Held as the time in UTC, so that the engine needs no time zones. */
  TIMESTAMPTZ(1184, "TIMESTAMP"),
  UUID(2950, "UUID"),
  /** Only as a constant. */
  INTERVAL(1186, "INTERVAL");

  public final int oid;
  final String engineName;

  Type(int oid, String engineName) {
    this.oid = oid;
    this.engineName = engineName;
  }

  public static @Nullable Type of(int oid) {
    return Arrays.stream(values()).filter(type -> type.oid == oid).findAny().orElse(null);
  }

  boolean isInteger() {
    return this == INT2 || this == INT4 || this == INT8;
  }

  boolean isExact() {
    return isInteger() || this == NUMERIC;
  }

  boolean isFloat() {
    return this == FLOAT4 || this == FLOAT8;
  }

  boolean isText() {
    return this == TEXT || this == VARCHAR || this == BPCHAR;
  }

  boolean isTemporal() {
    return this == DATE || this == TIMESTAMP || this == TIMESTAMPTZ;
  }

  /** Of two numbers or two times, the type that the other turns into. */
  Type wider(Type other) {
    return compareTo(other) >= 0 ? this : other;
  }
}
