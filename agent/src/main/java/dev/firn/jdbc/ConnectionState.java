package dev.firn.jdbc;

import dev.firn.cache.ResultCache;
import dev.firn.cache.Session;
import dev.firn.history.History;
import dev.firn.history.Lane;
import dev.firn.model.Source;
import dev.firn.queue.Client;
import dev.firn.queue.Queue;
import dev.firn.vendor.CachingDriver;
import dev.firn.vendor.Driver;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** What is known of one connection. */
final class ConnectionState {
  /** By {@code ALTER SESSION SET USE_CACHED_RESULT = FALSE}. */
  volatile boolean optedOut;

  /** Whether the last statement may have been a setting. Followed only for the profile. */
  boolean afterSetting;

  private volatile @Nullable Source source;
  private volatile @Nullable Session session;
  private volatile @Nullable Lane lane;
  private volatile @Nullable Client client;

  void connectedTo(String url) {
    source = Sources.parse(null, url);
  }

  Source source(Driver driver, @Nullable Connection connection) {
    Source known = source;
    if (known == null) {
      known = Sources.parse(driver.system(), urlOf(driver, connection));
      source = known;
    }
    return known;
  }

  /** An unknown driver is not asked: it may run SQL to answer. */
  private static String urlOf(Driver driver, @Nullable Connection connection) {
    try {
      return driver.system() != null && connection != null
          ? String.valueOf(connection.getMetaData().getURL())
          : "";
    } catch (SQLException e) {
      return "";
    }
  }

  Lane lane(History history, Frame.Place place) {
    Lane known = lane;
    if (known == null) {
      known = history.newLane(place.connection(), isAutoCommit(place.driver(), place.connection()));
      lane = known;
    }
    return known;
  }

  /** An unknown driver is taken to have the default until the application changes it. */
  private static boolean isAutoCommit(Driver driver, @Nullable Connection connection) {
    try {
      return driver.system() == null || connection == null || connection.getAutoCommit();
    } catch (SQLException e) {
      return true;
    }
  }

  /** Null unless the queue limit applies at that place. */
  static @Nullable Client client(Parts parts, @Nullable Queue queue, Frame.Place place) {
    Connection open = place.connection();
    if (queue == null || open == null || !queue.covers(place.driver(), open)) {
      return null;
    }
    ConnectionState state = parts.registry.connection(place.session());
    Client known = state.client;
    if (known == null || !known.belongsTo(queue)) {
      known = queue.newClient(state.source(place.driver(), open), place.driver(), open);
      state.client = known;
    }
    return known;
  }

  Session session(ResultCache cache, CachingDriver driver, Connection connection) {
    Session known = session;
    return known != null && known.belongsTo(cache)
        ? known
        : open(cache, driver, source(driver, connection));
  }

  private synchronized Session open(ResultCache cache, CachingDriver driver, Source at) {
    Session known = session;
    if (known == null || !known.belongsTo(cache)) {
      known = cache.newSession(at, driver.vendor().newWitness());
      session = known;
    }
    return known;
  }

  void closed() {
    Session known = session;
    if (known != null) {
      known.witness.closed();
    }
  }

  void disturb() {
    Session known = session;
    if (known != null) {
      known.disturb();
    }
  }

  void forgetSession() {
    session = null;
  }
}
