package dev.firn.model;

/** Where the server found what a query read. */
public enum ServerTier implements Labelled {
  /** In its buffer cache. */
  LOCAL,
  /** In storage. */
  REMOTE
}
