package dev.firn.it.snowflake;

import static dev.firn.it.snowflake.Result.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.cache.Transcript;
import dev.firn.it.harness.Await;
import dev.firn.it.harness.Collector;
import dev.firn.it.harness.Command;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.Sql;
import dev.firn.it.snowflake.Account.Job;
import dev.firn.it.snowflake.Client.Answer;
import java.math.BigInteger;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Firn's result cache in front of Snowflake's real driver. */
class SnowflakeCacheIT extends StubCase {
  private static final String READ = "select n from t";
  private static final String SCAN = "select * from table(result_scan(last_query_id()))";

  /** A stream of two rows: 12.50 and Ada, then null and Zoë. */
  private static final String ARROW =
      """
      /////3ABAAAQAAAAAAAKAA4ABgANAAgACgAAAAAABAAQAAAAAAEKAAwAAAAIAAQACgAAAAgAAAAIAAAAAAAAAAIA
      AAB0AAAABAAAAKb///8UAAAAQAAAAEQAAAAAAAUBQAAAAAEAAAAEAAAAQP///wgAAAAQAAAABAAAAFRFWFQAAAAA
      CwAAAGxvZ2ljYWxUeXBlAAAAAAAEAAQABAAAAAEAAABTABIAGAAUABMAEgAMAAAACAAEABIAAAAUAAAAlAAAAJwA
      AAAAAAIBoAAAAAMAAABgAAAALAAAAAQAAAC0////CAAAAAwAAAACAAAAMzgAAAkAAABwcmVjaXNpb24AAADY////
      CAAAABAAAAAFAAAARklYRUQAAAALAAAAbG9naWNhbFR5cGUACAAMAAgABAAIAAAACAAAAAwAAAABAAAAMgAAAAUA
      AABzY2FsZQAAAAAAAAAIAAwACAAHAAgAAAAAAAABIAAAAAEAAABOAAAAAAAAAP/////IAAAAFAAAAAAAAAAMABYA
      DgAVABAABAAMAAAAMAAAAAAAAAAAAAQAEAAAAAADCgAYAAwACAAEAAoAAAAUAAAAaAAAAAIAAAAAAAAAAAAAAAUA
      AAAAAAAAAAAAAAEAAAAAAAAACAAAAAAAAAAIAAAAAAAAABAAAAAAAAAAAQAAAAAAAAAYAAAAAAAAAAwAAAAAAAAA
      KAAAAAAAAAAHAAAAAAAAAAAAAAACAAAAAgAAAAAAAAABAAAAAAAAAAIAAAAAAAAAAAAAAAAAAAABAAAAAAAAAOIE
      AAAAAAAAAwAAAAAAAAAAAAAAAwAAAAcAAAAAAAAAQWRhWm/DqwD/////AAAAAA==
      """;

  private static Collector collector;
  private static Jvm jvm;

  @BeforeAll
  static void start() throws Exception {
    collector = new Collector();
    jvm =
        Client.launch("firn.mode=cache", "firn.cache.min-cost=0")
            .settings("firn.cache.staleness-for=table:t=1h, table:brief=200ms")
            .settings(collector.settings())
            .start();
  }

  @AfterAll
  static void stop() throws Exception {
    jvm.close();
    collector.close();
  }

  @Override
  Jvm jvm() {
    return jvm;
  }

  @Test
  void onlyListedTablesAreCachedAndNoWarehouseIsWokenForThem() throws Exception {
    Client client = connect();
    client.untilHit(READ);
    account.suspended = true;
    assertThat(client.rows(READ)).containsExactly("1");
    assertThat(connect().reasonOf(READ)).isEqualTo("none");
    assertThat(account.suspended).isTrue();
    assertThat(account.jobs("/* firn */")).map(Job::sql).allMatch(sql -> sql.startsWith("show"));

    client.untilHit(
        "select iff(n > 0, n, 0) from shop.public.t qualify rank() over (order by n) = 1");
    for (String unlisted : List.of("select n from u", "select n from t join u using (n)")) {
      client.run(unlisted, unlisted);
      assertThat(client.reasonOf(unlisted)).isEqualTo("not_listed");
    }
  }

  @Test
  void withNothingListedSnowflakeGetsTheApplicationsSqlAndNoOther() throws Exception {
    String[] statements = {
      READ, READ, READ, SCAN, "select last_query_id(1)", "call previous_result()"
    };
    try (Jvm plain = Client.launch("firn.mode=cache", "firn.cache.staleness=1h").start()) {
      Client.open(plain, stub.url("ada")).run(statements);
      assertThat(plain.metrics().faults()).isEmpty();
    }
    assertThat(account.sessions.get(0).jobs).map(Job::sql).containsExactly(statements);
  }

  @Test
  void anOutsideWriteShowsOnceTheBoundHasPassed() throws Exception {
    account.tables.put("BRIEF", Result.of("N:fixed", row("1")));
    Client client = connect();
    client.run("select n from brief", "select n from brief", "select n from brief");
    account.tables.put("BRIEF", Result.of("N:fixed", row("2")));
    long written = System.nanoTime();
    Await.until("the bound to pass", () -> System.nanoTime() - written > 200_000_000);
    assertThat(client.rows("select n from brief")).containsExactly("2");
  }

  @Test
  void ownWritesShowAtOnce() throws Exception {
    Client reader = connect();
    Client writer = connect();
    reader.untilHit(READ);
    writer.run("update t set n = 5");
    assertThat(reader.rows(READ)).containsExactly("5");

    for (String begin : List.of("begin", "begin name x", "alter session set autocommit = false")) {
      writer.run(begin, "update t set n = 6");
      account.tables.put("T", Result.of("N:fixed", row("5"))); // Others do not see it yet.
      assertThat(writer.reasonOf(READ)).isNotEqualTo("none");
      reader.untilHit(READ);
      account.tables.put("T", Result.of("N:fixed", row("6")));
      writer.run("commit");
      assertThat(reader.rows(READ)).as(begin).containsExactly("6");
    }
  }

  @Test
  void eachBoundValueHasItsOwnResult() throws Exception {
    String sql = READ + " where n = ?";
    List<String> reasons =
        connect()
            .call(
                connection -> {
                  PreparedStatement statement = connection.prepareStatement(sql);
                  statement.setInt(1, 1);
                  Metrics.untilHit(statement::executeQuery);
                  statement.setInt(1, 2);
                  String ofOther = Metrics.reasonOf(statement::executeQuery);
                  statement.setInt(1, 1);
                  String api = "statement.SnowflakePreparedStatement";
                  Client.own(statement, api, "setBigInteger", 1, BigInteger.TEN);
                  return List.of(ofOther, Metrics.reasonOf(statement::executeQuery));
                });
    assertThat(reasons).containsExactly("not_cached", "parameter");
  }

  @Test
  void aParameterThatABatchSetsCounts() throws Exception {
    Client client = connect();
    client.untilHit(READ);
    client.call(
        connection -> {
          Statement batch = connection.createStatement();
          batch.addBatch("use warehouse other");
          batch.addBatch("alter session set use_cached_result = false");
          return batch.executeBatch();
        });
    assertThat(client.reasonOf(READ)).isEqualTo("session_opt_out");
  }

  @Test
  void verificationComparesTheDecodedRows() throws Exception {
    Client client = connect();
    account.tables.put("T", Result.of("N:fixed", row("1"), row("2")));
    Command.run("set", jvm.pid(), "cache.verify=1").succeeds();
    try {
      client.run(READ, READ, READ);
      account.tables.put("T", Result.of("N:fixed", row("2"), row("1")));
      Metrics before = jvm.metrics();
      assertThat(client.reasonOf(READ)).isEqualTo("verify");
      assertThat(jvm.metrics().since(before).sum("firn_cache_probes_total")).isZero();
      account.tables.put("T", Result.of("N:fixed", row("2"), row("3")));
      client.run(READ);
      // A difference shows in the probe that excuses it: within the bound it is no mismatch.
      assertThat(jvm.metrics().since(before).sum("firn_cache_probes_total")).isOne();
    } finally {
      Command.run("set", jvm.pid(), "cache.verify=0").succeeds();
    }
  }

  @Test
  void anAsynchronousWriteShowsOnceItIsKnownToHaveEnded() throws Exception {
    Client client = connect();
    String id =
        client.call(
            connection -> {
              Statement statement = connection.createStatement();
              String api = "statement.SnowflakeStatement";
              Client.own(statement, api, "executeAsyncQuery", "update t set n = 1");
              return (String) Client.own(statement, api, "getQueryID");
            });
    client.untilHit(READ);
    account.tables.put("T", Result.of("N:fixed", row("7")));
    client.call(
        connection ->
            Client.own(connection, "connection.SnowflakeConnection", "getQueryStatus", id) != null);
    assertThat(client.rows(READ)).containsExactly("7");
    collector.await(1, span -> span.sql().startsWith("update") && id.equals(idOf(span, stub)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "use role other",
        "use secondary roles all",
        "alter session set timezone = 'Asia/Tokyo'",
        "set region = 'north'",
        "create temporary table t (n int)"
      })
  void anotherStateGetsAnotherAnswer(String change) throws Exception {
    Client changed = connect();
    changed.untilHit(READ);
    changed.run(change);
    connect().untilHit(READ);
    assertThat(changed.reasonOf(READ)).isNotEqualTo("none");
    assertThat(Client.open(jvm, stub.url("bob")).reasonOf(READ)).isNotEqualTo("none");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "alter session set query_tag = 'page'",
        "use warehouse other",
        "describe table t",
        "select own_function(n) from t"
      })
  void whatChangesNoAnswerEndsNoResult(String statement) throws Exception {
    Client client = connect();
    client.untilHit(READ);
    client.run(statement);
    assertThat(client.reasonOf(READ)).isEqualTo("none");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          select n from t where n = $least | volatile
          select n from t sample (10) | volatile
          select n from t at(offset => -60) | volatile
          select s.nextval from t | volatile
          select current_session() from t | volatile
          select own_function(n) from t | user_function
          select n from t ->> drop table u | unknown_statement
          """)
  void lookalikesGoToSnowflake(String sql, String reason) throws Exception {
    Client client = connect();
    client.run(sql, sql);
    assertThat(client.reasonOf(sql)).isEqualTo(reason);
  }

  @Test
  void aHitIsTheDriversOwnResult() throws Exception {
    Result json =
        Result.of(
            "N:fixed D:fixed:2 R:real S B:boolean X:binary DAY:date AT:time:3 NTZ:timestamp_ntz:9"
                + " LTZ:timestamp_ltz:9 TZ:timestamp_tz:9 V:variant",
            row(
                "1",
                "12.50",
                "1.5e10",
                "Zoë \"<\\>\"",
                "true",
                "CAFE",
                "19000",
                "3600.123",
                "1700000000.123456789",
                "1700000000.000000000",
                "1700000000.000000000 1980",
                "{\"a\": [1]}"),
            new String[12]);
    Result arrow =
        Result.of("N:fixed:2 S")
            .with("queryResultFormat", "arrow")
            .with("rowsetBase64", ARROW.replace("\n", ""));
    Client client = connect();
    client.run("alter session set timezone = 'Asia/Tokyo'");
    int variant = 0;
    for (Result result : List.of(json, arrow, Result.of("N:fixed"))) {
      account.tables.put("T", result);
      String sql = "select * from t limit " + (10 + variant++);
      Client.Work<List<String>> everything =
          connection -> Transcript.of(connection.createStatement().executeQuery(sql));
      List<String> live = client.call(everything);
      client.untilHit(sql);
      int sent = account.jobs(sql).size();
      assertThat(client.call(everything)).isNotEmpty().isEqualTo(live);
      assertThat(account.jobs(sql)).hasSize(sent);
    }
    assertThat(client.rows("select * from t limit 11")).containsExactly("12.50|Ada", "null|Zoë");
  }

  @Test
  void aHitLeavesStatementAndSessionAsTheDriverWould() throws Exception {
    Client client = connect();
    client.untilHit(READ);
    int contexts = account.sessions.get(0).contextsSent;
    List<?> seen =
        client.call(
            connection -> {
              connection.setAutoCommit(false);
              Statement statement = connection.createStatement();
              statement.execute("alter session set query_tag = 'a'");
              ResultSet first = statement.executeQuery(READ);
              List<Object> facts = new ArrayList<>();
              facts.add(Metrics.reasonOf(() -> facts.add(statement.execute(READ))));
              facts.add(statement.getUpdateCount());
              facts.add(statement.getResultSet().getStatement().equals(statement));
              facts.add(statement.getMoreResults());
              facts.add(first.isClosed());
              statement.close();
              facts.add(first.isClosed());
              facts.add(connection.getAutoCommit());
              facts.add(connection.getSchema());
              return facts;
            });
    assertThat(seen)
        .isEqualTo(List.of(true, "none", -1, true, false, false, true, false, "PUBLIC"));
    int jobs = account.sessions.get(0).jobs.size();
    client.untilHit(READ);
    client.run("commit");
    assertThat(account.sessions.get(0).contextsSent).isGreaterThan(contexts);
    assertThat(account.sessions.get(0).contextsSent).isGreaterThanOrEqualTo(jobs);
  }

  @Test
  void resultsInChunksAndStructuredTypesAreLeftToTheDriver() throws Exception {
    Client client = connect();
    account.tables.put("T", Result.of("N:fixed", row("1")).with("chunked", true));
    client.run(READ, READ);
    assertThat(client.reasonOf(READ)).isEqualTo("streamed");
    assertThat(client.rows(READ)).containsExactly("1", "2");

    var fields = List.of(Map.of("name", "a", "type", "text"));
    var structured = List.of(Map.of("name", "O", "type", "object", "fields", fields));
    account.tables.put("T", Result.of("O", row("{}")).with("rowtype", structured));
    client.run("select o from t", "select o from t");
    assertThat(client.reasonOf("select o from t")).isEqualTo("unsupported_result");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ALTER SESSION SET USE_CACHED_RESULT = FALSE",
        "alter session set query_tag = 'x', use_cached_result='false';"
      })
  void useCachedResultReachesBoth(String off) throws Exception {
    Client client = connect();
    Map<String, Object> parameters = account.sessions.get(0).parameters;
    client.untilHit(READ);
    client.call(connection -> connection.prepareStatement(off).execute());
    assertThat(parameters).containsEntry("USE_CACHED_RESULT", false);
    assertThat(client.reasonOf(READ)).isEqualTo("session_opt_out");
    assertThat(connect().reasonOf(READ)).isEqualTo("none");

    client.run("alter session set use_cached_result = true");
    assertThat(parameters).containsEntry("USE_CACHED_RESULT", true);
    assertThat(client.reasonOf(READ)).isEqualTo("none");
  }

  @Test
  void useCachedResultAlsoCountsInTheUrlAndOnAStatement() throws Exception {
    Client client = Client.open(jvm, stub.url("ada") + "&USE_CACHED_RESULT=false");
    assertThat(client.reasonOf(READ)).isEqualTo("session_opt_out");
    Client other = connect();
    other.untilHit(READ);
    String reason =
        other.call(
            connection -> {
              Statement statement = connection.createStatement();
              String api = "statement.SnowflakeStatement";
              Client.own(statement, api, "setParameter", "USE_CACHED_RESULT", false);
              return Metrics.reasonOf(() -> statement.execute(READ));
            });
    assertThat(reason).isEqualTo("statement_options");
  }

  @Test
  void theLastQueryIsTheApplicationsAfterAHit() throws Exception {
    connect().untilHit(READ);
    Client client = connect();
    Answer first = client.query("select n from u");
    Answer hit = client.query(READ);
    assertThat(account.sessions.get(1).jobs).map(Job::sql).doesNotContain(READ);
    assertThat(account.job(hit.id()).sql()).isEqualTo(READ);

    Answer id = client.query("select last_query_id()");
    assertThat(id.rows()).containsExactly(hit.id());
    assertThat(id.firstLabel()).isEqualTo("LAST_QUERY_ID()");
    assertThat(client.rows("select last_query_id(-3) as before")).containsExactly(first.id());
    assertThat(client.rows("select last_query_id(1)")).containsExactly(first.id());
    assertThat(client.rows("select last_query_id(2)")).containsExactly(hit.id());
    assertThat(client.rows("select * from table(result_scan('" + hit.id() + "'))"))
        .containsExactly("1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        SCAN,
        "SELECT * FROM TABLE(RESULT_SCAN(-1))",
        "select * from table(result_scan())",
        "select * from table(result_scan(last_query_id(-1 + 0)))",
        "call previous_result()"
      })
  void resultScanReadsWhatAHitReturned(String scan) throws Exception {
    Client client = connect();
    client.untilHit(READ);
    client.run("select n from u");
    assertThat(client.reasonOf(READ)).isEqualTo("none");
    assertThat(client.rows(scan)).containsExactly("1");
  }

  @Test
  void aPreparedScanFollowsTheLastQueryAndCommitsCount() throws Exception {
    account.tables.put("U", Result.of("M:fixed", row("2")));
    Client client = connect();
    client.untilHit(READ);
    List<String> rows =
        client.call(
            connection -> {
              List<String> all = new ArrayList<>();
              PreparedStatement scan = connection.prepareStatement(SCAN);
              Sql.run(connection, "select m from u", READ);
              all.add(scan.getMetaData().getColumnLabel(1));
              all.addAll(Sql.rows(scan.executeQuery()));
              Sql.run(connection, READ, "select n from u");
              all.addAll(Sql.rows(scan.executeQuery()));
              Sql.run(connection, READ);
              connection.commit();
              all.addAll(Sql.rows(scan.executeQuery()));
              return all;
            });
    assertThat(rows).containsExactly("N", "1", "2", "Done.");
  }

  @Test
  void spansAndHistoryCarryTheQueryIdAndTheWarehouse() throws Exception {
    Client client = connect();
    String sql = "select n from shop.public.t where s = 'it\\'s' || $$secret$$ // hidden";
    String id = client.query(sql).id();
    assertThat(collector.await(1, span -> id.equals(idOf(span, stub))).get(0).attributes())
        .containsEntry("db.system.name", "snowflake")
        .containsEntry("db.query.text", "select n from shop.public.t where s = ? || ?")
        .containsEntry("db.collection.name", "t")
        .containsEntry("db.response.returned_rows", 1L)
        .containsEntry("firn.snowflake.warehouse", Account.WAREHOUSE);
    assertThat(report("history/recent").getAsJsonArray().get(0).toString())
        .contains("\"serverQuery\":{\"id\":\"" + id + "\",\"warehouse\":\"BI_WH\"}");

    client.untilHit(sql);
    String replayed = client.query(sql).id();
    Collector.Span hit =
        collector
            .await(
                1,
                span -> replayed.equals(idOf(span, stub)) && span.attributes().containsValue("hit"))
            .get(0);
    assertThat(hit.attributes()).doesNotContainKey("firn.snowflake.warehouse");

    client.call(
        connection -> {
          try {
            return Sql.rows(connection, "select n from missing");
          } catch (SQLException expected) {
            return null;
          }
        });
    String failed = account.jobs("missing").get(0).id();
    collector.await(1, span -> span.failed() && failed.equals(idOf(span, stub)));
  }

  /** Null for a span of another test's account. */
  private static Object idOf(Collector.Span span, Stub of) {
    boolean ours = of.address().endsWith(":" + span.attributes().get("server.port"));
    return ours ? span.attributes().get("firn.snowflake.query_id") : null;
  }
}
