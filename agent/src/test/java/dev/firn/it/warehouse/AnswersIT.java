package dev.firn.it.warehouse;

import static dev.firn.it.harness.Vendor.POSTGRES;
import static dev.firn.it.warehouse.Copies.SALES;
import static dev.firn.it.warehouse.Copies.TOTAL;
import static dev.firn.it.warehouse.Copies.ask;
import static dev.firn.it.warehouse.Copies.assertServed;
import static dev.firn.it.warehouse.Copies.fresh;
import static dev.firn.it.warehouse.Copies.outcomeOf;
import static dev.firn.it.warehouse.Copies.until;
import static dev.firn.it.warehouse.Copies.untilServed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.firn.it.harness.Await;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.Task;
import dev.firn.it.harness.Threads;
import dev.firn.it.harness.UnderFirn;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;

/** An answer from the warehouse is the driver's answer. */
@UnderFirn({Copies.CACHE, Copies.AT_ANY_COST, Copies.DIRECTORY})
class AnswersIT {
  /** Takes the engine minutes, and the database longer. */
  private static final String ENDLESS =
      "select count(*) from n a, n b, n c where a.id + b.id <> c.id and a.id <> ? and a.id < ?";

  @AfterEach
  void nothingFailed() throws Exception {
    assertThat(Metrics.scrape(Metrics.FAULTS).faults()).isEmpty();
  }

  @On(POSTGRES)
  void newQueriesAreAnsweredFromTheSameCopy(Database db) throws Exception {
    db.outside(SALES);
    Connection connection = db.connect();
    untilServed(connection, "select region, amount from sales where id <> ?");
    long copies = Copies.made();

    for (String query :
        List.of(
            TOTAL + ";",
            "select region, avg(amount) from sales where id <> ? group by 1 order by 2 -- why",
            "select max(a.id) from sales a join sales b on a.id = b.id + 3 where a.id <> ?")) {
      List<String> expected = db.outsideRows(query, 0);
      assertThat(outcomeOf(() -> assertThat(ask(connection, query)).isEqualTo(expected)))
          .isEqualTo("served");
    }
    assertThat(Copies.made()).isEqualTo(copies);
  }

  @On(POSTGRES)
  void valuesClassesAndMetadataAreTheDrivers(Database db) throws Exception {
    db.outside(
        """
        create table t (id serial primary key, b bool, s int2, l int8, f float4, d float8,
          n4 numeric(4, 1), n9 numeric(9, 5), n18 numeric(18, 7), n38 numeric(38, 10), n0 numeric(18),
          x text, v varchar(20), c char(5), "Odd ""name""\" date, ts timestamp, tz timestamptz, u uuid)
        """,
        """
        insert into t values
          (1, true, -32768, -9223372036854775808, 1.5, 1e-300, -999.9, 9999.99999,
           -99999999999.9999999, 9999999999999999999999999999.9999999999, 999999999999999999,
           E'line\\n\\t\\\\', 'gr\u00fc\u00df \ud83c\udf0d', ' a', '0001-01-01', '9999-12-31 23:59:59.999999',
           '1969-07-20 20:17:40.5+02', 'ffffffff-0000-4000-8000-000000000001'),
          (2, false, 0, 0, 'NaN', '-Infinity', 0, 0.00001, 10000, -0.0000000001, 100000000,
           '', repeat('z', 20), '', 'infinity', '-infinity', 'infinity',
           '00000000-0000-0000-0000-000000000000');
        insert into t (id) values (3)
        """);
    String query = "select t.*, id as \"Alias\", id + 1, n9 * 2 from t where id <> ? order by t.id";
    Connection first = inUtc(db);
    until("served", () -> transcript(first, query));

    // The driver turns to binary at a statement's sixth execution.
    for (Database each : List.of(db, db.withOption("binaryTransferEnable=BOOL"))) {
      Connection connection = inUtc(each);
      for (int execution = 1; execution <= 7; execution++) {
        List<Object> live = transcript(connection, "/* firn:no-cache */ " + query);
        assertThat(outcomeOf(() -> assertThat(transcript(connection, query)).isEqualTo(live)))
            .isEqualTo("served");
      }
    }
  }

  @On(POSTGRES)
  void tablesWhoseNamesReadAlikeHaveCopiesOfTheirOwn(Database db) throws Exception {
    db.outside(
        "create schema a",
        "create schema \"a.b\"",
        "create table a.\"b.c\" as select 1 id",
        "create table \"a.b\".c as select generate_series(1, 2) id");
    Connection connection = db.connect();
    assertServed(db, connection, "select count(*) from a.\"b.c\" where 0 <> ?");
    assertServed(db, connection, "select count(*) from \"a.b\".c where 0 <> ?");
  }

  @On(POSTGRES)
  void aLiteralOrAParameterChangesTheType(Database db) throws Exception {
    db.outside(SALES);
    Connection connection = db.withOption("prepareThreshold=0").connect();
    for (String literal : List.of("1", "5000000000", "1.50")) {
      String query = "select id + " + literal + " from sales where id <> ? order by 1";
      List<Object> live = transcript(connection, "/* firn:no-cache */ " + query);
      until("served", () -> assertThat(transcript(connection, query)).isEqualTo(live));
    }
    assertThat(failureOf(() -> Sql.rows(connection, TOTAL, "1"))).isEqualTo("42883");
  }

  @On(POSTGRES)
  void aValueThatTheEngineLacksKeepsOnlyItsColumnOut(Database db) throws Exception {
    db.outside(
        "create table t (id int, n numeric(5, 2), d date, f float8)",
        "insert into t values (1, 1, '2020-01-01', 1), (2, 'NaN', '0044-03-15 BC', '-0')");
    Connection connection = db.connect();
    for (String column : List.of("n", "d", "f")) {
      String query = "select " + column + " from t where id <> ? order by id";
      List<String> expected = db.outsideRows(query, 0);
      until("unfit_value", () -> assertThat(ask(connection, query)).isEqualTo(expected));
    }
    assertThat(outcomeOf(() -> ask(connection, "select sum(id) from t where id <> ?")))
        .isEqualTo("served");
  }

  @On(POSTGRES)
  void errorsAreTheServersAndLeaveTheTransactionAsTheyWould(Database db) throws Exception {
    db.outside(SALES);
    Connection connection = db.connect();
    connection.setAutoCommit(false);
    untilServed(connection, TOTAL);

    String query = "select 10 / (id - 3) from sales where id <> ?";
    assertThat(failureOf(() -> ask(connection, query))).isEqualTo("22012");
    assertThat(failureOf(() -> ask(connection, TOTAL))).isEqualTo("25P02");
    connection.rollback();
    assertThat(failureOf(() -> ask(connection, "select id, sum(amount) from sales where id <> ?")))
        .isEqualTo("42803");
  }

  @On(POSTGRES)
  void whatMayReplaceABuiltInKeepsTheQueryOut(Database db) throws Exception {
    db.outside(
        "create table t (id int, v varchar(9))",
        "insert into t values (1, 'a'), (2, 'b'), (3, 'b')");
    Database admin = db.asAdmin();
    admin.outside("create extension pg_trgm", "create extension citext");
    Connection connection = db.connect();
    String equal = "select count(*) from t where v = 'a' and id <> ?";
    String length = "select max(length(v)) from t where id <> ?";
    assertServed(db, connection, length);

    admin.outside(
        """
        create function length(varchar) returns int language internal immutable strict as 'ascii';
        alter extension citext add function length(varchar)
        """);
    until("overloaded", () -> assertThat(ask(connection, length)).containsExactly("98"));
    assertServed(db, connection, equal);

    admin.outside(
        """
        create function differs(varchar, varchar) returns bool
          language internal immutable strict as 'textne';
        create operator = (leftarg = varchar, rightarg = varchar, function = differs)
        """);
    until("overloaded", () -> assertThat(ask(connection, equal)).containsExactly("2"));
  }

  @On(POSTGRES)
  void statementOptionsHold(Database db) throws Exception {
    db.outside(SALES);
    Connection connection = db.connect();
    PreparedStatement statement =
        connection.prepareStatement("select region from sales where id <> ? order by id");
    statement.setMaxRows(10);
    statement.setMaxFieldSize(1);
    until("served", () -> assertThat(rows(statement)).hasSize(10).containsOnly("r"));
    statement.setMaxRows(3);
    assertThat(outcomeOf(() -> assertThat(rows(statement)).hasSize(3)))
        .isEqualTo("statement_options");

    connection.setAutoCommit(false);
    statement.setMaxRows(0);
    statement.setFetchSize(2);
    assertThat(outcomeOf(() -> assertThat(rows(statement)).hasSize(10)))
        .isEqualTo("statement_options");
    Connection simple = db.withOption("preferQueryMode=simple").connect();
    assertThat(outcomeOf(() -> ask(simple, TOTAL))).isEqualTo("statement_options");
  }

  @On(POSTGRES)
  void aResultTooLargeToKeepComesFromTheDatabase(Database db) throws Exception {
    numbers(db);
    Connection connection = db.connect();
    untilServed(connection, "select count(*) from n where id <> ?");
    String query = "select a.id from n a, n b where b.id <= 10 and a.id <> ?";
    assertThat(outcomeOf(() -> assertThat(ask(connection, query)).hasSize(100_000)))
        .isEqualTo("too_large");
  }

  @On(POSTGRES)
  void cancelAndTimeOutEndAQueryInTheEngine(Database db) throws Exception {
    numbers(db);
    Connection connection = db.connect();
    PreparedStatement statement = connection.prepareStatement(ENDLESS);
    until("served", () -> Sql.rows(Sql.bind(statement, fresh(), 0).executeQuery()));

    Future<String> running =
        Threads.start(() -> failureOf(() -> Sql.bind(statement, fresh(), 99_999).executeQuery()));
    Await.until("the query to reach the engine", AnswersIT::isEngineBusy);
    statement.cancel();
    assertThat(running.get()).isEqualTo("57014");

    statement.setQueryTimeout(1);
    Task timed = () -> Sql.bind(statement, fresh(), 99_999).executeQuery();
    assertThat(outcomeOf(() -> assertThat(failureOf(timed)).isEqualTo("57014")))
        .isEqualTo("timed_out");
    Await.until("the engine to stop", () -> !isEngineBusy());
    assertServed(db, connection, "select count(*) from n where id <> ?");
  }

  @On(POSTGRES)
  void manyThreadsShareTheEngine(Database db) throws Exception {
    numbers(db);
    untilServed(db.connect(), "select count(*) from n where id <> ?");
    Task reader =
        () -> {
          Connection connection = db.connect();
          for (int i = 0; i < 25; i++) {
            String query = "select count(*) from n where id <= ? and id <> ?";
            assertThat(Sql.value(connection, query, i, fresh())).isEqualTo(String.valueOf(i));
          }
        };
    Metrics added = Metrics.during(() -> Threads.run(Collections.nCopies(4, reader)));
    assertThat(added.executions("tier=warehouse")).isPositive();
  }

  private static Connection inUtc(Database db) throws SQLException {
    Connection connection = db.connect();
    Sql.run(connection, "set time zone 'UTC'");
    return connection;
  }

  private static void numbers(Database db) throws Exception {
    db.outside("create table n as select generate_series(1, 10000) id");
  }

  /** Closing the previous statement does not count. */
  private static boolean isEngineBusy() {
    return Thread.getAllStackTraces().entrySet().stream()
        .filter(thread -> thread.getKey().getName().equals("firn-warehouse-query"))
        .flatMap(thread -> Arrays.stream(thread.getValue()))
        .anyMatch(
            frame ->
                frame.getClassName().startsWith("org.duckdb")
                    && frame.getMethodName().equals("executeQuery"));
  }

  private static List<String> rows(PreparedStatement statement) throws SQLException {
    return Sql.rows(Sql.bind(statement, fresh()).executeQuery());
  }

  static String failureOf(Task task) {
    return catchThrowableOfType(SQLException.class, task::run).getSQLState();
  }

  /** Every column's description, then every value as an object, as text and as bytes. */
  private static List<Object> transcript(Connection connection, String query) throws SQLException {
    List<Object> seen = new ArrayList<>();
    try (PreparedStatement statement = connection.prepareStatement(query);
        ResultSet result = Sql.bind(statement, fresh()).executeQuery()) {
      ResultSetMetaData columns = result.getMetaData();
      for (int i = 1; i <= columns.getColumnCount(); i++) {
        Collections.addAll(
            seen,
            columns.getColumnLabel(i),
            columns.getColumnTypeName(i),
            columns.getColumnClassName(i),
            columns.getTableName(i),
            columns.getPrecision(i),
            columns.getScale(i),
            columns.isNullable(i),
            columns.isAutoIncrement(i));
      }
      while (result.next()) {
        for (int i = 1; i <= columns.getColumnCount(); i++) {
          Collections.addAll(seen, result.getObject(i), result.getString(i));
          seen.add(Arrays.toString(result.getBytes(i)));
        }
      }
    }
    return seen;
  }
}
