package dev.firn.jdbc;

import dev.firn.cache.Control;
import dev.firn.cache.Turn;
import dev.firn.log.Faults;
import dev.firn.model.Execution;
import dev.firn.queue.Client;
import org.jspecify.annotations.Nullable;

/** A call that ends a transaction or changes a connection's state. It is not recorded. */
final class ControlCall extends Frame {
  private final String method;
  private final @Nullable Object argument;
  private final Control control;

  ControlCall(Parts parts, Place place, String method, @Nullable Object argument) {
    super(parts, place);
    this.method = method;
    this.argument = argument;
    this.control = Control.of(method, argument);
  }

  ControlCall begin() {
    enter();
    try {
      if (!mayBeWrapper()) {
        follow();
      }
      Client client = ConnectionState.client(parts, parts.queue, place);
      if (client != null && (control == Control.COMMIT || control == Control.ROLLBACK)) {
        client.transactionEnds();
      }
    } catch (Throwable e) {
      Faults.report(JdbcHooks.COMPONENT, e);
      parts.lostTrack();
    }
    return this;
  }

  private void follow() {
    ConnectionState state = parts.registry.connection(place.session());
    Turn taken = takeTurn(state);
    if (taken != null) {
      taken.beforeControl(control);
      skipsDriver = taken.failure() != null;
    }
    state.lane(parts.history, place).controlled(method, argument);
  }

  @Override
  void conclude(@Nullable Object result, @Nullable Throwable thrown) {
    if (mayBeWrapper() && !superseded) {
      follow();
    }
    if (turn != null) {
      turn.after(thrown != null, Execution.UNKNOWN_ROWS, false);
    }
  }

  @Override
  boolean mayCommit() {
    return control == Control.COMMIT;
  }
}
