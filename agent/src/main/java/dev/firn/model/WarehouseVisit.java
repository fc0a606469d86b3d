package dev.firn.model;

import org.jspecify.annotations.Nullable;

/**
 * What the warehouse tier made of one execution.
 *
 * @param reason why it did not answer; null if it did
 * @param blocks of the copies that the query names
 * @param blocksScanned the rest were pruned
 */
public record WarehouseVisit(@Nullable Labelled reason, long blocks, long blocksScanned) {
  public long blocksPruned() {
    return blocks - blocksScanned;
  }

  /** Rounded up. */
  public long percentScanned() {
    return blocks == 0 ? 0 : (100 * blocksScanned + blocks - 1) / blocks;
  }
}
