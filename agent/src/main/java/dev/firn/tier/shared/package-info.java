/**
 * The shared tier: results and messages that cross JVMs through Redis.
 *
 * <p>Redis is trusted with nothing. All that is in it is sealed, and a result from it is served
 * only when the database's own {@link dev.firn.vendor.Sharing} vouches for its token. No
 * application thread ever touches a socket of Redis: it hands the work over, and waits briefly.
 */
package dev.firn.tier.shared;
