package dev.firn.jdbc;

import dev.firn.vendor.Driver;
import dev.firn.vendor.OwnThread;
import dev.firn.vendor.StandIns;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** Tells the application's calls from those that a driver, or Firn, makes inside them. */
final class Frames {
  /** A plain array, empty between calls, so that a pooled thread holds no class of Firn's. */
  private final ThreadLocal<@Nullable Object[]> innermost =
      ThreadLocal.withInitial(() -> new Object[1]);

  /** Null if the call is part of one that is followed already. */
  Frame.@Nullable Place placeOf(Statement statement, Drivers drivers) throws SQLException {
    @Nullable Object[] slot = innermost.get();
    if (slot[0] instanceof Frame outer && outer.place.target() == statement) {
      return null;
    }
    return placeOf(slot, statement, connectionOf(statement), drivers.of(statement));
  }

  Frame.@Nullable Place placeOf(Connection connection, Drivers drivers) throws SQLException {
    return placeOf(innermost.get(), connection, connection, drivers.of(connection));
  }

  private static Frame.@Nullable Place placeOf(
      @Nullable Object[] slot, Object target, @Nullable Connection connection, Driver driver)
      throws SQLException {
    Object session = connection == null ? target : driver.session(connection);
    Frame outer = (Frame) slot[0];
    StandIns standIns = driver.standIns();
    if (Thread.currentThread() instanceof OwnThread
        || (standIns != null && standIns.isAtWork())
        || (outer != null && outer.hides(driver, session))) {
      return null;
    }
    return new Frame.Place(slot, outer, target, driver, connection, session);
  }

  /** A closed statement refuses to tell, and is about to refuse the application too. */
  static @Nullable Connection connectionOf(Statement statement) {
    try {
      return statement.getConnection();
    } catch (SQLException | RuntimeException | AbstractMethodError e) {
      return null;
    }
  }
}
