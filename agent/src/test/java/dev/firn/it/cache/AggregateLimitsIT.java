package dev.firn.it.cache;

import static dev.firn.it.harness.Vendor.POSTGRES;
import static dev.firn.it.harness.Vendor.SQLITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Database;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import java.util.List;

/** What the metadata tier must not answer, and to whom. */
class AggregateLimitsIT extends AggregatesCase {
  @On
  void learnsTheValuesFromTheNulls() throws Exception {
    own("insert into t values (3, null)");
    learn("select count(*) from t where n is null", "select count(*) from t");
    assertTier(METADATA, "select count(n) from t");
  }

  @On
  void leavesOtherQuestionsAndAllErrorsToTheDatabase() throws Exception {
    for (String sql :
        List.of(
            "select count(*) from u",
            "select max(n) from t",
            "select count(*) from t where n > 10",
            "select max(id) from t where n is null",
            "select count(*) from t group by n",
            "select count(*) from t limit 0",
            "select count(*) from t, u",
            "select count(null) from t",
            "select count(*) - count(n) - count(n) from t",
            "select count(*) --count(n)\nfrom t where id = 1",
            "select max(t.id) from t x",
            "select max(y.id) from t",
            "select count(*) from nowhere.t",
            "select count(*) order from t",
            "select count(*), from t",
            "select count(*) from t select")) {
      learn("select count(*), count(n), max(id) from t");
      assertTier(DATABASE, sql);
    }
  }

  @On({POSTGRES, SQLITE})
  void takesNoOperatorForALabel() throws Exception {
    learn("select count(*) from t");
    assertTier(DATABASE, "select count(*) isnull from t", "select max(n) notnull from t");
    assertTier(DATABASE, "select max(n) as top from t");
  }

  @On(POSTGRES)
  void dependsOnNoTableThatALabelNames() throws Exception {
    learn("select count(*) as u from t");
    own("alter table u enable row level security");
    learn("select count(*) as one from t");
    assertTier(METADATA, "select count(*) as u from t");
  }

  @On
  void keepsNoExtremeOfText() throws Exception {
    own("create table v (s varchar(9))", "insert into v values ('a'), ('A'), ('b '), (null)");
    learn("select min(s), max(s), count(s), count(distinct s) from v");
    assertTier(DATABASE, "select max(s) as last_one from v");
    assertTier(METADATA, "select count(distinct s) as kinds, count(s) from v");
  }

  @On({POSTGRES, SQLITE})
  void keepsNoExtremeThatThePlanCouldSpellOtherwise() throws Exception {
    own(
        "create table v (x " + (on(POSTGRES) ? "numeric" : "") + ", z double precision)",
        "insert into v values (1, 0), (1.0, '-0')");
    learn("select max(x), max(z) from v");
    assertTier(DATABASE, "select max(x) as a from v", "select max(z) as a from v");
  }

  @On(except = SQLITE)
  void knowsWhereIsNullDiffersFromCount() throws Exception {
    if (db.vendor().isMySqlOrMariaDb()) {
      own("set sql_mode = ''", "create table v (x date not null)", "insert into v values (0)");
    } else if (on(POSTGRES)) {
      own("create table v (x u)", "insert into v values (row(null, null))");
    } else {
      own("create table v (x row(a int, b int))", "insert into v values (row(null, null))");
    }
    learn("select count(*), count(x) from v");
    assertTier(DATABASE, "select count(*) from v where x is null");
    assertThat(Sql.value(reader, "select count(*) - count(x) from v")).isEqualTo("0");
  }

  @On(except = SQLITE)
  void seesItsOwnUncommittedWrite() throws Exception {
    learn("select count(*) from t");
    reader.setAutoCommit(false);
    assertTier(METADATA, "select count(1) from t");
    Sql.run(reader, "insert into t values (3, 30)");
    assertTier(DATABASE, "select count(2) from t");
    reader.rollback();
    assertThat(Sql.value(reader, "select count(3) from t")).isEqualTo("2");
  }

  @On(except = SQLITE)
  void tellsAUserOnlyWhatTheyMayRead() throws Exception {
    Database guest = db.newUser();
    learn("select count(*), max(id), max(n) from t");
    reader = connect(guest);
    assertRefused("select count(1) from t");
    own("grant select on t to " + guest.user());
    learn("select count(*), max(n) from t");
    assertTier(METADATA, "select max(n) from t");
    own("revoke select on t from " + guest.user());
    assertRefused("select max(n) as a from t");
    if (!db.vendor().isH2()) {
      own("grant select (id) on t to " + guest.user());
      learn("select max(id) from t");
      assertTier(on(POSTGRES) ? METADATA : DATABASE, "select max(id) as a from t");
      assertRefused("select max(id), max(n) from t");
    }
  }

  @On(POSTGRES)
  void keepsToRowSecurityAndTheSearchPath() throws Exception {
    own("create schema other", "create view other.t as select * from public.t where id = 1");
    Sql.run(reader, "set search_path = other, public");
    learn("select count(*) from t");
    assertTier(DATABASE, "select count(*) from public.t");
    assertTier(METADATA, "select count(1) from t", "select count(1) from public.t");
    own(
        "alter table t enable row level security",
        "alter table t force row level security",
        "create policy one on t using (id = current_setting('app.id')::int)");
    Sql.run(reader, "set app.id = 1");
    learn("select max(id) from public.t");
    Sql.run(reader, "set app.id = 2");
    assertTier(DATABASE, "select max(id) as a from public.t");
  }

  @On(except = SQLITE)
  void isNotFooledByATemporaryTable() throws Exception {
    learn("select count(*) from t");
    if (db.vendor().isH2()) {
      Sql.run(reader, "create schema other", "set schema other");
    }
    Sql.run(
        reader, "create " + (db.vendor().isH2() ? "local " : "") + "temporary table t (id int)");
    assertTier(DATABASE, "select count(1) from t");
  }

  @On(POSTGRES)
  void sendsTheServerNoQueryOnTheTable() throws Exception {
    own("insert into t select i, i from generate_series(3, 2000) i");
    Sql.run(reader, "set lock_timeout = '5s'");
    learn("select count(*), max(n) from t");
    writer.setAutoCommit(false);
    own("lock table t in access exclusive mode");
    assertThat(Sql.value(reader, "select max(n), count(1) from t")).isEqualTo("2000|2000");
  }

  private void assertRefused(String sql) {
    assertThat(new Read(reader, sql).answer()).singleElement().asString().startsWith("error");
  }
}
