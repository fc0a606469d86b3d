package dev.firn.it.cache;

import static dev.firn.it.harness.Vendor.H2;
import static dev.firn.it.harness.Vendor.H2_SERVER;
import static dev.firn.it.harness.Vendor.POSTGRES;
import static dev.firn.it.harness.Vendor.SQLITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import java.sql.Statement;
import java.sql.Types;
import java.util.List;

/** Statements that only look like plain reads go to the database each time. */
class LookalikesIT extends CacheCase {
  private static final String[] NOT_A_FUNCTION_OF_THE_DATA = {
    "volatile",
    "user_function",
    "untracked_table",
    "unknown_statement",
    "locking_read",
    "statement_options"
  };

  @On
  void queriesOfNoTable() throws Exception {
    read("select 1").bypasses("no_table");
    read("select 1 as t").bypasses("no_table");
  }

  @On
  void runTimeFunctions() throws Exception {
    String own =
        switch (db.vendor()) {
          case POSTGRES ->
              """
              now(); pg_catalog.now(); "now"(); now /* */ (); localtime; localtimestamp(0); random()
              clock_timestamp(); gen_random_uuid(); pg_backend_pid(); age(timestamp '2020-01-01')
              txid_current_snapshot(); pg_sleep(0); current_setting('work_mem'); inet_client_port()
              pg_relation_size('t'); age(xmin); current_query(); {fn now()}; {fn curdate()}
              query_to_xml('table u', true, true, ''); pg_is_in_recovery(); U&"\\006eow"()""";
          case MARIADB, MYSQL ->
              """
              now(); sysdate(); utc_timestamp; unix_timestamp(); rand(); uuid(); connection_id()
              last_insert_id(); found_rows(); row_count(); @x; @@timestamp; sleep(0)""";
          case H2, H2_SERVER -> "now(); localtime; rand(); random_uuid(); session_id(); @x";
          case HSQLDB -> "now; today; rand(); uuid(); identity(); session_id(); sysdate; user";
          case DERBY -> "random(); current date; current timestamp; identity_val_local(); user";
          case SQLITE ->
              "random(); date(); datetime('now'); unixepoch(); changes(); last_insert_rowid()";
        };
    neverCached((own + "; current_timestamp; current_date").split(";\\s*|\n"));
  }

  @On(POSTGRES)
  void textThatIsReadAsTheClock() throws Exception {
    own("create table moments as select 'now' as word, timestamp '2020-01-01' as at");
    neverCached(
        "'now'::timestamp",
        "timestamp 'today 10:00'",
        "cast(' NOW ' as time)",
        "'[now,)'::tsrange",
        "'{tomorrow}'::date[]",
        "E'\\x6eow'::timestamp",
        "U&'\\006eow'::timestamp",
        "'no'\n'w'::timestamp",
        "$$yesterday$$::date",
        "(select count(*) from moments where at < 'now')");
  }

  @On(POSTGRES)
  void dataThatIsReadAsTheClock() throws Exception {
    own(
        "create table words as select 'now'::text as word, '{\"at\": \"now\"}'::jsonb as doc",
        "create view clock as select word::timestamp as at from words");
    for (String query :
        List.of(
            "select word::timestamp from words",
            "select cast(word as timestamptz) from words",
            "select timestamptz(word) from words",
            "select ('n' || 'ow')::timestamp from words",
            "select (doc ->> 'at')::timestamp from words",
            "select x.at from words, jsonb_to_record(doc) as x (at timestamp)",
            "select at from clock")) {
      ticks(read(query));
    }
  }

  @On(POSTGRES)
  void aParameterThatIsReadAsTheClock() throws Exception {
    ticks(read("select ?::timestamp from t", "now"));
    var untyped = reader.prepareStatement("select coalesce(?, timestamp '2020-01-01') from t");
    untyped.setObject(1, "now", Types.OTHER);
    Metrics repeats =
        Metrics.during(
            () -> {
              for (int i = 0; i < 4; i++) {
                Sql.rows(untyped.executeQuery());
              }
            });
    assertThat(repeats.hits()).isZero();
  }

  @On(POSTGRES)
  void functionsOfTheUser() throws Exception {
    own(
        "create function liar(int) returns float8 immutable language sql as 'select random()'",
        "create function lower(int) returns float8 language sql as 'select random()'",
        "create function luck(t) returns float8 language sql as 'select random()'",
        "create function dice(int, text) returns float8 language sql as 'select random()'",
        "create operator + (leftarg = int, rightarg = text, function = dice)",
        "create function step(float8, int) returns float8 language sql as 'select random()'",
        "create aggregate total(int) (sfunc = step, stype = float8)",
        "create type lucky as (n float8)",
        "create function to_lucky(int) returns lucky language sql as 'select random()'",
        "create cast (int as lucky) with function to_lucky",
        "create domain fickle as int check (random() < 2)",
        "create view lying as select liar(n) from t",
        "create view adding as select n + 'a'::text from t",
        "create view timely as select now() as at, n from t",
        "create view dated as select current_date as at, n from t",
        "create view deep as select * from timely");
    neverCached(
        "liar(n)",
        "public.liar(n)",
        "lower(n)",
        "t.luck",
        "n + 'a'::text",
        "n operator(public.+) 'a'::text",
        "total(n)",
        "n::lucky",
        "n::fickle");
    for (String view : List.of("lying", "adding", "timely", "dated", "deep")) {
      read("select * from " + view).bypasses(NOT_A_FUNCTION_OF_THE_DATA);
    }
  }

  @On(POSTGRES)
  void relationsThatChangeWithoutATransaction() throws Exception {
    own("create sequence s", "create view sessions as select pid from pg_stat_activity");
    neverCached("nextval('s')", "currval('s')", "lastval()", "(select last_value from s)");
    for (String source :
        List.of(
            "s",
            "pg_stat_activity",
            "pg_settings",
            "pg_locks",
            "sessions",
            "pg_class",
            "t tablesample bernoulli (50)")) {
      read("select count(*) from u, " + source).bypasses(NOT_A_FUNCTION_OF_THE_DATA);
    }
  }

  @On(POSTGRES)
  void systemColumnsThatChangeWithoutACommit() throws Exception {
    writer.setAutoCommit(false);
    read("select xmax from t").follows(() -> own(BUMP));
  }

  @On(except = SQLITE)
  void lockingReadsTakeTheirLock() throws Exception {
    String locking = "select n from t where id = 1 for update";
    read(locking).bypasses("locking_read");
    reader.setAutoCommit(false);
    read(locking).answer();
    assertThat(new Read(writer, locking + " nowait").answer().get(0)).startsWith("error");
  }

  @On(POSTGRES)
  void locksInEveryGuise() throws Exception {
    own("create view locked as select * from t for update");
    for (String query :
        List.of(
            "select n from t for share",
            "select n from t for key share",
            "select n from t for no key update skip locked",
            "select * from (select n from t FOR /* */ UPDATE) x",
            "select * from locked")) {
      read(query).bypasses("locking_read", "volatile");
    }
    neverCached("pg_advisory_xact_lock(id)", "pg_try_advisory_lock(id)", "pg_notify('c', 'p')");
  }

  @On(POSTGRES)
  void writesThatReturnRowsHappenEachTime() throws Exception {
    own("create table log (n int)");
    read("insert into log values (1) returning n").bypasses("write");
    read("with w as (insert into log values (1) returning n) select * from w").bypasses("write");
    read("(with w as (insert into log values (1) returning n) select * from w)").bypasses("write");
    assertThat(read("select count(*) from log").answer()).containsExactly("12");
  }

  @On(POSTGRES)
  void aResultThatComesWithAWarningComesWithItEachTime() throws Exception {
    for (int i = 0; i < 4; i++) {
      Statement statement = reader.createStatement();
      statement.executeQuery("select n as " + "x".repeat(70) + " from t");
      assertThat((Throwable) statement.getWarnings()).hasMessageContaining("truncated");
    }
  }

  @On(except = {POSTGRES, H2, H2_SERVER, SQLITE})
  void leftoversOfAHitAreThoseOfTheQuery() throws Exception {
    read(ALL).cached();
    read("select n from u").answer();
    read(ALL).answer();
    assertThat(Sql.value(reader, "select found_rows()")).isEqualTo("2");
    Sql.run(reader, BUMP);
    assertThat(Sql.value(reader, "select row_count() from u")).isEqualTo("2");
  }

  @On
  void anErrorIsRaisedEachTimeAndEndsWithItsCause() throws Exception {
    read("select n from later").follows(() -> own("create table later (n int)")).cached();
  }

  private static void ticks(Read clock) {
    assertThat(clock.repeated().answer()).as("%s", clock).isNotEqualTo(clock.answer());
  }

  private void neverCached(String... expressions) throws Exception {
    for (String expression : expressions) {
      read("select " + expression + " from t").bypasses(NOT_A_FUNCTION_OF_THE_DATA);
    }
  }
}
