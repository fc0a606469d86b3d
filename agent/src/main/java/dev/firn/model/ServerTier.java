package dev.firn.model;

/** Where the server found what a query read. */
public enum ServerTier implements Labelled {
  /** Among the results that it keeps. */
  RESULT,
  /** In what it knows about its tables. */
  METADATA,
  /** In its buffer cache, or on a warehouse's own disks. */
  LOCAL,
  /** In storage. */
  REMOTE
}
