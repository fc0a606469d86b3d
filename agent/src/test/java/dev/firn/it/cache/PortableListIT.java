package dev.firn.it.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.Sql;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.List;
import org.duckdb.DuckDBPreparedStatement;
import org.hsqldb.Session;
import org.hsqldb.jdbc.JDBCConnection;
import org.hsqldb.jdbc.JDBCResultSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the settings must say before another database is cached, and what then holds. */
class PortableListIT {
  private static final String LISTED = "select n from listed";

  @Test
  void onlyListedTablesWithABoundAreCached() throws Exception {
    try (Jvm jvm =
        Launch.underFirn(
                "firn.mode=cache",
                "firn.cache.min-cost=0",
                "firn.cache.max-size=1MB",
                "firn.cache.staleness-for=table:listed=1h,table:many=1h,table:brief=50ms,table:strict=0")
            .settings("firn.cache.drivers=org.duckdb")
            .libraries("/hsqldb/", "/duckdb_jdbc/")
            .start()) {
      jvm.run(PortableListIT::readTables);
      jvm.run(PortableListIT::readThroughADriverThatTheUserNames);
      assertThat(jvm.metrics().faults()).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"firn.mode=cache firn.cache.staleness=1h", "firn.cache.staleness-for=table:*=1h"})
  void withNothingListedOrInObserveModeTheDriverIsLeftAlone(String settings) throws Exception {
    try (Jvm jvm = Launch.underFirn(settings.split(" ")).libraries("/hsqldb/").start()) {
      jvm.run(PortableListIT::meetOnlyTheDriver);
      assertThat(jvm.metrics().faults()).isEmpty();
    }
  }

  private static void meetOnlyTheDriver() throws Exception {
    Connection connection = DriverManager.getConnection("jdbc:hsqldb:mem:alone");
    Sql.run(connection, "create table listed (n int)", "insert into listed values 1");
    PreparedStatement statement = connection.prepareStatement(LISTED);
    for (int i = 2; i < 6; i++) {
      writeUnseen(connection, "update listed set n = " + i);
      statement.execute();
      assertThat(statement.getResultSet()).isExactlyInstanceOf(JDBCResultSet.class);
      ResultSet result = statement.executeQuery();
      assertThat(result).isExactlyInstanceOf(JDBCResultSet.class);
      assertThat(Sql.rows(result)).containsExactly("" + i);
    }
  }

  @Test
  void aMistypedDriverIsNamedAndNothingIsCached() throws Exception {
    try (Jvm jvm =
        Launch.underFirn("firn.mode=cache", "firn.cache.drivers=jdbc:informix").start()) {
      assertThat(jvm.output()).contains("firn.cache.drivers", "the package of a driver");
      assertThat(jvm.metrics().sum("firn_mode", "mode=observe")).isOne();
    }
  }

  private static void readTables() throws Exception {
    Connection connection = DriverManager.getConnection("jdbc:hsqldb:mem:list");
    for (String table : List.of("listed", "brief", "strict", "other", "many")) {
      Sql.run(
          connection, "create table " + table + " (n int)", "insert into " + table + " values 1");
    }
    List<String> reasons = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      reasons.add(new Read(connection, LISTED).reason());
    }
    assertThat(reasons).containsExactly("not_cached", "not_cached", Read.HIT);
    new Read(connection, "with c as (" + LISTED + ") select n from c").cached();
    new Read(connection, "select n from strict").bypasses("needs_staleness");
    for (String query :
        List.of(
            "select n from other",
            "select 1 from listed, other",
            LISTED + " where n in (select n from other)",
            "with other as (select n from public.other) select n from other")) {
      new Read(connection, query).bypasses("not_listed");
    }

    Read brief = new Read(connection, "select n from brief").repeated();
    writeUnseen(connection, "update brief set n = 2");
    Thread.sleep(60);
    assertThat(brief.answer()).containsExactly("2");

    // A hit asks the database nothing, so it does not notice what Firn did not see.
    Read listed = new Read(connection, LISTED).cached();
    writeUnseen(connection, "update listed set n = 2");
    assertThat(listed.answer()).containsExactly("1");

    Sql.run(connection, "insert into many select c from unnest(sequence_array(2, 20000, 1)) s (c)");
    Read many = new Read(connection, "select n from many order by n");
    for (int i = 0; i < 3; i++) {
      assertThat(many.answer()).hasSize(20_000).doesNotHaveDuplicates().endsWith("20000");
    }
    many.bypasses("too_large");
  }

  private static void readThroughADriverThatTheUserNames() throws Exception {
    Connection connection = DriverManager.getConnection("jdbc:duckdb:");
    Sql.run(connection, "create table listed (n int)", "insert into listed values (1), (2)");
    Sql.run(connection, "create table other (n int)");
    // Its catalog is unknown, so a write to any table may have fired a trigger.
    Read listed = new Read(connection, LISTED + " order by n").cached();
    Sql.run(connection, "insert into other values (1)");
    assertThat(listed.reason()).isNotEqualTo(Read.HIT);
    listed.cached().follows(() -> Sql.run(connection, "insert into listed values (3)"));

    PreparedStatement statement = connection.prepareStatement(LISTED + " where n = ?");
    statement.setInt(1, 1);
    Metrics.untilHit(() -> assertThat(Sql.rows(statement.executeQuery())).containsExactly("1"));
    statement.unwrap(DuckDBPreparedStatement.class).setBigInteger(1, BigInteger.TWO);
    assertThat(Sql.rows(statement.executeQuery())).containsExactly("2");
  }

  /** Through the engine's own session, past JDBC. */
  private static void writeUnseen(Connection connection, String sql) {
    Session session = (Session) ((JDBCConnection) connection).getSession();
    assertThat(session.executeDirectStatement(sql).isError()).isFalse();
  }
}
