package dev.firn.it.cache;

import static dev.firn.it.harness.Vendor.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.cache.Samples.Column;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Calendar;
import java.util.List;
import java.util.TimeZone;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.postgresql.PGConnection;
import org.postgresql.util.PGobject;

/** Every getter on every type gives on a hit what it gives on the driver's own result. */
class ValuesIT extends ReplayCase {
  @On
  void everyGetterOnEveryType() throws Exception {
    List<Column> columns = Samples.of(db.vendor());
    if (on(POSTGRES)) {
      own("create type mood as enum ('sad')");
    }
    createSamples(columns);
    for (Connection connection : inEachTransferFormat()) {
      hitsLikeTheDriver(
          "select * from samples order by id",
          (sql, transcript) -> {
            try (PreparedStatement statement = connection.prepareStatement(sql)) {
              ResultSet result = statement.executeQuery();
              transcript.noteMetadata(result);
              for (int row = 0; result.next(); row++) {
                for (int i = 0; i < columns.size(); i++) {
                  // One null for each type is enough.
                  if (row <= columns.get(i).values().size()) {
                    transcript.noteGetters(result, i + 2);
                  }
                }
              }
            }
          });
    }
  }

  @On
  void labelsAreFoundAsTheDriverFindsThem() throws Exception {
    hitsLikeTheDriver(
        "select n as Col, id as col, id + 1 as \"Two Words\", t.n, n as \"İ\", n * 2 from t order by id",
        (sql, transcript) -> {
          ResultSet result = reader.prepareStatement(sql).executeQuery();
          transcript.noteMetadata(result);
          result.next();
          for (String label :
              List.of(
                  "col", "COL", "Col", "two words", "n", "t.n", "id", "i", "İ", "", "?column?")) {
            transcript.note("find " + label, () -> result.findColumn(label));
            transcript.noteGetters(result, label);
          }
          transcript.note("no label", () -> result.getString(null));
          result.close();
        });
  }

  @On
  void timesFollowTheDefaultZoneAndTheCalendar() throws Exception {
    createSamples(
        Samples.of(db.vendor()).stream().filter(c -> c.type().matches("(date|time).*")).toList());
    for (Connection connection : inEachTransferFormat()) {
      readTimesInEachZone(connection);
    }
  }

  private static void readTimesInEachZone(Connection connection) throws Exception {
    TimeZone original = TimeZone.getDefault();
    Calendar reused = Calendar.getInstance();
    try {
      for (String zone : List.of("UTC", "America/New_York", "Asia/Tokyo")) {
        TimeZone.setDefault(TimeZone.getTimeZone(zone));
        reused.setTimeZone(TimeZone.getTimeZone(zone));
        hitsLikeTheDriver(
            "select * from samples where id = 0",
            (sql, transcript) -> {
              ResultSet result = connection.prepareStatement(sql).executeQuery();
              result.next();
              for (int i = 2; i <= result.getMetaData().getColumnCount(); i++) {
                int column = i;
                transcript.noteGetters(result, column);
                transcript.note("reused calendar", () -> result.getTimestamp(column, reused));
              }
              result.close();
            });
      }
    } finally {
      TimeZone.setDefault(original);
    }
  }

  @On(POSTGRES)
  void aStatementThatTurnsBinaryStillDecodesOlderEntries() throws Exception {
    String sql = "select n, n / 4::float8, 'ab'::bytea from t where id = ?";
    PreparedStatement statement = reader.prepareStatement(sql);
    for (int i = 0; i < 30; i++) {
      int id = i % 3 == 0 ? 1 : i % 3 == 1 ? 2 : 100 + i;
      ResultSet result = Sql.bind(statement, id).executeQuery();
      assertThat(result.next()).isEqualTo(id <= 2);
      if (id <= 2) {
        assertThat(result.getInt(1)).isEqualTo(10 * id);
        assertThat(result.getDouble(2)).isEqualTo(2.5 * id);
        assertThat(result.getBytes(3)).containsExactly('a', 'b');
      }
    }
  }

  @On(POSTGRES)
  void valuesThatReachBackToTheServerUseTheirOwnConnection() throws Exception {
    own("create table files as select lo_from_bytea(0, 'one') as file, array[1] as list");
    behavesLikeTheDriver(
        "select file, list from files",
        (sql, transcript) -> {
          try (Connection passing = db.open()) {
            passing.setAutoCommit(false);
            ResultSet result = passing.prepareStatement(sql).executeQuery();
            result.next();
            transcript.note("blob", () -> result.getBlob(1));
            transcript.note("array", () -> Sql.rows(result.getArray(2).getResultSet()));
          }
        });
  }

  @On(POSTGRES)
  void driverOptionsThatChangeDecodingAreEachConnectionsOwn() throws Exception {
    own("create table words as select 'a'::text as w, point(1, 2) as p");
    Connection custom = db.connect();
    custom.unwrap(PGConnection.class).addDataType("point", PGobject.class);
    for (Connection connection :
        List.of(reader, custom, db.withOption("unknownLength=7").connect())) {
      hitsLikeTheDriver(
          "select w, p from words",
          (sql, transcript) -> {
            ResultSet result = connection.prepareStatement(sql).executeQuery();
            result.next();
            transcript.noteMetadata(result);
            transcript.note("point", () -> result.getObject(2));
          });
    }
  }

  private List<Connection> inEachTransferFormat() throws SQLException {
    return switch (db.vendor()) {
      case POSTGRES ->
          List.of(
              db.withOption("prepareThreshold=0").connect(),
              db.withOption("prepareThreshold=-1").connect());
      case MARIADB, MYSQL -> List.of(reader, connect(db.withOption("useServerPrepStmts=true")));
      default -> List.of(reader);
    };
  }

  void createSamples(List<Column> columns) throws SQLException {
    own(
        IntStream.range(0, columns.size())
            .mapToObj(i -> "c" + i + " " + columns.get(i).type())
            .collect(Collectors.joining(", ", "create table samples (id int primary key, ", ")")));
    int rows = columns.stream().mapToInt(column -> column.values().size()).max().orElseThrow();
    for (int i = 0; i <= rows; i++) {
      int row = i;
      own(
          columns.stream()
              .map(column -> row < column.values().size() ? column.values().get(row) : "null")
              .collect(Collectors.joining(", ", "insert into samples values (" + row + ", ", ")")));
    }
  }
}
