package dev.firn.tier.warehouse;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.firn.cache.LowerTier.Answer;
import dev.firn.cache.Miss;
import dev.firn.model.Labelled;
import dev.firn.model.WarehouseStats.Verdict;
import dev.firn.model.WarehouseVisit;
import dev.firn.sql.Sql;
import dev.firn.tier.warehouse.Hindrance.Hindered;
import dev.firn.tier.warehouse.sql.Parameter;
import dev.firn.tier.warehouse.sql.Query;
import dev.firn.tier.warehouse.sql.Refusal;
import dev.firn.vendor.postgres.Inquiry;
import dev.firn.vendor.postgres.PgBulk;
import dev.firn.vendor.postgres.PgRows;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** One slow query's way through the warehouse, on the application's thread. */
final class Attempt {
  /** Roughly what a unit of the planner's cost takes when the pages are in memory. */
  private static final long NANOS_PER_COST = 4_000;

  private static final long LEAST_PATIENCE = Duration.ofSeconds(1).toNanos();
  private static final long MOST_PATIENCE = Duration.ofMinutes(10).toNanos();

  /** If the warehouse gives up, the database must still have most of the statement's time-out. */
  private static final int SHARE_OF_TIMEOUT = 4;

  private interface Question<T> {
    T ask() throws SQLException;
  }

  private final Warehouse warehouse;
  private final Miss miss;
  private final Sql sql;
  private final Statement statement;
  private final PgBulk driver;
  private final Inquiry inquiry;

  private long databaseNanos;
  private volatile @Nullable Task<?> task;
  private volatile boolean cancelled;

  Attempt(Warehouse warehouse, Miss miss) {
    this.warehouse = warehouse;
    this.miss = miss;
    sql = miss.request().sql();
    statement = miss.request().statement();
    driver = (PgBulk) miss.wire().driver();
    inquiry = new Inquiry(miss.wire(), miss.state());
    databaseNanos = miss.lastCostNanos() == Long.MAX_VALUE ? 0 : miss.lastCostNanos();
  }

  @Nullable Answer answer() throws SQLException {
    Answer answer = null;
    try {
      answer = attempt();
    } catch (Refusal e) {
      refuse(e.obstacle());
    } catch (Hindered e) {
      refuse(e.hindrance);
    }
    if (cancelled) {
      throw miss.cancellation();
    }
    return answer;
  }

  void cancel() {
    cancelled = true;
    Task<?> running = task;
    if (running != null) {
      running.abandon();
    }
  }

  private void refuse(Labelled reason) {
    warehouse.note(miss, new WarehouseVisit(reason, 0, 0), new Verdict(reason, databaseNanos, 0));
  }

  private @Nullable Answer attempt() throws SQLException {
    Query query = warehouse.texts.parse(sql);
    List<Parameter> parameters = parameters();
    Topic topic = topicOf(query);
    Labelled resting = topic.restingFor();
    if (resting != null) {
      refuse(resting);
      return null;
    }
    Hindrance.OVERLOADED.unless(!topic.overloaded);
    Reading reading =
        new Reading(
            topic, warehouse, miss, tables -> query.translate(tables, parameters, topic.settings));
    checkWorth(topic);
    reading.findCopies(inquiry);
    List<PgRows.Column> columns =
        ask(() -> warehouse.texts.describe(topic, sql, parameters, statement, inquiry));
    Hindrance.NOT_DESCRIBED.unless(
        columns.stream().map(PgRows.Column::type).toList().equals(reading.types()));
    // Other proofs need no round trip on this connection, which the server would take for idle.
    Hindrance.UNPROVEN.unless(inquiry.idleLimitNanos() == 0 || miss.proveAgain());
    // Last, so that it covers the description and its check of the grants.
    reading.prove();
    if (!miss.isSchemaLastingSince(topic.madeAt)) {
      warehouse.topics.invalidate(miss.analysis());
      Hindrance.UNPROVEN.unless(topic.madeAt < miss.request().execution().startNanos);
      return attempt();
    }
    return run(topic, reading, columns);
  }

  private List<Parameter> parameters() throws SQLException {
    List<PgBulk.Bound> values = driver.boundValues(statement);
    if (values == null || !driver.canReplay(statement)) {
      throw Hindrance.STATEMENT_OPTIONS.exception();
    }
    return values.stream().map(bound -> new Parameter(bound.type(), bound.value())).toList();
  }

  private Topic topicOf(Query query) throws SQLException {
    Topic topic = warehouse.topics.getIfPresent(miss.analysis());
    if (topic == null) {
      topic = ask(() -> new Topic(inquiry, query.tables(), sql.shape().mentions().calls()));
      warehouse.topics.put(miss.analysis(), topic);
    }
    return topic;
  }

  /** A shape that the database has never run may be one that an index makes quick. */
  private void checkWorth(Topic topic) throws SQLException {
    if (miss.lastCostNanos() != Long.MAX_VALUE) {
      return;
    }
    if (topic.estimatedNanos < 0) {
      double cost = ask(() -> inquiry.cost(statement, Texts.withoutSemicolon(sql)));
      topic.estimatedNanos = Math.min((long) (cost * NANOS_PER_COST), MOST_PATIENCE);
    }
    databaseNanos = topic.estimatedNanos;
    Hindrance.TOO_CHEAP.unless(databaseNanos >= warehouse.slowNanos);
  }

  private Answer run(Topic topic, Reading reading, List<PgRows.Column> columns)
      throws SQLException {
    long start = System.nanoTime();
    try {
      Reading.Result result = await(reading, patienceNanos());
      long took = System.nanoTime() - start;
      PgRows rows = rowsOf(result, columns);
      if (took < databaseNanos || warehouse.atAnyCost) {
        topic.won();
      } else {
        topic.lost(Hindrance.NOT_FASTER);
      }
      reading.served(result, databaseNanos);
      warehouse.note(miss, result.visit(), new Verdict(null, databaseNanos, took));
      return new Answer(rows, databaseNanos);
    } catch (Refusal | Hindered e) {
      if (!warehouse.atAnyCost && !cancelled) {
        topic.lost(e instanceof Hindered hindered ? hindered.hindrance : ((Refusal) e).obstacle());
      }
      throw e;
    }
  }

  private Reading.Result await(Reading reading, long patienceNanos) {
    try {
      Task<Reading.Result> running = reading.start();
      task = running;
      if (cancelled) {
        running.abandon();
      }
      long queueNanos = warehouse.atAnyCost ? patienceNanos : databaseNanos;
      Reading.Result result = running.await(queueNanos, patienceNanos);
      if (result == null) {
        throw Hindrance.TIMED_OUT.exception();
      }
      return result;
    } catch (SQLException | RejectedExecutionException e) {
      throw Hindrance.ENGINE_ERROR.exception();
    }
  }

  private long patienceNanos() throws SQLException {
    long ownTimeout = SECONDS.toNanos(statement.getQueryTimeout());
    long patience =
        warehouse.atAnyCost ? MOST_PATIENCE : Math.max(LEAST_PATIENCE, 2 * databaseNanos);
    return LongStream.of(ownTimeout, miss.state().timeoutNanos(), inquiry.idleLimitNanos())
        .filter(limit -> limit > 0)
        .map(limit -> limit / SHARE_OF_TIMEOUT)
        .reduce(patience, Math::min);
  }

  private PgRows rowsOf(Reading.Result result, List<PgRows.Column> columns) throws SQLException {
    byte[][][] cells = result.cells().rows();
    // The database might keep other rows, or the driver hand them out through a cursor.
    int maxRows = miss.options().maxRows();
    int fetchSize = miss.options().fetchSize();
    Hindrance.STATEMENT_OPTIONS.unless(
        (maxRows == 0 || cells.length <= maxRows) && (fetchSize == 0 || cells.length < fetchSize));
    int[] formats = driver.takeFormats(statement, columns);
    BinaryCells.encode(cells, columns, formats);
    return new PgRows(columns, formats, cells, result.cells().bytes(), result.unsorted());
  }

  /** What the server objects to, the application is to hear from its own statement. */
  private <T> T ask(Question<T> question) throws SQLException {
    try {
      return question.ask();
    } catch (SQLException e) {
      if (!miss.wire().transaction().isUsable()) {
        throw e;
      }
      throw Hindrance.NOT_DESCRIBED.exception();
    }
  }
}
