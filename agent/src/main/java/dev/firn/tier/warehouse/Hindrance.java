package dev.firn.tier.warehouse;

import dev.firn.model.Labelled;

/**
 * Why a query is not answered although its SQL may be fine. The list is closed, and {@code
 * docs/warehouse.md} explains it.
 */
public enum Hindrance implements Labelled {
  NOT_COPIED,
  COPYING,
  COPY_FAILED,
  NO_ROOM,
  TABLE_CHANGED,
  UNFIT_VALUE,
  UNPROVEN,
  TOO_CHEAP,
  NOT_FASTER,
  STATEMENT_OPTIONS,
  OVERLOADED,
  NOT_DESCRIBED,
  ENGINE_ERROR,
  TIMED_OUT;

  Hindered exception() {
    return new Hindered(this);
  }

  void unless(boolean clear) {
    if (!clear) {
      throw exception();
    }
  }

  /** Ends an attempt, or the making of a copy. */
  static final class Hindered extends RuntimeException {
    private static final long serialVersionUID = 1;

    final Hindrance hindrance;

    private Hindered(Hindrance hindrance) {
      super(hindrance.label(), null, false, false);
      this.hindrance = hindrance;
    }
  }
}
