package dev.firn.model;

/** What the cache made of an execution. */
public enum Outcome implements Labelled {
  HIT,
  MISS,
  BYPASS,
  WOULD_HIT
}
