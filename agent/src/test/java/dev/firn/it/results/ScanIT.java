package dev.firn.it.results;

import static dev.firn.it.harness.Vendor.H2;
import static dev.firn.it.harness.Vendor.MARIADB;
import static dev.firn.it.harness.Vendor.MYSQL;
import static dev.firn.it.harness.Vendor.POSTGRES;
import static dev.firn.it.harness.Vendor.SQLITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.it.cache.Samples;
import dev.firn.it.harness.Await;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.Threads;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;

/** A query on an earlier result gives what it would give on that result's own query. */
class ScanIT extends ResultsCase {
  /** On H2 a new connection applies the settings in its URL, which ends every result. */
  @BeforeEach
  void connectOutside() throws Exception {
    db.outsideRows("select 1");
  }

  @On
  void filtersGroupsAndJoinsOnEitherKindOfStatement() throws Exception {
    own("insert into t values (3, 20), (4, null)");
    String first = idOf(reader, ALL);
    String second = idOf(reader, "select id, n from u where id = ?", 1);
    for (String query :
        List.of(
            "select * from %1$s a where n > 10 order by id desc",
            "select n, count(*), sum(id) from %1$s as a group by n order by 3, 2",
            "select a.id, b.n from %1$s a left join %2$s b on a.id = b.id order by 1",
            "select a.n from %1$s a join u on u.id = a.id",
            "select id from t where n in (select n from %1$s a where id = 3) order by 1",
            "with c as (select n from %1$s a) select max(n) from c",
            "select id from %1$s a union all select id from %2$s b order by 1")) {
      List<String> expected =
          db.outsideRows(query.formatted("(select * from t)", "(select * from u)"));
      String scan =
          query.formatted(
              "table(result_scan('" + first + "'))", "TABLE (RESULT_SCAN ('" + second + "'))");
      assertThat(plainRows(reader, scan)).as(query).isEqualTo(expected);
      assertThat(Sql.rows(reader, scan)).as(query).isEqualTo(expected);
    }
  }

  @On
  void aPreparedStatementTakesIdsAndValuesAndRunsAgain() throws Exception {
    String ofT = idOf(reader, ALL);
    String ofU = idOf(reader, "select id, n from u");
    try (PreparedStatement scan =
        reader.prepareStatement(
            "select id + ? from table(result_scan(?)) where n >= ? order by 1")) {
      for (int run = 0; run < 7; run++) {
        assertThat(Sql.rows(Sql.bind(scan, 100, ofT, 20).executeQuery())).containsExactly("102");
      }
      scan.setString(2, " " + ofU.toUpperCase(Locale.ROOT));
      scan.setBigDecimal(3, BigDecimal.ONE);
      assertThat(scan.execute()).isTrue();
      assertThat(Sql.rows(scan.getResultSet())).containsExactly("101");
      scan.clearParameters();
      assertThatThrownBy(scan::executeQuery).hasMessageContaining("parameter 1 has no value");
    }
  }

  @On
  void statementsAreCountedFromBothEnds() throws Exception {
    Connection fresh = connect(db);
    String id = idOf(fresh, ALL);
    assertThat(Sql.value(fresh, "select last_query_id(-2), last_query_id(?)", 99))
        .isEqualTo(id + "|null");
    // A driver may have run statements of its own while it connected.
    List<String> first = new ArrayList<>();
    for (int position = 1; position < 9; position++) {
      first.add(Sql.value(fresh, "select last_query_id(?)", position));
    }
    assertThat(first).containsOnlyOnce(id).doesNotHaveDuplicates();
    for (String last : List.of("last_query_id()", "last_query_id(-1)", "-1", "")) {
      Sql.rows(fresh, "select n from u");
      assertThat(plainRows(fresh, "select * from table(result_scan(" + last + "));"))
          .containsExactly("1");
    }
    try (Statement statement = fresh.createStatement();
        ResultSet result = statement.executeQuery("select last_query_id()")) {
      assertThat(result.findColumn("last_query_id")).isOne();
      assertThat(result.getStatement()).isSameAs(statement);
    }
    isRefused(fresh, 1_000, "no such earlier query");
    isRefused(fresh, "'; drop table t; --", "not a query id");
    assertThat(Metrics.reasonOf(() -> Sql.rows(fresh, SCAN, id))).isEqualTo("result_scan");
  }

  @On
  void aResultStaysAsItWasWhenRowsChange() throws Exception {
    String missed = idOf(reader, ALL);
    own(BUMP);
    String second = idOf(reader, ALL);
    db.outside("delete from t");
    assertThat(Sql.rows(reader, ALL)).isEmpty();
    assertThat(plainRows(reader, "select count(*) from table(result_scan())")).containsExactly("0");
    assertThat(Sql.rows(reader, SCAN, missed)).containsExactly("1|10", "2|20");
    assertThat(Sql.rows(writer, SCAN, second)).containsExactly("1|11", "2|21");
  }

  @On
  void aHitIsKeptAndOutlivesAScan() throws Exception {
    own("insert into t select a.id * 100 + b.id, 0 from t a, t b");
    String costly = "select count(*) from t a, t b, t c, t d, t e, t f where a.n + f.n >= 0";
    Metrics.untilHit(() -> Sql.rows(reader, costly));
    String id = Sql.value(reader, "select last_query_id()");
    assertThat(Sql.rows(reader, SCAN, id)).containsExactly("46656");
    assertThat(Sql.rows(reader, "describe result ?", id)).hasSize(1);
    assertThat(Metrics.reasonOf(() -> Sql.rows(reader, costly))).isEqualTo("none");
  }

  @On
  void describesAResult() throws Exception {
    Sql.rows(reader, "select id, n as id, cast(n as decimal(9, 2)) as price from t");
    List<String> described =
        plainRows(reader, "DESC RESULT LAST_QUERY_ID();").stream()
            .map(row -> row.toLowerCase(Locale.ROOT).replace(" ", ""))
            .toList();
    assertThat(described).hasSize(3);
    assertThat(described.get(0)).startsWith("id|int");
    assertThat(described.get(1)).startsWith("id_1|int");
    assertThat(described.get(2)).matches("price\\|((numeric|decimal)\\(9,2\\))?");
  }

  @On
  void textStaysText() throws Exception {
    String quote = reader.getMetaData().getIdentifierQuoteString();
    String label = "a ? ' ) --" + quote + " b";
    String quoted = quote + label.replace(quote, quote + quote) + quote;
    List<String> texts = List.of("'); drop table t; --", "\\", "\"{,}\"", "NULL", "?", "a\nb", "");
    own("create table notes (id int, note varchar(40))");
    for (String text : texts) {
      Sql.update(writer, "insert into notes values (?, ?)", texts.indexOf(text), text);
    }
    String id = idOf(reader, "select note as " + quoted + " from notes order by id");
    try (PreparedStatement scan = reader.prepareStatement(SCAN)) {
      ResultSet result = Sql.bind(scan, id).executeQuery();
      assertThat(result.getMetaData().getColumnLabel(1)).isEqualTo(label);
      assertThat(Sql.rows(result)).isEqualTo(texts);
    }
  }

  @On
  void everyTypeKeepsItsValues() throws Exception {
    if (on(POSTGRES)) {
      own("create type mood as enum ('sad')");
    }
    List<Samples.Column> samples = Samples.of(db.vendor());
    List<String> columns = new ArrayList<>();
    samples.forEach(sample -> columns.add("c" + columns.size() + " " + sample.type()));
    own("create table samples (id int, " + String.join(", ", columns) + ")");
    for (int row = 0; row < 6; row++) {
      List<String> values = new ArrayList<>();
      for (Samples.Column sample : samples) {
        values.add(row < sample.values().size() ? sample.values().get(row) : "null");
      }
      own("insert into samples values (" + row + ", " + String.join(", ", values) + ")");
    }
    Map<String, List<Object>> scanned = new HashMap<>();
    Map<String, List<Object>> stored = new HashMap<>();
    for (Connection connection : inEachTransferFormat()) {
      String id = idOf(connection, "select * from samples");
      for (int i = 0; i < samples.size(); i++) {
        String query = "select c" + i + " from %s order by id";
        String type = samples.get(i).type();
        if (on(MYSQL) && connection != reader && type.equals("time(6)")) {
          continue; // The driver misreads a negative time of over a day in the binary protocol.
        }
        String scan = "table(result_scan('" + id + "'))";
        scanned.put(i + " " + type, values(connection, query.formatted(scan), type));
        stored.put(i + " " + type, values(connection, query.formatted("samples"), type));
      }
      assertThat(scanned).containsAllEntriesOf(stored);
    }
  }

  @On({POSTGRES, MARIADB, MYSQL, H2})
  void aColumnKeepsItsCollation() throws Exception {
    String type =
        switch (db.vendor()) {
          case POSTGRES -> "text collate \"en-x-icu\"";
          case H2 -> "varchar_ignorecase(9)";
          default -> "varchar(9) collate utf8mb4_bin";
        };
    own("create table words (w " + type + ")", "insert into words values ('a'), ('B'), ('c')");
    String id = idOf(reader, "select w from words");
    assertThat(Sql.rows(reader, SCAN + " order by w", id))
        .isEqualTo(db.outsideRows("select w from words order by w"));
  }

  @On(SQLITE)
  void aColumnKeepsItsAffinityAndOddValues() throws Exception {
    own(
        "create table odd (r real, s text)",
        "insert into odd values (9e999, char(97, 0, 98)), (2, 7)");
    String id = idOf(reader, "select r, s from odd");
    for (String query :
        List.of(
            "select r, typeof(r), hex(s) from %s", "select s from %s where r = '2' and s = 7")) {
      assertThat(Sql.rows(reader, query.formatted("table(result_scan(?))"), id))
          .isEqualTo(db.outsideRows(query.formatted("odd")));
    }
  }

  @On({POSTGRES, H2})
  void takesMoreRowsThanADriverHasParameters() throws Exception {
    String numbers = on(H2) ? "system_range(1, 70000)" : "generate_series(1, 70000) x";
    own("create table many as select x from " + numbers);
    String id = idOf(reader, "select x from many");
    assertThat(Sql.value(reader, "select count(*), max(x) from table(result_scan(?))", id))
        .isEqualTo("70000|70000");
  }

  @On
  void theDatabasesErrorsAreItsOwnAndLimitsApply() throws Exception {
    String id = idOf(reader, ALL);
    assertThatThrownBy(() -> Sql.rows(reader, "select nothing_such from table(result_scan(?))", id))
        .isInstanceOf(SQLException.class)
        .hasMessageMatching("(?is).*nothing_such.*");
    try (PreparedStatement scan = reader.prepareStatement(SCAN + " order by id")) {
      scan.setMaxRows(1);
      assertThat(Sql.rows(Sql.bind(scan, id).executeQuery())).containsExactly("1|10");
      assertThatThrownBy(scan::executeUpdate).isInstanceOf(SQLException.class);
    }
  }

  @On(POSTGRES)
  void canBeCancelledAndTimedOut() throws Exception {
    String slow = "select pg_sleep(60) from table(result_scan('" + idOf(reader, ALL) + "'))";
    try (Statement statement = reader.createStatement()) {
      Future<?> running = Threads.start(() -> statement.execute(slow));
      String sleeping = "select 1 from pg_stat_activity where wait_event = 'PgSleep'";
      Await.until("the scan", () -> !db.outsideRows(sleeping).isEmpty());
      statement.cancel();
      assertThatThrownBy(running::get).cause().hasFieldOrPropertyWithValue("SQLState", "57014");
      statement.setQueryTimeout(1);
      assertThatThrownBy(() -> statement.execute(slow))
          .hasFieldOrPropertyWithValue("SQLState", "57014");
    }
  }

  @On(POSTGRES)
  void aWriteInsideAScanInvalidates() throws Exception {
    own("create function bump() returns int language sql as 'update u set n = 5 returning n'");
    String costly = "select max(n) from u, generate_series(1, 20000)";
    Metrics.untilHit(() -> Sql.rows(reader, costly));
    assertThat(plainRows(reader, "select bump() from table(result_scan())")).containsExactly("5");
    assertThat(Sql.rows(reader, costly)).containsExactly("5");
  }

  private List<Connection> inEachTransferFormat() throws SQLException {
    String binary = on(POSTGRES) ? "prepareThreshold=-1" : "useServerPrepStmts=true";
    return on(POSTGRES) || db.vendor().isMySqlOrMariaDb()
        ? List.of(reader, connect(db.withOption(binary)))
        : List.of(reader);
  }

  /**
   * MySQL's tables in a query have fewer types than its stored ones, so some differ in spelling.
   */
  private List<Object> values(Connection connection, String query, String type)
      throws SQLException {
    List<Object> values = new ArrayList<>();
    try (PreparedStatement statement = connection.prepareStatement(query);
        ResultSet result = statement.executeQuery()) {
      boolean loosely = db.vendor().isMySqlOrMariaDb();
      if (!loosely && !on(SQLITE)) {
        values.add(result.getMetaData().getColumnTypeName(1));
      }
      while (result.next()) {
        if (result.getString(1) == null) {
          values.add("no value");
        } else if (type.matches("bytea|blob|varbinary.*|bit\\(9\\)")) {
          values.add(
              result.getBytes(1) == null ? "" : HexFormat.of().formatHex(result.getBytes(1)));
        } else if (loosely && type.matches("year|boolean|tinyint.*")) {
          values.add(result.getInt(1));
        } else {
          values.add(result.getString(1));
        }
      }
    }
    return values;
  }
}
