package dev.firn.telemetry.metrics;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A map that admits only so many keys, which is what bounds a label. */
final class Capped<K, V> {
  private final Map<K, V> admitted = new ConcurrentHashMap<>();
  private final Semaphore room;

  Capped(int cap) {
    room = new Semaphore(cap);
  }

  @Nullable V get(K key) {
    return admitted.get(key);
  }

  boolean isFull() {
    return room.availablePermits() == 0;
  }

  /** Adds the value, unless the key has one. Returns the key's value, or else the overflow. */
  V admit(K key, V value, V overflow) {
    if (!room.tryAcquire()) {
      return admitted.getOrDefault(key, overflow);
    }
    V earlier = admitted.putIfAbsent(key, value);
    if (earlier == null) {
      return value;
    }
    room.release();
    return earlier;
  }

  void removeIf(Predicate<V> unwanted) {
    admitted.forEach(
        (key, value) -> {
          if (unwanted.test(value) && admitted.remove(key, value)) {
            room.release();
          }
        });
  }

  Map<K, V> asMap() {
    return admitted;
  }
}
