package dev.firn.it.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Database;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.UnderFirn;
import dev.firn.it.harness.Vendor;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/**
 * Gives each test two tables and two connections under a strict cache, and fails it if Firn counts
 * a fault.
 *
 * <p>Subclasses named {@code *UnderBoundIT} repeat their parent with a staleness bound that never
 * runs out. No probe can then cover for a write, or a change of state, that Firn has overlooked.
 */
@UnderFirn({"firn.mode=cache", "firn.cache.min-cost=0"})
public abstract class CacheCase {
  protected static final String ALL = "select id, n from t order by id";
  protected static final String BUMP = "update t set n = n + 1";

  protected Database db;
  protected Connection reader;
  protected Connection writer;

  private Metrics atStart;

  @BeforeEach
  protected void createTables(Database database) throws Exception {
    atStart = Metrics.scrape(Metrics.FAULTS);
    db = database;
    reader = connect(db);
    writer = connect(db);
    own(
        "create table t (id int primary key, n int)",
        "insert into t values (1, 10), (2, 20)",
        "create table u (id int primary key, n int)",
        "insert into u values (1, 1)");
  }

  @AfterEach
  protected void countedNoFault() throws Exception {
    assertThat(Metrics.scrape(Metrics.FAULTS).since(atStart).faults())
        .as("Firn's faults")
        .isEmpty();
  }

  /** A connection at READ COMMITTED, the level at which transactions can hit. */
  protected static Connection connect(Database database) throws SQLException {
    Connection connection = database.connect();
    if (database.vendor().isMySqlOrMariaDb()) {
      connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
    }
    return connection;
  }

  protected Read read(String sql, Object... parameters) {
    return new Read(reader, sql, parameters);
  }

  /** Runs statements on this JVM's other connection. */
  protected void own(String... statements) throws SQLException {
    Sql.run(writer, statements);
  }

  protected boolean on(Vendor vendor) {
    return db.vendor() == vendor;
  }
}
