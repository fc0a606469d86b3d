package dev.firn.tier.shared;

import dev.firn.vendor.Bytes;
import java.nio.ByteBuffer;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.params.SetParams;

/** A number that the fleet shares, and that any JVM may replace by a new one. */
final class Marker {
  private final Seal seal;
  private final byte[] name;
  private volatile long value;
  private boolean unsent;
  private boolean known;
  private boolean replaced;

  Marker(Seal seal, String purpose) {
    this.seal = seal;
    this.name = seal.name("marker", purpose);
  }

  long value() {
    return value;
  }

  synchronized void renew() {
    value = UUID.randomUUID().getLeastSignificantBits();
    unsent = true;
  }

  synchronized boolean isSent() {
    return !unsent;
  }

  /** Whether another JVM has renewed it since the last call. */
  synchronized boolean takeReplaced() {
    boolean was = replaced;
    replaced = false;
    return was;
  }

  /** Sends this JVM's new value, or else reads the fleet's. Called by one thread. */
  void synchronise(UnifiedJedis jedis) {
    long mine = value;
    if (!isSent()) {
      jedis.set(name, sealed(mine));
      sent(mine);
      return;
    }
    byte[] stored = jedis.getrange(name, 0, 100);
    if (stored.length == 0 && mine != 0) {
      jedis.set(name, sealed(mine), SetParams.setParams().nx());
    }
    adopt(seal.open(name, stored));
  }

  private byte[] sealed(long number) {
    return seal.close(name, new Bytes().putLong(number).toArray());
  }

  private synchronized void sent(long number) {
    unsent = number != value;
    known = true;
  }

  private synchronized void adopt(@Nullable ByteBuffer content) {
    long theirs = content == null || unsent ? value : content.getLong();
    replaced |= known && theirs != value;
    value = theirs;
    known = true;
  }
}
