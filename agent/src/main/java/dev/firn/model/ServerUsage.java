package dev.firn.model;

import java.time.Duration;

/** What one query, or many, took of a Snowflake warehouse. */
public record ServerUsage(
    long bytesScanned,
    long bytesFromCache,
    long partitions,
    long partitionsPruned,
    long bytesSpilledLocally,
    long bytesSpilledRemotely,
    Duration queuedForProvisioning,
    Duration queuedForRepair,
    Duration queuedForOverload) {

  public static final ServerUsage NONE = queued(Duration.ZERO, Duration.ZERO, Duration.ZERO);

  public static ServerUsage queued(Duration provisioning, Duration repair, Duration overload) {
    return new ServerUsage(0, 0, 0, 0, 0, 0, provisioning, repair, overload);
  }

  public ServerUsage plus(ServerUsage other) {
    return new ServerUsage(
        bytesScanned + other.bytesScanned,
        bytesFromCache + other.bytesFromCache,
        partitions + other.partitions,
        partitionsPruned + other.partitionsPruned,
        bytesSpilledLocally + other.bytesSpilledLocally,
        bytesSpilledRemotely + other.bytesSpilledRemotely,
        queuedForProvisioning.plus(other.queuedForProvisioning),
        queuedForRepair.plus(other.queuedForRepair),
        queuedForOverload.plus(other.queuedForOverload));
  }
}
