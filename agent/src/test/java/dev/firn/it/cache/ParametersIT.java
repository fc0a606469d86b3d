package dev.firn.it.cache;

import static dev.firn.it.cache.Read.NO_CACHE;
import static dev.firn.it.harness.Vendor.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.List;
import java.util.TimeZone;
import java.util.UUID;
import org.postgresql.util.PGTimestamp;
import org.postgresql.util.PGobject;

/** The text, the parameters and the statement's options are all part of the question. */
class ParametersIT extends CacheCase {
  private static final String ECHO = "select ? from t where id = 1";
  private static final long INSTANT = 1_600_000_000_000L;

  private interface Binding {
    void bind(PreparedStatement statement) throws SQLException;
  }

  @On
  void valuesThatLookAlikeAreKeptApart() throws Exception {
    read("select n from t where id = ?", 1).cached();
    List<Binding> bindings = new ArrayList<>();
    for (Object value :
        new Object[] {
          "Aa",
          "BB",
          "aa",
          "Aa ",
          "",
          "null",
          null,
          "1",
          1,
          1L,
          (short) 1,
          1.0,
          1.0f,
          true,
          0.0,
          -0.0,
          new BigDecimal("1.0"),
          new BigDecimal("1.00"),
          new byte[] {1},
          new byte[] {2},
          new Date(INSTANT),
          new Time(INSTANT),
          new Timestamp(INSTANT),
          withNanos(1000),
          LocalDate.of(2020, 1, 1),
          OffsetDateTime.parse("2020-01-01T12:00+01:00"),
          OffsetDateTime.parse("2020-01-01T11:00Z"),
          new UUID(0, 1),
          new UUID(1, 0)
        }) {
      bindings.add(s -> s.setObject(1, value));
    }
    for (int type : new int[] {Types.INTEGER, Types.VARCHAR, Types.DOUBLE}) {
      bindings.add(s -> s.setNull(1, type));
      bindings.add(s -> s.setObject(1, "1", type));
    }
    for (int scale : new int[] {1, 2}) {
      bindings.add(s -> s.setObject(1, new BigDecimal("1.234"), Types.NUMERIC, scale));
      bindings.add(s -> s.setCharacterStream(1, new StringReader("abc"), scale));
      bindings.add(
          s -> s.setBinaryStream(1, new ByteArrayInputStream(new byte[] {(byte) scale}), 1));
    }
    for (String zone : List.of("UTC", "Asia/Tokyo")) {
      bindings.add(s -> s.setTimestamp(1, new Timestamp(INSTANT), calendar(zone)));
      bindings.add(s -> s.setDate(1, new Date(INSTANT + 10_000_000), calendar(zone)));
    }
    eachIsAnsweredForItself(bindings);
  }

  @On(POSTGRES)
  void theDriversOwnValuesAreKeptApart() throws Exception {
    eachIsAnsweredForItself(
        List.of(
            s -> s.setArray(1, reader.createArrayOf("int4", new Integer[] {1, 2})),
            s -> s.setArray(1, reader.createArrayOf("int4", new Integer[] {2, 1})),
            s -> s.setArray(1, reader.createArrayOf("int8", new Integer[] {1, 2})),
            s -> s.setArray(1, reader.createArrayOf("text", new String[] {"a,b"})),
            s -> s.setArray(1, reader.createArrayOf("text", new String[] {"a", "b"})),
            s -> s.setObject(1, new int[] {1, 2}),
            s -> s.setObject(1, new long[] {1, 2}),
            s -> s.setObject(1, typed("json", "{\"a\":1}")),
            s -> s.setObject(1, typed("jsonb", "{\"a\":1}")),
            s -> s.setNull(1, Types.OTHER, "uuid"),
            s -> s.setNull(1, Types.OTHER, "json"),
            s -> s.setTimestamp(1, new Timestamp(INSTANT)),
            s -> s.setTimestamp(1, new PGTimestamp(INSTANT)),
            s -> s.setTimestamp(1, new PGTimestamp(INSTANT, calendar("Asia/Tokyo")))));
  }

  @On
  void aValueChangedAfterBindingIsWhatTheDriverMakesOfIt() throws Exception {
    eachIsAnsweredForItself(
        List.of(
            s -> {
              byte[] bytes = {1};
              s.setBytes(1, bytes);
              bytes[0] = 2;
            },
            s -> s.setBytes(1, new byte[] {1}),
            s -> s.setBytes(1, new byte[] {2}),
            s -> {
              Timestamp time = new Timestamp(0);
              s.setTimestamp(1, time);
              time.setTime(INSTANT);
            },
            s -> s.setTimestamp(1, new Timestamp(0)),
            s -> s.setTimestamp(1, new Timestamp(INSTANT))));
  }

  @On
  void aTimeIsBoundInTheDefaultZoneOfItsMoment() throws Exception {
    TimeZone original = TimeZone.getDefault();
    List<Binding> bindings = new ArrayList<>();
    for (String atBinding : List.of("UTC", "Asia/Tokyo")) {
      for (String atExecution : List.of("UTC", "Asia/Tokyo")) {
        bindings.add(
            s -> {
              TimeZone.setDefault(TimeZone.getTimeZone(atBinding));
              s.setTimestamp(1, new Timestamp(INSTANT));
              TimeZone.setDefault(TimeZone.getTimeZone(atExecution));
            });
      }
    }
    try {
      eachIsAnsweredForItself(bindings);
    } finally {
      TimeZone.setDefault(original);
    }
  }

  @On
  void missingAndRefusedParametersAreTheDriversBusiness() throws Exception {
    eachIsAnsweredForItself(
        List.of(
            s -> s.setInt(1, 1),
            s -> {},
            s -> {
              s.setInt(1, 1);
              s.clearParameters();
            },
            s -> {
              s.setInt(1, 2);
              try {
                s.setObject(1, "x", Types.INTEGER);
              } catch (SQLException | NumberFormatException refused) {
                s.clearWarnings();
              }
            },
            s -> s.setObject(1, "x", Types.INTEGER)));
  }

  @On
  void aReusedStatementKeepsAndReplacesItsParameters() throws Exception {
    PreparedStatement statement = reader.prepareStatement("select n + ? from t where id = ?");
    Sql.bind(statement, 1, 1);
    Metrics.untilHit(() -> assertThat(Sql.rows(statement.executeQuery())).containsExactly("11"));
    statement.setInt(2, 2);
    Metrics.untilHit(() -> assertThat(Sql.rows(statement.executeQuery())).containsExactly("21"));
    statement.setInt(2, 1);
    assertThat(Sql.rows(statement.executeQuery())).containsExactly("11");
  }

  @On
  void theStatementsLimitsCount() throws Exception {
    own("create table words (w varchar(9))", "insert into words values ('first'), ('second')");
    eachIsAnsweredForItself(
        "select w from words order by w",
        List.of(
            s -> {},
            s -> s.setMaxRows(1),
            s -> s.setMaxRows(2),
            s -> s.setMaxFieldSize(2),
            s -> s.setLargeMaxRows(1)));
  }

  @On(POSTGRES)
  void escapeProcessingCounts() throws Exception {
    String escaped = "select {fn abs(n)} from t";
    Statement statement = reader.createStatement();
    for (int i = 0; i < 3; i++) {
      Sql.rows(statement.executeQuery(escaped));
    }
    statement.setEscapeProcessing(false);
    assertThatThrownBy(() -> statement.executeQuery(escaped)).isInstanceOf(SQLException.class);
  }

  @On(POSTGRES)
  void whiteSpaceDoesNotCount() throws Exception {
    read(ALL).cached();
    Read spaced = read("  select id,  n\n\tfrom t\r\n order by id ");
    assertThat(spaced.reason()).isEqualTo(Read.HIT);
  }

  @On
  void whiteSpaceCountsWhereItChangesAValueOrALabel() throws Exception {
    for (String expression :
        List.of(
            "'a b'",
            "'a  b'",
            "n + 1",
            "n  +  1",
            "n as \"a b\"",
            "n as \"a  b\"",
            "n -- x\n + 1",
            "n -- x + 1\n",
            "n - -1",
            "n --1\n",
            "'a'\n'b'",
            "'a' 'b'",
            "n as N",
            "n as n")) {
      eachIsAnsweredForItself("select " + expression + " from t", List.of(s -> {}));
    }
  }

  private void eachIsAnsweredForItself(List<Binding> bindings) throws SQLException {
    eachIsAnsweredForItself(ECHO, bindings);
  }

  /** Goes round several times, so that each binding meets the entries of all the others. */
  private void eachIsAnsweredForItself(String sql, List<Binding> bindings) throws SQLException {
    // Past a few executions PostgreSQL's driver changes format, and with it the text of some
    // values.
    var connection = on(POSTGRES) ? db.withOption("prepareThreshold=0").connect() : reader;
    for (int round = 0; round < 3; round++) {
      for (int i = 0; i < bindings.size(); i++) {
        assertThat(answer(connection.prepareStatement(sql), bindings.get(i)))
            .as("%s, binding %d", sql, i)
            .isEqualTo(answer(connection.prepareStatement(NO_CACHE + sql), bindings.get(i)));
      }
    }
  }

  private static String answer(PreparedStatement statement, Binding binding) {
    try (statement) {
      binding.bind(statement);
      ResultSet result = statement.executeQuery();
      var columns = result.getMetaData();
      return columns.getColumnLabel(1) + " " + columns.getColumnTypeName(1) + Sql.rows(result);
    } catch (SQLException e) {
      return "error " + e.getSQLState();
    } catch (NumberFormatException e) {
      return e.toString();
    }
  }

  private static Timestamp withNanos(int nanos) {
    return Timestamp.from(Instant.ofEpochMilli(INSTANT).plusNanos(nanos));
  }

  private static Calendar calendar(String zone) {
    return Calendar.getInstance(TimeZone.getTimeZone(zone));
  }

  private static PGobject typed(String type, String value) throws SQLException {
    PGobject object = new PGobject();
    object.setType(type);
    object.setValue(value);
    return object;
  }
}
