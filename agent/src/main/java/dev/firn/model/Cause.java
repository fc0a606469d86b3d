package dev.firn.model;

/** What invalidated cached results. */
public enum Cause implements Labelled {
  /** This JVM committed to known tables. */
  OWN_WRITE,
  /** This JVM ran DDL, or another statement whose effect Firn cannot bound. */
  UNKNOWN_STATEMENT,
  /** The feed named the tables that another process wrote. */
  OUTSIDE_WRITE,
  /** The database changed, and nothing says where. */
  UNEXPLAINED,
  /** The schema, the grants or the server's settings changed, or may have. */
  SCHEMA_CHANGE,
  /** A verified result differed from the cached one. */
  MISMATCH,
  /** The user asked. */
  FLUSH
}
