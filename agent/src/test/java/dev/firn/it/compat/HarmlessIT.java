package dev.firn.it.compat;

import static dev.firn.it.compat.MockDriver.METADATA_QUERY;
import static dev.firn.it.harness.Vendor.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Database;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.UnderFirn;
import java.lang.management.ManagementFactory;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ways in which other agents have hurt their applications. */
@UnderFirn(
    value = {Counter.CACHE, Counter.ALL_QUERIES},
    options = {"-Xmx256m", "-XX:+ExitOnOutOfMemoryError"},
    libraries = "/byte-buddy/")
class HarmlessIT {
  private static final String UNKNOWN = "com.example.jdbc";
  private static final String KNOWN = "oracle.jdbc.driver";
  private static final String WRITE = "update t set n = 1";
  private static final int MEGABYTE = 1 << 20;

  @ParameterizedTest
  @ValueSource(strings = {UNKNOWN, KNOWN})
  void theUpdateCountIsLeftToTheApplication(String packageName) throws Exception {
    MockDriver driver = new MockDriver(packageName);
    Statement statement = driver.connection.createStatement();
    Metrics metrics =
        Metrics.during(
            () -> {
              for (int i = 0; i < 3; i++) {
                statement.execute(WRITE);
                assertThat(statement.getUpdateCount()).isEqualTo(MockDriver.UPDATE_COUNT);
                assertThat(statement.getUpdateCount()).isEqualTo(-1);
              }
            });
    assertThat(metrics.executions()).isEqualTo(3);
    assertThat(metrics.faults()).isEmpty();
    assertThat(driver.refused).isEmpty();
  }

  @Test
  void anUnknownDriverIsNotAskedForMetadata() throws Exception {
    MockDriver driver = new MockDriver(UNKNOWN);
    Sql.run(driver.connection, WRITE, WRITE);
    driver.connection.getMetaData();
    assertThat(driver.executed).containsExactly(WRITE, WRITE, METADATA_QUERY);
  }

  @Test
  void metadataThatRunsSqlIsAskedOnce() throws Exception {
    MockDriver driver = new MockDriver(KNOWN);
    Sql.run(driver.connection, WRITE, WRITE);
    assertThat(driver.executed).containsExactly(METADATA_QUERY, WRITE, WRITE);
  }

  @Test
  void hugeStatementsAreNotKept() throws Exception {
    MockDriver driver = new MockDriver(UNKNOWN);
    staysSmall(
        2_000,
        sql -> {
          try (PreparedStatement statement = driver.connection.prepareStatement(sql)) {
            statement.execute();
          }
        });
  }

  @On(POSTGRES)
  void hugeStatementsAreNotKeptByTheCache(Database db) throws Exception {
    Counter.create(db);
    Connection connection = db.connect();
    staysSmall(300, sql -> Sql.run(connection, sql));
    Counter.hitsWith(() -> Counter.read(connection), 1);
  }

  private interface Sender {
    void send(String sql) throws Exception;
  }

  private static void staysSmall(int statements, Sender sender) throws Exception {
    String literal = "x".repeat(MEGABYTE);
    Metrics before = Metrics.scrape();
    long heapBefore = heap();
    for (int i = 0; i < statements; i++) {
      sender.send("select n as n" + i + " from counter where '" + literal + "' = '" + i + "'");
    }
    Metrics after = Metrics.scrape();
    assertThat(after.since(before).executions()).isEqualTo(statements);
    assertThat(after.samples().size() - before.samples().size()).as("new series").isLessThan(4_000);
    assertThat(heap() - heapBefore).as("heap").isLessThan(16L * MEGABYTE);
  }

  private static long heap() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }
}
