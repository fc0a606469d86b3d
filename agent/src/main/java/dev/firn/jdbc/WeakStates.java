package dev.firn.jdbc;

import com.blogspot.mydailyjava.weaklockfree.WeakConcurrentMap;
import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A state for each of the drivers' objects, which it does not keep alive. Every JDBC call looks one
 * up, so most sit in a slot that is found with no allocation and no virtual call. Those whose slot
 * is taken go to a map. Only one thread at a time may put or remove a given object.
 */
final class WeakStates<V> {
  private static final int SLOTS = 4_096;

  private static final class Entry<V> extends WeakReference<Object> {
    final V state;

    Entry(Object owner, V state) {
      super(owner);
      this.state = state;
    }
  }

  private final AtomicReferenceArray<@Nullable Entry<V>> slots = new AtomicReferenceArray<>(SLOTS);
  private final WeakConcurrentMap<Object, V> overflow = Registry.weakMap();

  @Nullable V get(Object owner) {
    Entry<V> entry = slots.get(slotOf(owner));
    if (entry != null && entry.get() == owner) {
      return entry.state;
    }
    return overflow.approximateSize() == 0 ? null : overflow.getIfPresent(owner);
  }

  void put(Object owner, V state) {
    remove(owner);
    if (!slots.compareAndSet(slotOf(owner), null, new Entry<>(owner, state))) {
      overflow.put(owner, state);
    }
  }

  void remove(Object owner) {
    int slot = slotOf(owner);
    Entry<V> entry = slots.get(slot);
    if (entry != null && entry.get() == owner) {
      slots.compareAndSet(slot, entry, null);
    } else if (overflow.approximateSize() > 0) {
      overflow.remove(owner);
    }
  }

  void forEach(Consumer<V> action) {
    for (int slot = 0; slot < SLOTS; slot++) {
      Entry<V> entry = slots.get(slot);
      if (entry != null) {
        action.accept(entry.state);
      }
    }
    // The map's own forEach resolves to a hidden method of its superclass.
    overflow.iterator().forEachRemaining(entry -> action.accept(entry.getValue()));
  }

  /** Needs no memory. */
  void clear() {
    for (int slot = 0; slot < SLOTS; slot++) {
      slots.set(slot, null);
    }
    overflow.clear();
  }

  /** Drops the states of objects that have been collected. */
  void expunge() {
    for (int slot = 0; slot < SLOTS; slot++) {
      Entry<V> entry = slots.get(slot);
      if (entry != null && entry.refersTo(null)) {
        slots.compareAndSet(slot, entry, null);
      }
    }
    overflow.expungeStaleEntries();
  }

  private static int slotOf(Object owner) {
    return System.identityHashCode(owner) & (SLOTS - 1);
  }
}
