package dev.firn.it.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.Task;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** A query on one connection, and what can be claimed of it. An error counts as an answer. */
public final class Read {
  public static final String NO_CACHE = "/* firn:no-cache */ ";
  public static final String HIT = "none";

  private final Connection connection;
  private final String sql;
  private final Object[] parameters;

  public Read(Connection connection, String sql, Object... parameters) {
    this.connection = connection;
    this.sql = sql;
    this.parameters = parameters;
  }

  public List<String> answer() {
    return answer(sql);
  }

  /** Runs the query once, and tells why it was no hit. */
  public String reason() throws Exception {
    return Metrics.reasonOf(this::answer);
  }

  /** Repeats the query until it hits. */
  public Read cached() throws Exception {
    try {
      Metrics.untilHit(() -> Sql.rows(connection, sql, parameters));
    } catch (AssertionError e) {
      throw new AssertionError(sql + ": " + e.getMessage(), e);
    }
    return this;
  }

  /** Gives Firn every chance to cache a query that it may as well refuse. */
  public Read repeated() {
    for (int i = 0; i < 3; i++) {
      answer();
    }
    return this;
  }

  /** Asserts that the answer is the database's, and stays so when it is asked for again. */
  public Read isCurrent() {
    List<List<String>> answers = List.of(answer(), answer(), answer());
    assertThat(answers).as(sql).containsOnly(answer(NO_CACHE + sql));
    return this;
  }

  /** Asserts that the change alters the database's answer, and the query's with it. */
  public Read follows(Task change) throws Exception {
    List<String> before = repeated().answer();
    change.run();
    assertThat(isCurrent().answer()).as("%s, after a change", sql).isNotEqualTo(before);
    return this;
  }

  /** Asserts that the query still hits straight after the event. */
  public Read survives(Task event) throws Exception {
    cached();
    event.run();
    assertThat(reason()).as(sql).isEqualTo(HIT);
    return isCurrent();
  }

  /** Asserts that the query works, never hits, and is given one of these reasons. */
  public void bypasses(String... reasons) throws Exception {
    Map<String, Long> given =
        Metrics.during(
                () -> {
                  repeated();
                  Sql.rows(connection, sql, parameters);
                },
                Metrics.QUERIES)
            .reasons();
    // Some reasons show only once a result has been fetched.
    given.remove("not_cached", 1L);
    assertThat(given.keySet()).as(sql).isNotEmpty().isSubsetOf(reasons);
  }

  @Override
  public String toString() {
    return sql;
  }

  private List<String> answer(String text) {
    try {
      return Sql.rows(connection, text, parameters);
    } catch (SQLException e) {
      return List.of("error " + e.getSQLState());
    }
  }
}
