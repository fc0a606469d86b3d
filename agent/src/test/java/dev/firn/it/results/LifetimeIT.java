package dev.firn.it.results;

import static dev.firn.it.results.ResultsCase.SCAN;
import static dev.firn.it.results.ResultsCase.idOf;
import static dev.firn.it.results.ResultsCase.isRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.it.harness.Await;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.Vendor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Results are kept only when asked for, within their room and their time. */
class LifetimeIT {
  private static final String SOME = "select note from notes where id <= ?";
  private static final String ON = "results.max-size=1MB\n";

  @Test
  void fromOffToFullToExpiredToOff(@TempDir Path directory) throws Exception {
    String file = Files.writeString(directory.resolve("firn.properties"), "").toString();
    Database db = Vendor.H2.newDatabase();
    Launch launch =
        Launch.underFirn("firn.mode=cache", "firn.cache.staleness=1h", "firn.config=" + file);
    try (Jvm jvm = launch.start()) {
      jvm.run(() -> live(db, Path.of(file)));
    }
  }

  private static void live(Database db, Path settings) throws Exception {
    Connection connection = db.connect();
    Sql.run(
        connection,
        "create table notes as select x id, repeat('x', 1000) || x note from system_range(1, 500)");
    assertThat(isOn(connection)).as("on by default").isFalse();

    Files.writeString(settings, ON);
    Await.until("the setting", () -> isOn(connection));
    staysWithinItsRoom(connection);

    Files.writeString(settings, ON + "cache.idle=1ms");
    PreparedStatement scan = Sql.bind(connection.prepareStatement(SCAN), -1);
    Await.until("a result to expire", () -> expires(connection));

    Files.writeString(settings, "mode=off");
    Await.until("Firn to go", () -> !isOn(connection));
    assertThatThrownBy(scan::executeQuery).hasMessageContaining("needs Firn");
  }

  private static void staysWithinItsRoom(Connection connection) throws SQLException {
    isRefused(connection, idOf(connection, SOME, 500), "too_large");
    String used = idOf(connection, SOME, 50);
    String idle = idOf(connection, SOME, 51);
    for (int i = 0; i < 200; i++) {
      Sql.rows(connection, SOME + " and " + i + " >= 0", 50);
    }
    assertThat(Sql.rows(connection, SCAN, idle)).as("after queries with no id").hasSize(51);
    assertThatThrownBy(() -> Sql.rows(connection, "select last_query_id(-150)"))
        .hasMessageContaining("reaches back 99 statements");
    for (int i = 0; i < 10; i++) {
      assertThat(Sql.rows(connection, SCAN, used)).hasSize(50);
      assertThat(Sql.rows(connection, SCAN, idOf(connection, SOME, 52))).hasSize(52);
    }
    isRefused(connection, idle, "has expired");
  }

  private static boolean expires(Connection connection) throws Exception {
    try {
      String id = idOf(connection, SOME, 1);
      Thread.sleep(5);
      Sql.rows(connection, SCAN, id);
      return false;
    } catch (SQLException e) {
      return e.getMessage().contains("has expired");
    }
  }

  private static boolean isOn(Connection connection) {
    try {
      Sql.rows(connection, "select last_query_id()");
      return true;
    } catch (SQLException e) {
      return false;
    }
  }
}
