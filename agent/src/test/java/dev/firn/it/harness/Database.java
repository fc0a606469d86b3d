package dev.firn.it.harness;

import java.io.IOException;
import java.io.Serializable;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/** A database and a user to reach it as. It can be used in any JVM of the test. */
public record Database(Vendor vendor, String name, String url, String user, String password)
    implements Serializable {

  /** The password of every user on this JVM's servers. */
  static final String SECRET = UUID.randomUUID().toString();

  private static final Queue<Connection> OPENED = new ConcurrentLinkedQueue<>();
  private static final Map<Database, Connection> OUTSIDE = new ConcurrentHashMap<>();

  /** A connection from this JVM that is closed for you when an {@link On} test ends. */
  public Connection connect() throws SQLException {
    Connection connection = open();
    OPENED.add(connection);
    return connection;
  }

  /** A connection from this JVM that you close. */
  public Connection open() throws SQLException {
    return DriverManager.getConnection(url, user, password);
  }

  /**
   * Runs statements in a process without the agent. Calls share one connection per user, so a
   * transaction can span several. For embedded H2, that connection is in the calling JVM.
   */
  public void outside(String... statements) throws Exception {
    beyondTheAgent(((Task) () -> Sql.run(outsideConnection(), statements)).returningNothing());
  }

  /** Like {@link Sql#rows}, on the connection of {@link #outside}. */
  public List<String> outsideRows(String query, Object... parameters) throws Exception {
    return beyondTheAgent(() -> Sql.rows(outsideConnection(), query, parameters));
  }

  /** The same database as its server's superuser. */
  public Database asAdmin() {
    return vendor.isH2() || vendor.isInMemory() || vendor == Vendor.SQLITE
        ? this
        : as(vendor.superuser());
  }

  /** The same database as a new user, who may connect but has no right on any table. */
  public Database newUser() throws Exception {
    String user = vendor == Vendor.HSQLDB ? newName().toUpperCase(Locale.ROOT) : newName();
    if (vendor.isMySqlOrMariaDb()) {
      asAdmin()
          .outside(
              "create user " + user + " identified by '" + password + "'",
              "grant create temporary tables on " + name + ".* to " + user);
    } else {
      asAdmin().outside("create user " + user + " password '" + password + "'");
    }
    // Only H2's administrator may name the delay.
    return new Database(vendor, name, url.replace(";DB_CLOSE_DELAY=-1", ""), user, password)
        .withSteadyHits();
  }

  /** The same database with a driver option, such as {@code prepareThreshold=0}. */
  public Database withOption(String option) {
    String separator = vendor.isH2() ? ";" : url.contains("?") ? "&" : "?";
    return at(url + separator + option);
  }

  /** The same database on a standby, pooler or proxy. */
  public Database onPort(int port) {
    return at(url.replaceFirst(":\\d+/", ":" + port + "/"));
  }

  public Database at(String otherUrl) {
    return new Database(vendor, name, otherUrl, user, password);
  }

  @Override
  public String toString() {
    return user + " at " + url;
  }

  /**
   * For a MySQL user who cannot ask about the binary log, the server's background writes end
   * results at any moment. {@code ServersIT} tests such users.
   */
  Database withSteadyHits() throws SQLException {
    if (vendor == Vendor.MYSQL) {
      try (Connection admin = asAdmin().open()) {
        Sql.run(admin, "grant replication client on *.* to " + user);
      }
    }
    return this;
  }

  static String newName() {
    return "t" + UUID.randomUUID().toString().substring(0, 8);
  }

  static Database inH2Memory() {
    String name = newName();
    return new Database(
        Vendor.H2, name, "jdbc:h2:mem:" + name + ";DB_CLOSE_DELAY=-1", name, SECRET);
  }

  static Database inMemory(Vendor vendor) {
    String name = newName();
    String url =
        vendor == Vendor.HSQLDB
            ? "jdbc:hsqldb:mem:" + name + ";hsqldb.tx=mvcc"
            : "jdbc:derby:memory:" + name + ";create=true";
    return new Database(vendor, name, url, name.toUpperCase(Locale.ROOT), SECRET);
  }

  static Database inSqliteFile() throws IOException {
    String name = newName();
    String url = "jdbc:sqlite:" + Machine.scratchDirectory().resolve(name);
    return new Database(Vendor.SQLITE, name, url, "", "")
        .withOption("journal_mode=wal&synchronous=off&foreign_keys=on&busy_timeout=30000");
  }

  /** Closes what {@link #connect} and {@link #outside} opened in this JVM. */
  static void closeConnections() throws SQLException {
    OUTSIDE.clear();
    while (!OPENED.isEmpty()) {
      OPENED.remove().close();
    }
  }

  private Database as(String otherUser) {
    return new Database(vendor, name, url, otherUser, password);
  }

  private <T> T beyondTheAgent(Task.Returning<T> task) throws Exception {
    return vendor.isInMemory() ? task.call() : Outside.call(task);
  }

  private Connection outsideConnection() throws SQLException {
    Connection connection = OUTSIDE.get(this);
    if (connection == null || !connection.isValid(0)) {
      connection = connect();
      OUTSIDE.put(this, connection);
    }
    return connection;
  }
}
