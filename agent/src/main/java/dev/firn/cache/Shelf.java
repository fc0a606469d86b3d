package dev.firn.cache;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Holds values up to a size, and drops the least recently used. Unlike the {@link Store}, it never
 * turns a newcomer away: the last result is the one most likely to be scanned.
 */
final class Shelf<K, V> {
  private record Slot<V>(V value, long bytes, long usedAt) {}

  private final Map<K, Slot<V>> slots = new LinkedHashMap<>();
  private final long maxBytes;
  private long bytes;

  Shelf(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  synchronized void put(K key, V value, long size) {
    remove(key);
    slots.put(key, new Slot<>(value, size, System.nanoTime()));
    bytes += size;
    trim(Moment.NEVER);
  }

  synchronized @Nullable V use(K key) {
    Slot<V> slot = slots.get(key);
    if (slot == null) {
      return null;
    }
    put(key, slot.value(), slot.bytes());
    return slot.value();
  }

  synchronized void remove(K key) {
    Slot<V> slot = slots.remove(key);
    bytes -= slot == null ? 0 : slot.bytes();
  }

  synchronized void removeIf(Predicate<V> unwanted) {
    slots.values().removeIf(slot -> unwanted.test(slot.value()));
    bytes = slots.values().stream().mapToLong(Slot::bytes).sum();
  }

  /** Drops what does not fit, and what was last used before this moment. */
  synchronized void trim(long oldestUse) {
    for (Iterator<Slot<V>> each = slots.values().iterator(); each.hasNext(); ) {
      Slot<V> oldest = each.next();
      if (bytes <= maxBytes && oldest.usedAt() >= oldestUse) {
        return;
      }
      bytes -= oldest.bytes();
      each.remove();
    }
  }

  synchronized void clear() {
    slots.clear();
    bytes = 0;
  }
}
