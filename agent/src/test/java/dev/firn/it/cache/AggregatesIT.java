package dev.firn.it.cache;

import static dev.firn.it.harness.Vendor.H2;
import static dev.firn.it.harness.Vendor.POSTGRES;
import static dev.firn.it.harness.Vendor.SQLITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import java.util.List;
import java.util.stream.Collectors;

/** The metadata tier's counts and extremes. */
class AggregatesIT extends AggregatesCase {
  @On
  void answersOtherSpellingsAndCombinations() throws Exception {
    own("insert into t values (3, null), (4, 20)");
    learn("select count(*), max(id), min(n), count(n), count(distinct n) from t");
    String schema = on(POSTGRES) ? "public" : on(SQLITE) ? "main" : db.name();
    assertTier(
        METADATA,
        "select count(1) from t",
        "select max(id) as top, count(*) from t",
        "SELECT  Count( * ) Total,MIN(N) FROM t;",
        "select count(x.n), max(x.id) from t x",
        "select min(distinct t.n), count(all n), count(distinct(n)) from t",
        "select count(*) as \"Two Words\" from t as x",
        "/* load */ select count(*) as n from t -- all of it",
        "select count(*) - count(n) from t",
        "select count(*) from t where n is null",
        "select count(0) as known from t where t.n is not null",
        "select count(case when n is null then 1 end), max(id), max(id) from t",
        "select count(*) from " + (db.vendor().isH2() ? "public" : schema) + ".t");
    assertTier(
        db.vendor().isMySqlOrMariaDb() ? DATABASE : METADATA,
        "select count(*) filter (where n is null) from t");
  }

  @On
  void givesEachTypesExtremesAsTheDriverWould() throws Exception {
    String timestamp = db.vendor().isMySqlOrMariaDb() ? "datetime(3)" : "timestamp(3)";
    own(
        "create table v (a smallint, b bigint not null, c decimal(12, 3), d double precision, e int,"
            + (" f date, g " + timestamp + ", h time)"),
        "create index v_c on v (c)",
        "insert into v values (-7, 9007199254740993, 1.5, 1e-7, null,"
            + " '2024-02-29', '1999-12-31 23:59:59.120', '01:02:03')",
        "insert into v values (8, -1, -20, 2.5e30, null, '1900-01-01', null, '23:00:00')");
    List<String> columns = List.of((on(SQLITE) ? "abcde" : "abcdefgh").split("", 0));
    String taught =
        columns.stream().map("min(%1$s), max(%1$s)"::formatted).collect(Collectors.joining(", "));
    learn("select " + taught + ", count(*), count(a), count(distinct c) from v");
    String extremes =
        columns.stream()
            .map("max(%1$s), min(%1$s) as %1$s"::formatted)
            .collect(Collectors.joining(", "));
    assertTier(METADATA, "select max(c) from v");
    callsEveryGetter = true;
    assertTier(METADATA, "select " + extremes + ", count(distinct c), count(*) - count(a) from v");
  }

  @On
  void followsWritesAndSchemaChanges() throws Exception {
    int spelling = 0;
    for (String change :
        List.of(
            "insert into t values (3, 30)",
            "update t set n = null where id = 3",
            "delete from t",
            "alter table t rename column n to m")) {
      learn("select count(*), max(n) from t");
      assertTier(METADATA, "select count(1), max(n) as a" + spelling++ + " from t");
      // Under a bound, only this JVM's writes are seen at once.
      if (isStrict() && spelling % 2 == 1) {
        db.outside(change);
      } else {
        own(change);
      }
      assertTier(DATABASE, "select count(1), max(n) as b" + spelling + " from t");
    }
  }

  /** Under a bound either count may be old, but their difference must once have been true. */
  @On(except = {H2, SQLITE})
  void neverMixesWhatWasTrueAtDifferentTimes() throws Exception {
    learn("select count(*) from t");
    assertTier(METADATA, "select count(1) from t");
    db.outside("insert into t values (3, 30)");
    learn("select count(n) from t");
    assertThat(Sql.value(reader, "select count(*) - count(n) from t")).isEqualTo("0");
  }

  private static boolean isStrict() {
    return System.getProperty("firn.cache.staleness") == null;
  }
}
