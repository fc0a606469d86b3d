package dev.firn.it.cache;

import static dev.firn.it.harness.Vendor.MYSQL;
import static dev.firn.it.harness.Vendor.POSTGRES;
import static dev.firn.it.harness.Vendor.SQLITE;
import static java.sql.ResultSet.CONCUR_READ_ONLY;
import static java.sql.ResultSet.TYPE_FORWARD_ONLY;
import static java.sql.ResultSet.TYPE_SCROLL_INSENSITIVE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.Vendor;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.postgresql.PGResultSetMetaData;
import org.postgresql.jdbc.PgResultSet;

/** A hit moves, ends and belongs to its statement as the driver's own result does. */
class CursorsIT extends ReplayCase {
  static final List<String> CALLS =
      List.of(
          """
          next next next next previous first last beforeFirst afterLast absolute relative getRow
          isBeforeFirst isFirst isLast isAfterLast getInt getInt getString getObject wasNull
          getType getConcurrency getHoldability getFetchSize setFetchSize getFetchDirection
          getWarnings clearWarnings getCursorName rowUpdated rowDeleted updateNull deleteRow
          refreshRow moveToInsertRow isClosed"""
              .split("\\s"));

  @On
  void randomCallsOnAForwardCursor() throws Exception {
    own("insert into t values (3, null)");
    for (String query :
        List.of(ALL, "select id, n from t where id = 1", "select id, n from t where id < 0")) {
      hitsLikeTheDriver(query, randomCalls(TYPE_FORWARD_ONLY));
    }
  }

  @On(except = SQLITE)
  void randomCallsOnAScrollingCursor() throws Exception {
    own("insert into t values (3, null)");
    read(ALL).cached();
    behavesLikeTheDriver(ALL, randomCalls(TYPE_SCROLL_INSENSITIVE));
  }

  @On
  void executeAndItsFollowUps() throws Exception {
    hitsLikeTheDriver(
        ALL,
        (sql, transcript) -> {
          Statement plain = reader.createStatement();
          transcript.note("execute", () -> plain.execute(sql));
          noteFollowUps(plain, transcript);
          PreparedStatement prepared = reader.prepareStatement(sql);
          transcript.note("execute", prepared::execute);
          noteFollowUps(prepared, transcript);
          ResultSet result = prepared.executeQuery();
          transcript.note("same result", () -> prepared.getResultSet() == result);
          if (!on(MYSQL)) { // Its driver runs a query of its own for this.
            transcript.note("columns", () -> prepared.getMetaData().getColumnCount());
          }
          noteFollowUps(prepared, transcript);
        });
  }

  @On
  void aHitReplacesWhatItsStatementHeld() throws Exception {
    behavesLikeTheDriver(
        ALL,
        (sql, transcript) -> {
          Statement statement = reader.createStatement();
          statement.executeUpdate("update u set n = 1 where id = 9");
          ResultSet first = statement.executeQuery(sql);
          transcript.note("count", statement::getUpdateCount);
          ResultSet second = statement.executeQuery(sql);
          transcript.note("closed by a repeat", first::isClosed);
          transcript.note("next", first::next);
          statement.executeUpdate("update u set n = 1 where id = 9");
          transcript.note("closed by a write", second::isClosed);
          noteFollowUps(statement, transcript);
          if (on(Vendor.DERBY)) {
            return; // In autocommit, it closes even a result that it is told to keep.
          }
          ResultSet kept = statement.executeQuery(sql);
          transcript.note("keep", () -> statement.getMoreResults(Statement.KEEP_CURRENT_RESULT));
          transcript.note("kept", () -> Sql.rows(kept));
        });
  }

  @On
  void aHitClosesWithItsOwners() throws Exception {
    read(ALL).cached();
    behavesLikeTheDriver(
        ALL,
        (sql, transcript) -> {
          PreparedStatement statement = reader.prepareStatement(sql);
          ResultSet orphan = statement.executeQuery();
          orphan.next();
          statement.close();
          noteState(orphan, transcript);

          PreparedStatement dependent = reader.prepareStatement(sql);
          dependent.closeOnCompletion();
          dependent.executeQuery().close();
          transcript.note("closed on completion", dependent::isClosed);

          reader.setAutoCommit(false);
          ResultSet committed = reader.prepareStatement(sql).executeQuery();
          committed.next();
          reader.setAutoCommit(true);
          noteState(committed, transcript);
        });
  }

  @On
  void nothingIsAnsweredOnceClosed() throws Exception {
    behavesLikeTheDriver(
        ALL,
        (sql, transcript) -> {
          Connection connection = connect(db);
          PreparedStatement closed = connection.prepareStatement(sql);
          closed.executeQuery();
          closed.close();
          transcript.note("closed statement", closed::executeQuery);
          PreparedStatement open = connection.prepareStatement(sql);
          ResultSet result = open.executeQuery();
          result.next();
          connection.close();
          noteState(result, transcript);
          transcript.note("closed connection", open::executeQuery);
        });
  }

  @On
  void callsThatTheDriverRefusesAreStillRefused() throws Exception {
    read(ALL).cached();
    behavesLikeTheDriver(
        ALL,
        (sql, transcript) -> {
          PreparedStatement prepared = reader.prepareStatement(sql);
          transcript.note(
              "text on a prepared statement", () -> Sql.rows(prepared.executeQuery(sql)));
          transcript.note("query as an update", prepared::executeUpdate);
          transcript.note("text as an update", () -> reader.createStatement().executeUpdate(sql));
        });
  }

  @On
  void resultsOfOneEntryAreIndependent() throws Exception {
    read(ALL).cached();
    ResultSet one = reader.prepareStatement(ALL).executeQuery();
    one.next();
    ResultSet two = reader.prepareStatement(ALL).executeQuery();
    assertThat(Sql.rows(two)).containsExactly("1|10", "2|20");
    own(BUMP);
    assertThat(Sql.rows(one)).containsExactly("2|20");
  }

  @On
  void aHitBelongsToItsStatementAndUnwrapsToTheDriversClass() throws Exception {
    Class<?> driversClass = writer.createStatement().executeQuery("select 1").getClass();
    hitsLikeTheDriver(
        ALL,
        (sql, transcript) -> {
          PreparedStatement statement = reader.prepareStatement(sql);
          ResultSet result = statement.executeQuery();
          transcript.note("statement", () -> result.getStatement() == statement);
          transcript.note("connection", () -> result.getStatement().getConnection() == reader);
          transcript.note("cast", () -> driversClass.isInstance(result));
          transcript.note("wraps", () -> result.isWrapperFor(driversClass));
          transcript.note("wraps a stranger", () -> result.unwrap(String.class));
          result.next();
          ResultSet inner = (ResultSet) result.unwrap(driversClass);
          transcript.note("inner row", () -> inner.getInt(1) + " " + inner.next());
          transcript.note("outer row", () -> result.getInt(1));
          result.close();
        });
  }

  @On(POSTGRES)
  void theDriversOwnInterfacesWork() throws Exception {
    hitsLikeTheDriver(
        "select n as m from t",
        (sql, transcript) -> {
          ResultSet result = reader.prepareStatement(sql).executeQuery();
          PGResultSetMetaData metadata = (PGResultSetMetaData) result.getMetaData();
          transcript.note(
              "base", () -> metadata.getBaseTableName(1) + metadata.getBaseColumnName(1));
          transcript.note("type", () -> result.unwrap(PgResultSet.class).getColumnOID(1));
        });
  }

  @On(POSTGRES)
  void aHitClearsTheStatementsWarnings() throws Exception {
    read(ALL).cached();
    behavesLikeTheDriver(
        ALL,
        (sql, transcript) -> {
          Statement statement = reader.createStatement();
          statement.executeQuery("select 1 as " + "x".repeat(70));
          statement.executeQuery(sql);
          transcript.note("warnings", statement::getWarnings);
        });
  }

  @On(POSTGRES)
  void aHitBeginsTheTransaction() throws Exception {
    read(ALL).cached();
    behavesLikeTheDriver(
        ALL,
        (sql, transcript) -> {
          reader.setAutoCommit(false);
          Sql.rows(reader, sql);
          transcript.note(
              "read-only too late",
              () -> {
                reader.setReadOnly(true);
                return "accepted";
              });
          reader.setAutoCommit(true);
          reader.setReadOnly(false);
        });
  }

  private Script randomCalls(int type) {
    return (sql, transcript) -> {
      Random random = new Random(1);
      for (int walk = 0; walk < 40; walk++) {
        try (PreparedStatement statement = reader.prepareStatement(sql, type, CONCUR_READ_ONLY)) {
          ResultSet result = statement.executeQuery();
          for (int step = 0; step < 40; step++) {
            String name = step == 30 ? "close" : CALLS.get(random.nextInt(CALLS.size()));
            if (name.equals("refreshRow") && db.vendor().isH2()) {
              continue; // H2 runs a query of its own for it, which is no hit.
            }
            Method method = methodNamed(name);
            Object[] arguments = random.ints(method.getParameterCount(), -1, 4).boxed().toArray();
            transcript.note(
                "walk " + walk + ": " + name + List.of(arguments),
                () -> method.invoke(result, arguments));
          }
        }
      }
    };
  }

  static Method methodNamed(String name) {
    return Stream.of(ResultSet.class.getMethods())
        .filter(method -> method.getName().equals(name))
        .filter(method -> Stream.of(method.getParameterTypes()).allMatch(int.class::equals))
        .findFirst()
        .orElseThrow();
  }

  private static void noteFollowUps(Statement statement, Transcript transcript) {
    transcript.note("count", statement::getUpdateCount);
    transcript.note("large count", statement::getLargeUpdateCount);
    AtomicReference<ResultSet> result = new AtomicReference<>();
    transcript.note("result", () -> result.compareAndSet(null, statement.getResultSet()));
    transcript.note(
        "row", () -> result.get() == null ? null : result.get().next() + result.get().getString(2));
    transcript.note("more", statement::getMoreResults);
    transcript.note("closed", () -> result.get() == null ? null : result.get().isClosed());
    transcript.note("no result", () -> statement.getResultSet() == null);
    transcript.note("count at the end", statement::getUpdateCount);
    transcript.note("warnings", statement::getWarnings);
  }

  private static void noteState(ResultSet result, Transcript transcript) {
    transcript.note("closed", result::isClosed);
    transcript.note("value", () -> result.getInt(1));
    transcript.note("next", result::next);
    transcript.note("columns", () -> result.getMetaData().getColumnCount());
  }
}
