package dev.firn.jdbc;

import dev.firn.vendor.Parameters;
import java.util.Arrays;
import java.util.Calendar;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values bound to one prepared query. */
final class Bindings {
  /** Those of a statement that is sent as text. */
  static final Bindings NONE = new Bindings(0, true);

  private static final Object UNUSABLE = new Object();

  /** For each parameter, the setter that was called and a snapshot of its arguments. */
  private final @Nullable Object[] slots;

  /** Arguments that the application can still change, and that some drivers read only later. */
  private @Nullable Object @Nullable [] mutables;

  /** If so, an empty slot is a parameter that the driver lacks too. */
  private boolean sawAll;

  private boolean touched;
  private boolean beyondSlots;

  Bindings(int parameters, boolean sawAll) {
    this.slots = new Object[2 * parameters];
    this.sawAll = sawAll;
  }

  /** A null setter stands for one that failed, which may have bound anything. */
  void set(
      Drivers drivers,
      @Nullable String setter,
      int index,
      @Nullable Object value,
      @Nullable Object second,
      @Nullable Object third) {
    touched = true;
    int slot = 2 * (index - 1);
    if (index < 1 || index > slots.length / 2) {
      beyondSlots |= setter != null;
      return;
    }
    Object arguments;
    Object snapshot = null;
    try {
      arguments = together(value, second, third);
      snapshot = setter == null ? null : Snapshots.of(arguments, drivers);
    } finally {
      keep(slot, snapshot == null ? UNUSABLE : setter, snapshot);
    }
    boolean mutable = snapshot != null && snapshot != arguments && Snapshots.mayChange(arguments);
    if (mutable && mutables == null) {
      mutables = new Object[slots.length / 2];
    }
    if (mutables != null) {
      mutables[index - 1] = mutable ? arguments : null;
    }
  }

  /** The setter rarely changes, and comparing is cheaper than the collector's write barrier. */
  private void keep(int slot, @Nullable Object setter, @Nullable Object snapshot) {
    if (slots[slot] != setter) {
      slots[slot] = setter;
    }
    slots[slot + 1] = snapshot;
  }

  /** A calendar that comes with a date counts for its zone alone. */
  private static @Nullable Object together(
      @Nullable Object value, @Nullable Object second, @Nullable Object third) {
    if (second instanceof Calendar calendar) {
      return new Object[] {value, calendar.getTimeZone(), calendar.getCalendarType()};
    }
    return second == null && third == null ? value : new Object[] {value, second, third};
  }

  boolean isUntouched() {
    return sawAll && !touched;
  }

  void clear() {
    loseTrack();
    sawAll = true;
    beyondSlots = false;
  }

  void loseTrack() {
    Arrays.fill(slots, null);
    mutables = null;
    sawAll = false;
  }

  /** Whether what the driver will send is known exactly. */
  boolean areKnown(Drivers drivers) {
    for (int slot = 0; slot < slots.length; slot += 2) {
      if (slots[slot] == UNUSABLE
          || (slots[slot] == null && !sawAll)
          || hasChanged(slot, drivers)) {
        return false;
      }
    }
    return !beyondSlots;
  }

  Parameters copy() {
    return slots.length == 0 ? Parameters.NONE : new Parameters(slots.clone());
  }

  int hash() {
    return Parameters.hashOf(slots);
  }

  private boolean hasChanged(int slot, Drivers drivers) {
    Object arguments = mutables == null ? null : mutables[slot / 2];
    return arguments != null
        && !(Snapshots.of(arguments, drivers) instanceof List<?> now
            && now.equals(slots[slot + 1]));
  }
}
