/**
 * The shared tier: results and messages that cross JVMs through Redis.
 *
 * <p>Redis is trusted with nothing. All that is in it is sealed, and a result from it is served
 * only when the database's own {@link dev.firn.vendor.Sharing} vouches for its token. A query waits
 * for Redis only to read one entry, over a connection that is open already, and briefly.
 */
package dev.firn.tier.shared;
