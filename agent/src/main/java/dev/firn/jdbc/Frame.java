package dev.firn.jdbc;

import dev.firn.bridge.Call;
import dev.firn.cache.ResultCache;
import dev.firn.cache.Session;
import dev.firn.cache.Turn;
import dev.firn.log.Faults;
import dev.firn.vendor.CachingDriver;
import dev.firn.vendor.Driver;
import dev.firn.vendor.Wire;
import java.sql.Connection;
import org.jspecify.annotations.Nullable;

/** One call of the application that is under way on this thread. */
abstract class Frame extends Call {
  /**
   * Where a call is made.
   *
   * @param slot holds the thread's innermost frame
   * @param target the statement or connection that was called
   */
  @SuppressWarnings("ArrayRecordComponent") // Places are never compared.
  record Place(
      @Nullable Object[] slot,
      @Nullable Frame outer,
      Object target,
      Driver driver,
      @Nullable Connection connection,
      Object session) {}

  final Parts parts;
  final Place place;

  /** The cache that was in force as the call began. */
  final @Nullable ResultCache cache;

  @Nullable Turn turn;

  /** The target turned out to be a wrapper: the call inside it is the one that counts. */
  boolean superseded;

  Frame(Parts parts, Place place) {
    this.parts = parts;
    this.place = place;
    this.cache = parts.cache;
  }

  /** A driver that Firn can only name may have layers of its own, with several connections. */
  boolean hides(Driver driver, Object session) {
    return driver == place.driver()
        && (session == place.session()
            || driver.standIns() != null
            || (driver.system() != null && !(driver instanceof CachingDriver)));
  }

  void enter() {
    Frame outer = place.outer();
    if (outer != null && outer.mayBeWrapper() && isLike(outer)) {
      outer.superseded = true;
    }
    place.slot()[0] = this;
  }

  private boolean isLike(Frame other) {
    return other instanceof ControlCall == this instanceof ControlCall;
  }

  boolean mayBeWrapper() {
    return place.driver().system() == null;
  }

  /** Null unless the cache can serve this driver. */
  @Nullable Turn takeTurn(ConnectionState state) {
    if (cache != null
        && place.driver() instanceof CachingDriver driver
        && cache.refusalOf(driver.vendor()) == null
        && place.connection() != null
        && parts.drivers.areAllInstrumented()) {
      Connection connection = place.connection();
      Session session = state.session(cache, driver, connection);
      turn = new Turn(session, new Wire(driver, connection, session.witness));
    }
    return turn;
  }

  @Override
  public final @Nullable Throwable finish(@Nullable Object result, @Nullable Throwable thrown) {
    try {
      conclude(answer == null ? result : answer, thrown);
      ResultCache current = parts.cache;
      if (current != null && (turn == null || current != cache) && !superseded && mayCommit()) {
        current.mayHaveWritten();
      }
    } catch (Throwable e) {
      Faults.report(JdbcHooks.COMPONENT, e);
      parts.lostTrack();
    } finally {
      place.slot()[0] = place.outer();
    }
    return outcome(thrown);
  }

  @Nullable Throwable outcome(@Nullable Throwable thrown) {
    return thrown == null && turn != null ? turn.failure() : thrown;
  }

  /** Must end the turn, if one was taken. */
  abstract void conclude(@Nullable Object result, @Nullable Throwable thrown);

  abstract boolean mayCommit();
}
