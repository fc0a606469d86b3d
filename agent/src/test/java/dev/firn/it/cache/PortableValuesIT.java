package dev.firn.it.cache;

import static dev.firn.it.cache.Read.NO_CACHE;
import static dev.firn.it.harness.Vendor.HSQLDB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.cache.Samples.Column;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Portably;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.Task;
import java.lang.reflect.Method;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.time.LocalDate;
import java.util.Calendar;
import java.util.List;
import java.util.Random;
import java.util.TimeZone;

/** A replay gives what the driver would, from its recording or else by asking the driver. */
@Portably
class PortableValuesIT extends ValuesIT {
  private int queries;

  @On
  void aHitAnswersEveryGetterOnEveryType() throws Exception {
    List<Column> columns = Samples.of(db.vendor());
    createSamples(columns);
    aHitIsLikeTheDriver("select * from samples %s order by id", everyGetter(columns, () -> {}));
  }

  /** No second run of the query can give these rows, so the driver has each value sent back. */
  @On
  void soItDoesOnceTheRowsAreGone() throws Exception {
    List<Column> columns = Samples.of(db.vendor()).subList(0, 11);
    createSamples(columns);
    String sql = "select * from samples where id < 2 order by id";
    List<String> driver = play(NO_CACHE + sql, everyGetter(columns, () -> {}));
    read(sql).cached();
    assertSame(driver, play(sql, everyGetter(columns, () -> own("delete from samples"))));
  }

  /** A call that reached the driver would end the recording, and the next read would miss. */
  @On
  void everydayCallsNeedNoDriverThoughNeverSeenBefore() throws Exception {
    own(
        "create table kinds (i int, s varchar(9), m timestamp)",
        "insert into kinds values (7, '12', '2020-01-01 12:00:00'), (null, null, null)");
    Script script =
        (sql, transcript) -> {
          ResultSet result = reader.prepareStatement(sql).executeQuery();
          transcript.note("type", result::getType);
          transcript.note("concurrency", result::getConcurrency);
          while (result.next()) {
            transcript.note("long", () -> result.getLong("i"));
            transcript.note("short", () -> result.getShort(1));
            transcript.note("double", () -> result.getDouble("I"));
            transcript.note("decimal", () -> result.getBigDecimal(1));
            transcript.note("boolean", () -> result.getBoolean(1));
            transcript.note("boxed", () -> result.getObject(1, Long.class));
            transcript.note("digits", () -> result.getInt("s"));
            transcript.note("date", () -> result.getDate("m"));
            transcript.note("time", () -> result.getTime(3));
            transcript.note("null", result::wasNull);
          }
        };
    String sql = "select i, s, m from kinds order by i";
    List<String> driver = play(NO_CACHE + sql, script);
    Read plain = read(sql).cached();
    assertSame(driver, play(sql, script));
    assertThat(plain.reason()).isEqualTo(Read.HIT);
  }

  /** HSQLDB also finds a column by its table's name, which no metadata gives as a label. */
  @On(HSQLDB)
  void aLabelThatOnlyTheDriverKnowsReadsTheHitsOwnRow() throws Exception {
    String sql = "select id from t order by id";
    read(sql).cached();
    ResultSet result = reader.prepareStatement(sql).executeQuery();
    own("delete from t where id = 1");
    result.next();
    assertThat(result.getInt("T.ID")).isOne();
    hitsLikeTheDriver(
        sql,
        (text, transcript) -> {
          ResultSet rows = reader.prepareStatement(text).executeQuery();
          rows.next();
          transcript.note("id", () -> rows.getInt("T.ID"));
        });
    assertThat(read(sql).reason()).isEqualTo(Read.HIT);
  }

  /** HSQLDB's statement lets go of a result once Firn has asked for it. */
  @On(HSQLDB)
  void aResultOutlivesACollectionBeforeItIsAskedFor() throws Exception {
    PreparedStatement statement = reader.prepareStatement("select id as late from t order by id");
    for (int i = 0; i < 3; i++) {
      statement.execute();
      System.gc();
      assertThat(Sql.rows(statement.getResultSet())).containsExactly("1", "2");
    }
  }

  @On
  void whatTheApplicationAsksIsRecordedWithItsErrors() throws Exception {
    own(
        "create table mixed (s varchar(9), d date, m timestamp)",
        "insert into mixed values ('12', '2020-02-29', '2020-01-01 12:00:00'), ('x', null, null)");
    Calendar tokyo = Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo"));
    Script script =
        (sql, transcript) -> {
          try (PreparedStatement statement = reader.prepareStatement(sql)) {
            ResultSet result = statement.executeQuery();
            transcript.note("before", result::isBeforeFirst);
            while (result.next()) {
              transcript.note("row", result::getRow);
              transcript.note("number", () -> result.getInt("S"));
              transcript.note("date", () -> result.getObject("d", LocalDate.class));
              transcript.note("null", result::wasNull);
              transcript.note("moment", () -> result.getTimestamp(3, tokyo));
            }
          }
        };
    hitsLikeTheDriver("select * from mixed order by s", script);
    String sql = "select * from mixed order by s";
    assertThat(play(sql, script)).anyMatch(line -> line.startsWith("number throws"));
  }

  @On
  void aHitMovesAsTheDriversResultDoes() throws Exception {
    own("insert into t values (3, null)");
    for (int seed = 0; seed < 60; seed++) {
      int walk = seed;
      aHitIsLikeTheDriver(
          "select id, n from t %s where id <= " + seed % 4 + " order by id",
          (sql, transcript) -> {
            Random random = new Random(walk);
            try (PreparedStatement statement = reader.prepareStatement(sql)) {
              ResultSet result = statement.executeQuery();
              for (int step = 0; step < 30; step++) {
                List<String> calls = CursorsIT.CALLS;
                Method method =
                    CursorsIT.methodNamed(
                        step == 24 ? "close" : calls.get(random.nextInt(calls.size())));
                Object[] arguments =
                    random.ints(method.getParameterCount(), -1, 4).boxed().toArray();
                transcript.note(
                    "walk " + walk + "." + step + ": " + method.getName() + List.of(arguments),
                    () -> method.invoke(result, arguments));
              }
            }
          });
    }
  }

  @On
  void labelsAreFoundAsTheDriverDoes() throws Exception {
    aHitIsLikeTheDriver(
        "select n as Col, id as col, id + 1 as \"Two Words\", n as \"İ\", n * 2 from t %s order by id",
        (sql, transcript) -> {
          ResultSet result = reader.prepareStatement(sql).executeQuery();
          result.next();
          for (String label : List.of("col", "cOL", "two words", "n", "id", "i", "İ", "")) {
            transcript.note("find " + label, () -> result.findColumn(label));
            transcript.note("get " + label, () -> result.getString(label));
          }
        });
  }

  @On
  void aResultThatFailsHalfWayFailsThereEachTime() throws Exception {
    behavesLikeTheDriver(
        "select 10 / (2 - id) from t",
        (sql, transcript) ->
            transcript.note(
                "rows",
                () -> {
                  ResultSet result = reader.createStatement().executeQuery(sql);
                  while (result.next()) {
                    transcript.note("row", () -> result.getInt(1));
                  }
                  return "end";
                }));
  }

  @On
  void aCallThatNeedsTheDriverSendsTheQueryThereForAWhile() throws Exception {
    String sql = "select 'text' from t";
    read(sql).cached();
    ResultSet result = reader.prepareStatement(sql).executeQuery();
    result.next();
    assertThat(result.getCharacterStream(1).read()).isEqualTo('t');
    read(sql).bypasses("unsupported_result");
  }

  private Script everyGetter(List<Column> columns, Task meanwhile) {
    return (sql, transcript) -> {
      try (PreparedStatement statement = reader.prepareStatement(sql)) {
        ResultSet result = statement.executeQuery();
        transcript.noteMetadata(result);
        meanwhile.run();
        for (int row = 0; result.next(); row++) {
          for (int i = 0; i < columns.size(); i++) {
            if (row <= columns.get(i).values().size()) {
              transcript.noteGetters(result, i + 2);
            }
          }
        }
      }
    };
  }

  /**
   * Plays a script on a hit that was recorded for a plain reader.
   *
   * @param template has a place for an alias, which makes it a query that Firn has not met
   */
  private void aHitIsLikeTheDriver(String template, Script script) throws Exception {
    String sql = template.formatted("q" + queries++);
    List<String> driver = play(NO_CACHE + sql, script);
    read(sql).repeated();
    assertThat(Metrics.reasonOf(() -> assertSame(driver, play(sql, script)))).isEqualTo(Read.HIT);
  }
}
