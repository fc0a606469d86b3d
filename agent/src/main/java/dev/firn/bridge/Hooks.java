package dev.firn.bridge;

import org.jspecify.annotations.Nullable;

/** What advice reports. This class ignores it all; a subclass is in place while Firn is on. */
public class Hooks {
  /** The one reference from the JVM to a running Firn. */
  public static volatile Hooks current = new Hooks();

  public void connected(
      @Nullable Object connection, @Nullable String url, @Nullable Object properties) {}

  /** The application asks a pool for a connection. */
  public @Nullable Call borrowing() {
    return null;
  }

  /** Returns the text that the driver should prepare. */
  public @Nullable String preparing(Object connection, @Nullable String sql) {
    return sql;
  }

  public void prepared(Object connection, @Nullable Object statement, @Nullable String sql) {}

  /** A call that ends a transaction or changes a connection's state begins. */
  public @Nullable Call controlling(Object connection, String method, @Nullable Object argument) {
    return null;
  }

  /** {@code setter} is the method's name and descriptor, or null if the call failed. */
  public void bound(
      Object statement,
      @Nullable String setter,
      int index,
      @Nullable Object value,
      @Nullable Object second,
      @Nullable Object third) {}

  public void parametersCleared(Object statement) {}

  public void batched(Object statement, @Nullable String sql) {}

  public void batchCleared(Object statement) {}

  /** {@code keys} is the argument that asks for generated keys, if there is one. */
  public @Nullable Call executing(
      Object statement, String method, @Nullable String sql, @Nullable Object keys) {
    return null;
  }

  public void cancelling(Object statement) {}

  /**
   * The application asks for a result or a count, or moves on. Returns Firn's answer, if it has
   * one.
   */
  public @Nullable Call asking(Object statement, String method, int argument) {
    return null;
  }

  /** The application asked a statement for its result set or update count. */
  public void obtained(Object statement, @Nullable Object result) {}

  public void advanced(Object resultSet, boolean onRow) {}

  public void wroteRow(Object resultSet) {}

  /** A statement or a result set was closed. */
  public void closed(Object closeable) {}

  /**
   * Something may have been written without a statement, as by XA or a bulk copy.
   *
   * @param session the driver's own object for the connection, where it is known
   */
  public void wroteAside(@Nullable Object session) {}
}
