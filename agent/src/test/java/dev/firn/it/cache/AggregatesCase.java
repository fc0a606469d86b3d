package dev.firn.it.cache;

import static dev.firn.it.cache.Read.NO_CACHE;
import static dev.firn.it.harness.Vendor.SQLITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.Task;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Compares what the metadata tier answers with what the database does. */
abstract class AggregatesCase extends CacheCase {
  protected static final String METADATA = "metadata";
  protected static final String DATABASE = "database";

  protected boolean callsEveryGetter;

  protected void learn(String... queries) throws SQLException {
    for (String sql : queries) {
      Sql.rows(reader, sql);
    }
  }

  /** Runs each query once, and compares who answered, its columns and its values. */
  protected void assertTier(String tier, String... queries) throws Exception {
    for (String sql : queries) {
      Metrics before = Metrics.scrape(Metrics.QUERIES);
      List<Metrics> after = new ArrayList<>();
      // A driver may send queries of its own while the result is read.
      List<String> given = transcript(sql, () -> after.add(Metrics.scrape(Metrics.QUERIES)));
      assertThat(after.get(0).since(before).by(Metrics.QUERIES, "tier").keySet())
          .as(sql)
          .containsExactly(tier);
      assertIsTheDatabases(sql, given);
    }
  }

  protected void assertSameAnswer(String sql) throws Exception {
    assertIsTheDatabases(sql, transcript(sql, () -> {}));
  }

  private void assertIsTheDatabases(String sql, List<String> given) throws Exception {
    List<String> expected = transcript(NO_CACHE + sql, () -> {});
    assertThat(given).as(sql).hasSameSizeAs(expected);
    for (int i = 0; i < given.size(); i++) {
      assertThat(given.get(i)).as(sql).isEqualTo(expected.get(i));
    }
  }

  /** Half of all texts are sent prepared. */
  private List<String> transcript(String sql, Task afterExecution) throws Exception {
    boolean prepared = sql.replace(NO_CACHE, "").length() % 2 == 0 && !isCheckedWhenPrepared();
    Transcript transcript = new Transcript();
    try (Statement statement = prepared ? reader.prepareStatement(sql) : reader.createStatement()) {
      ResultSet result;
      try {
        result =
            prepared ? ((PreparedStatement) statement).executeQuery() : statement.executeQuery(sql);
      } catch (SQLException e) {
        return List.of("error " + e.getSQLState());
      } finally {
        afterExecution.run();
      }
      note(result, transcript);
    }
    transcript.spoilValues();
    return transcript.lines();
  }

  private void note(ResultSet result, Transcript transcript) throws SQLException {
    transcript.noteMetadata(result);
    transcript.note("fetch size", result::getFetchSize);
    while (result.next()) {
      for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
        int column = i;
        transcript.note("object", () -> result.getObject(column));
        transcript.note("text", () -> result.getString(column));
        if (callsEveryGetter) {
          transcript.noteGetters(result, column);
        }
      }
    }
  }

  /** There an error comes before any execution is counted. */
  private boolean isCheckedWhenPrepared() {
    return db.vendor().isH2() || on(SQLITE);
  }
}
