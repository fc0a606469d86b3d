package dev.firn.model;

/** Who answered an execution. */
public enum Tier implements Labelled {
  RESULT,
  METADATA,
  SHARED,
  WAREHOUSE,
  DATABASE
}
