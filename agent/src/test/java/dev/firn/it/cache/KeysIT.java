package dev.firn.it.cache;

import static dev.firn.it.harness.Vendor.H2;
import static dev.firn.it.harness.Vendor.H2_SERVER;
import static dev.firn.it.harness.Vendor.MARIADB;
import static dev.firn.it.harness.Vendor.POSTGRES;
import static dev.firn.it.harness.Vendor.SQLITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Database;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Savepoint;
import java.util.List;
import java.util.Properties;

/** An answer is shared between connections only where who asks, and how, makes no difference. */
class KeysIT extends CacheCase {
  private static final String NOON =
      "select timestamptz '2020-01-01 12:00+00'::text from t where id = 1";

  @On
  void connectionsShareAnswers() throws Exception {
    // A new connection drops results: by the SET in H2's URL, or as SQLite's first probe.
    boolean mustBeKnown = db.vendor().isH2() || on(SQLITE);
    if (mustBeKnown) {
      new Read(writer, "select n from u").cached();
    }
    // A new connection probes. On MariaDB, the first probe after the set-up's writes ends results.
    new Read(on(MARIADB) ? connect(db) : reader, ALL).cached();
    assertThat(new Read(mustBeKnown ? writer : connect(db), ALL).reason()).isEqualTo(Read.HIT);
  }

  @On
  void databasesShareNone() throws Exception {
    Connection other = connect(db.vendor().newDatabase());
    Sql.run(other, "create table t (id int, n int)", "insert into t values (7, 7)");
    read(ALL).cached();
    assertThat(new Read(other, ALL).cached().answer()).containsExactly("7|7");
    read(ALL).isCurrent();
  }

  @On(except = SQLITE)
  void usersShareNone() throws Exception {
    Connection stranger = connect(db.newUser());
    read(ALL).cached();
    assertThat(new Read(stranger, ALL).isCurrent().answer().get(0)).startsWith("error");
  }

  @On(except = SQLITE)
  void theCurrentSchemaCounts() throws Exception {
    boolean byCatalog = db.vendor().isMySqlOrMariaDb();
    String home = byCatalog ? reader.getCatalog() : reader.getSchema();
    String other = db.vendor().isH2() ? "OTHER" : db.name() + "_other";
    Connection admin = connect(db.asAdmin());
    Sql.run(admin, "create schema " + other, "create table " + other + ".t as select * from u");
    Read all = new Read(admin, ALL);
    String use = byCatalog ? "use " : on(POSTGRES) ? "set search_path = " : "set schema ";
    all.cached().follows(byCatalog ? () -> admin.setCatalog(other) : () -> admin.setSchema(other));
    all.cached().follows(() -> Sql.run(admin, use + home));
    all.cached().follows(() -> Sql.run(admin, use + other));
  }

  @On(POSTGRES)
  void theRoleCounts() throws Exception {
    String guest = db.newUser().user();
    Connection admin = db.asAdmin().connect();
    Read all = new Read(admin, ALL);
    for (String change :
        List.of(
            "set role " + guest,
            "set session authorization " + guest,
            "select set_config('role', '" + guest + "', false)",
            "do $$ begin set role " + guest + "; end $$")) {
      all.cached().follows(() -> Sql.run(admin, change));
      all.follows(() -> Sql.run(admin, "discard all"));
    }
  }

  @On(POSTGRES)
  void settingsThatShapeAnAnswerCount() throws Exception {
    record Case(String setting, String expression) {}
    for (Case shaped :
        List.of(
            new Case("timezone = 'Asia/Tokyo'", "timestamptz '2020-01-01 12:00+00'::text"),
            new Case("datestyle = 'ISO, DMY'", "('01/02/' || 2020)::date"),
            new Case("intervalstyle = iso_8601", "interval '1 day'"),
            new Case("extra_float_digits = -5", "(1 / 3::float8)::text"),
            new Case("bytea_output = escape", "'a'::bytea::text"),
            new Case("transform_null_equals = on", "n = null"),
            new Case("array_nulls = off", "('{NULL}'::text[])[1] is null"),
            new Case("quote_all_identifiers = on", "quote_ident('a')"),
            new Case("standard_conforming_strings = off", "length('a\\\\b')"),
            new Case(
                "timezone_abbreviations = 'India'", "timestamptz '2020-01-01 12:00 IST'::text"),
            new Case("default_text_search_config = simple", "to_tsvector('cats')"),
            new Case("xmlbinary = hex", "xmlelement(name a, 'a'::bytea)"))) {
      Connection connection = db.connect();
      new Read(connection, "select " + shaped.expression() + " from t")
          .follows(() -> Sql.run(connection, "set " + shaped.setting()))
          .follows(() -> Sql.run(connection, "reset all"));
    }
  }

  @On(POSTGRES)
  void aSettingCountsHoweverItWasMade() throws Exception {
    own(
        "create function travel() returns text language sql"
            + " as $$ select set_config('timezone', 'Asia/Tokyo', false) $$",
        "create function travelling() returns trigger language plpgsql"
            + " as 'begin perform travel(); return null; end'",
        "create trigger travelling after update on u execute function travelling()",
        "create view travelled as select travel()");
    for (String change :
        List.of(
            "set time zone 'Asia/Tokyo'",
            "select 1; set timezone to 'Asia/Tokyo'",
            "select pg_catalog.set_config('timezone', 'Asia/Tokyo', false)",
            "select travel()",
            "select * from travelled",
            "update u set n = 2",
            "update t set n = n where set_config('timezone', 'Asia/Tokyo', false) = ''",
            "update pg_settings set setting = 'Asia/Tokyo' where name = 'TimeZone'")) {
      read(NOON).cached().follows(() -> Sql.run(reader, change));
      new Read(writer, NOON).isCurrent();
      read(NOON).follows(() -> Sql.run(reader, "reset timezone"));
    }
  }

  @On(POSTGRES)
  void aSettingEndsWithItsTransaction() throws Exception {
    own("create schema other", "create table other.t as select * from u");
    reader.setAutoCommit(false);
    Read all = read(ALL).cached();
    all.follows(() -> Sql.run(reader, "set local search_path = other")).follows(reader::commit);
    all.follows(() -> Sql.run(reader, "set search_path = other")).follows(reader::rollback);
    all.follows(() -> Sql.run(reader, "select set_config('search_path', 'other', true)"));
    all.follows(() -> Sql.run(reader, "commit"));
    Savepoint savepoint = reader.setSavepoint();
    all.follows(() -> reader.setSchema("other")).follows(() -> reader.rollback(savepoint));
    all.follows(() -> Sql.run(reader, "set local search_path = other"));
    all.follows(() -> reader.setAutoCommit(true)).cached();
  }

  @On(POSTGRES)
  void settingsMadeAtConnectionTimeCount() throws Exception {
    own("create schema other", "create table other.t as select * from u");
    read(ALL).cached();
    Properties properties = new Properties();
    properties.setProperty("user", db.user());
    properties.setProperty("password", db.password());
    properties.setProperty("currentSchema", "other");
    try (Connection sameUrl = DriverManager.getConnection(db.url(), properties)) {
      assertThat(new Read(sameUrl, ALL).answer()).containsExactly("1|1");
    }
    own("alter user current_user set search_path = other");
    read(ALL).cached();
    assertThat(new Read(db.connect(), ALL).answer()).containsExactly("1|1");
  }

  @On(POSTGRES)
  void tenantsNeverSeeEachOthersRows() throws Exception {
    own(
        "create view mine as select id from t where id = current_setting('app.tenant')::int",
        "create table secret as select id from t",
        "alter table secret enable row level security, force row level security",
        "create policy tenant on secret using (id = current_setting('app.tenant')::int)",
        "create view exposed as select * from secret");
    Database second = db.withOption("options=-c%20app.tenant=2");
    for (String table : List.of("secret", "exposed", "mine")) {
      Sql.run(reader, "set app.tenant = 1");
      Read rows = read("select id from " + table);
      assertThat(rows.repeated().answer()).containsExactly("1");
      assertThat(new Read(second.connect(), "select id from " + table).answer())
          .containsExactly("2");
      rows.follows(() -> Sql.rows(reader, "select set_config('app.tenant', ?, false)", "2"));
    }
    read("select id from secret").bypasses("row_security");
  }

  @On(except = {H2, H2_SERVER})
  void aTemporaryTableHidesACachedOne() throws Exception {
    read(ALL).cached().follows(() -> Sql.run(reader, "create temporary table t (id int, n int)"));
    assertThat(new Read(writer, ALL).repeated().answer()).hasSize(2);
    read(ALL).isCurrent().follows(() -> Sql.run(reader, "insert into t values (5, 5)"));
    read(ALL).bypasses("temporary_table", "connection_state");
    read(ALL).follows(() -> Sql.run(reader, "drop table t"));
  }

  @On(POSTGRES)
  void aTemporaryTableHidesACachedOneHoweverItWasMade() throws Exception {
    own(
        "create function hide() returns void language plpgsql as 'begin create temp table t as table u; end'");
    own("create function veil() returns void language sql as 'select * into temp t from u'");
    for (String hide :
        List.of(
            "select veil()",
            "select hide()",
            "select * into temp t from u",
            "create table pg_temp.t as table u")) {
      Connection connection = db.connect();
      Read all = new Read(connection, ALL).cached();
      Sql.run(connection, hide);
      assertThat(all.answer()).as(hide).containsExactly("1|1");
      read(ALL).cached();
      assertThat(all.answer()).as(hide).containsExactly("1|1");
    }
  }
}
