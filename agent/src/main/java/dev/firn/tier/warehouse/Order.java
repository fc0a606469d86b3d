package dev.firn.tier.warehouse;

import dev.firn.cache.Basis;
import dev.firn.tier.warehouse.sql.Column;
import dev.firn.vendor.postgres.feed.Replication;
import java.util.List;

/**
 * A copy to be made. It holds a password and the driver's class loader, so no copy keeps it.
 *
 * @param basis dates from before the copy's snapshot, so any change that the copy misses ends it
 * @param role who may read these columns
 * @param run the server that the basis is about
 */
record Order(
    Relation relation,
    List<Column> columns,
    Basis basis,
    Replication.Login login,
    String role,
    String run) {}
