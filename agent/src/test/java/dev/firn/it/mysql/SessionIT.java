package dev.firn.it.mysql;

import static dev.firn.it.harness.Vendor.MARIADB;
import static dev.firn.it.harness.Vendor.MYSQL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.it.cache.CacheCase;
import dev.firn.it.cache.Read;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.Task;
import dev.firn.it.harness.UnderFirn;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** State that a connection has and no query reveals. No probe can cover for it under this bound. */
@UnderFirn({"firn.mode=cache", "firn.cache.min-cost=0", "firn.cache.staleness=1h"})
class SessionIT extends CacheCase {
  private static final String SERVER_PREPARED = "useServerPrepStmts=true&cachePrepStmts=true";

  @On({MARIADB, MYSQL})
  void aTemporaryTableHidesTheRealOneUntilItIsDropped() throws Exception {
    Read all = read(ALL).cached();
    all.follows(() -> Sql.run(reader, "create temporary table t (id int, n int)"));
    all.bypasses("temporary_table");
    assertThat(new Read(writer, ALL).cached().answer()).hasSize(2);
    all.follows(() -> Sql.run(reader, "drop temporary table t")).cached();
  }

  @On({MARIADB, MYSQL})
  void aTemporaryTableThatNoStatementShows() throws Exception {
    own("create procedure hide() create temporary table t (id int, n int)");
    read(ALL).cached().follows(() -> Sql.run(reader, "call hide()")).bypasses("temporary_table");
    assertThat(new Read(writer, ALL).cached().answer()).hasSize(2);
  }

  @On({MARIADB, MYSQL})
  void aTemporaryTableWhoseCountIsFlushed() throws Exception {
    db.asAdmin()
        .outside(
            "create procedure hide() begin create temporary table t (id int, n int); flush status; end");
    read(ALL).cached().follows(() -> Sql.run(reader, "call hide()")).bypasses("temporary_table");
    assertThat(new Read(connect(db), ALL).cached().answer()).hasSize(2);
  }

  @On({MARIADB, MYSQL})
  void aLevelThatAProcedureSetsForTheNextTransaction() throws Exception {
    own(
        "create procedure steady() set transaction isolation level repeatable read",
        "create procedure dirty() set transaction isolation level read uncommitted");
    Read all = read(ALL).cached();
    reader.setAutoCommit(false);
    reader.commit();
    Sql.run(reader, "call steady()");
    keepsItsSnapshot(all);
    reader.setAutoCommit(true);
    all.cached();
    own("begin", BUMP);
    List<String> committed = all.answer();
    Sql.run(reader, "call dirty()");
    assertThat(all.answer()).isNotEqualTo(committed);
    assertThat(all.cached().answer()).isEqualTo(committed);
  }

  @On({MARIADB, MYSQL})
  void onlyATransactionalTableUsesUpTheNextLevel() throws Exception {
    String dirty = " set transaction isolation level read uncommitted";
    own(
        "create table m (t date) engine = MyISAM",
        "create procedure dirty()" + dirty,
        "create function dirtied() returns int begin" + dirty + "; return 1; end",
        "begin",
        BUMP);
    List<String> setters = new ArrayList<>(List.of("call dirty()", dirty));
    if (on(MARIADB)) {
      setters.addAll(List.of("do dirtied()", "select dirtied() from (select 1) one"));
    }
    for (String setter : setters) {
      for (String between :
          List.of("select extract(year from t) from m", "with t as (select 1) select * from t")) {
        Read all = read(ALL).cached();
        Sql.run(reader, setter, between);
        assertThat(all.answer()).as("%s; %s", setter, between).containsExactly("1|11", "2|21");
        assertThat(all.cached().answer()).containsExactly("1|10", "2|20");
      }
    }
  }

  @On({MARIADB, MYSQL})
  void aSessionThatKeepsARevokedPrivilegeSharesNothing() throws Exception {
    Database guest = db.newUser();
    db.asAdmin().outside("grant select on *.* to " + guest.user());
    Connection early = guest.connect();
    db.asAdmin().outside("revoke select on *.* from " + guest.user());
    assertThat(new Read(early, ALL).repeated().answer()).hasSize(2);
    Read late = new Read(guest.connect(), ALL);
    late.repeated();
    new Read(early, ALL).repeated();
    assertThat(late.answer()).containsExactly("error 42000");
  }

  @On({MARIADB, MYSQL})
  void theRowCountAfterAHitAndACommit() throws Exception {
    String leftovers = "select found_rows(), row_count()";
    reader.setAutoCommit(false);
    for (Task call :
        List.<Task>of(reader::commit, reader::rollback, () -> reader.setAutoCommit(true))) {
      Sql.rows(reader, Read.NO_CACHE + ALL);
      call.run();
      List<String> expected = Sql.rows(reader, leftovers);
      reader.setAutoCommit(false);
      read(ALL).cached();
      reader.commit();
      read(ALL).cached();
      call.run();
      assertThat(Sql.rows(reader, leftovers)).isEqualTo(expected).containsExactly("2|0");
    }
  }

  @On({MARIADB, MYSQL})
  void theRowCountOfAStatementBetweenAHitAndFoundRows() throws Exception {
    String leftovers = "select found_rows(), row_count()";
    read(ALL).cached();
    Sql.run(reader, "set @x = 1");
    assertThat(Sql.rows(reader, leftovers)).containsExactly("2|0");
  }

  @On({MARIADB, MYSQL})
  void aWriteBetweenAQueryAndFoundRows() throws Exception {
    String leftovers = "select found_rows(), row_count()";
    // Otherwise MySQL's driver sends a query of its own before each write.
    Database quiet = db.withOption("useLocalSessionState=true");
    reader = connect(quiet);
    own("create table w (n int)");
    for (boolean hit : List.of(true, false)) {
      for (String write :
          List.of(
              "insert into w values (1), (2), (3)",
              "insert into w select n from u where " + hit,
              "update w set n = n + 1 where " + hit + " limit 3")) {
        String query = hit ? ALL : Read.NO_CACHE + ALL;
        quiet.outside(query, write, "set @found = found_rows(), @changed = row_count()");
        List<String> expected = quiet.outsideRows("select @found, @changed");
        Metrics.untilHit(() -> Sql.run(reader, ALL));
        Sql.run(reader, "select 1", query, write);
        assertThat(Sql.rows(reader, leftovers)).as("%s; %s", query, write).isEqualTo(expected);
      }
    }

    Statement batch = reader.createStatement();
    Metrics.untilHit(() -> batch.executeQuery(ALL));
    Sql.rows(reader, "select 1");
    batch.executeQuery(ALL);
    batch.addBatch("insert into w values (1), (2), (3)");
    batch.executeBatch();
    assertThat(Sql.rows(reader, leftovers)).containsExactly("2|3");
  }

  @On({MARIADB, MYSQL})
  void lockedTablesShutOutTheOthers() throws Exception {
    Read all = read(ALL).cached();
    all.follows(() -> Sql.run(reader, "lock tables u read"));
    all.follows(() -> Sql.run(reader, "unlock tables")).cached();
    all.follows(() -> Sql.run(reader, "/*!40000 lock tables u read */"));
  }

  @On({MARIADB, MYSQL})
  void aLevelForTheNextTransactionOnly() throws Exception {
    Read all = read(ALL).cached();
    reader.setAutoCommit(false);
    Sql.run(reader, "set transaction isolation level repeatable read");
    keepsItsSnapshot(all);
    all.cached();
  }

  @On({MARIADB, MYSQL})
  void aLevelThatIsChangedInsideATransactionWaitsForTheNext() throws Exception {
    Read all = read(ALL).cached();
    reader.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
    reader.setAutoCommit(false);
    all.answer();
    reader.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
    keepsItsSnapshot(all);

    all.cached();
    reader.commit();
    assertThat(all.reason()).isEqualTo(Read.HIT);
    reader.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
    all.follows(() -> own(BUMP));
  }

  @On({MARIADB, MYSQL})
  void analysisTakesNoSnapshot() throws Exception {
    reader.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
    reader.setAutoCommit(false);
    Sql.run(reader, "update u set n = 5");
    own(BUMP);
    assertThat(read(ALL).answer()).containsExactly("1|11", "2|21");
  }

  @On({MARIADB, MYSQL})
  void aSavepointBeforeAnyTableOutlivesHitsAndAnalysis() throws Exception {
    Read all = read(ALL).cached();
    reader.setAutoCommit(false);
    Sql.run(reader, "savepoint s");
    all.answer();
    Sql.run(reader, "rollback to s", BUMP, "rollback to s", "commit");
    Savepoint savepoint = reader.setSavepoint();
    all.answer();
    reader.rollback(savepoint);
    Sql.run(reader, "delete from t");
    reader.rollback(savepoint);
    reader.commit();
    assertThat(all.answer()).containsExactly("1|10", "2|20");
  }

  @On({MARIADB, MYSQL})
  void aProcedureThatFailsInsideItsOwnTransaction() throws Exception {
    own(
        "create procedure half() begin start transaction; "
            + BUMP
            + "; signal sqlstate '45000'; end");
    Read all = read(ALL).cached();
    Read other = new Read(writer, ALL);
    assertThatThrownBy(() -> Sql.run(reader, "call half()")).isInstanceOf(SQLException.class);
    assertThat(other.cached().answer()).containsExactly("1|10", "2|20");
    assertThat(all.repeated().answer()).containsExactly("1|11", "2|21");
    other.follows(() -> Sql.run(reader, "commit"));
  }

  @On({MARIADB, MYSQL})
  void aBatchThatFailsHalfWay() throws Exception {
    read(ALL)
        .cached()
        .follows(
            () -> {
              Statement batch = writer.createStatement();
              batch.addBatch("insert into t values (3, 3)");
              batch.addBatch("insert into t values (1, 1)");
              assertThatThrownBy(batch::executeBatch).isInstanceOf(SQLException.class);
            });
  }

  @On(MARIADB)
  void aStreamedWriteCommitsAfterItsLastRow() throws Exception {
    Read all = read(ALL).cached();
    Statement streaming = writer.createStatement();
    streaming.setFetchSize(1);
    ResultSet deleted =
        streaming.executeQuery("delete from t returning id, sleep(0.2), space(1e5)");
    all.repeated();
    assertThat(Sql.rows(deleted)).hasSize(2);
    assertThat(all.answer()).isEmpty();
  }

  @On({MARIADB, MYSQL})
  void whatAHitLeavesBehind() throws Exception {
    own("insert into t select id + 2, n from t", "insert into t select id + 4, n from t");
    own("insert into t select id + 8, n from t");
    for (String query :
        List.of(ALL, ALL + " limit 11, 2", ALL + " limit 1 offset 99", ALL + " limit 0")) {
      for (String leftovers :
          List.of("select found_rows(), row_count()", "show warnings", "select @@warning_count")) {
        Sql.rows(reader, Read.NO_CACHE + query);
        List<String> expected = Sql.rows(reader, leftovers);
        Read read = read(query).cached();
        Sql.rows(reader, "select 1 / 0 from u");
        assertThat(read.reason()).isEqualTo(Read.HIT);
        assertThat((Throwable) reader.getWarnings()).isNull();
        assertThat(Sql.rows(reader, leftovers))
            .as("%s after %s", leftovers, query)
            .isEqualTo(expected);
      }
    }
  }

  @On({MARIADB, MYSQL})
  void whatAWriteLeavesBehind() throws Exception {
    own("create table numbered (id int auto_increment primary key)");
    // Otherwise MySQL's driver sends a query of its own before each write.
    reader = connect(db.withOption("useLocalSessionState=true"));
    Sql.run(reader, "insert into numbered values (), ()", "insert into u values (2, row_count())");
    assertThat(read("select n from u where id = 2").cached().answer()).containsExactly("2");
    assertThat(Sql.value(reader, "select last_insert_id()")).isEqualTo("1");
  }

  @On({MARIADB, MYSQL})
  void aResultWithWarningsIsNotKept() throws Exception {
    read("select n / 0 from t").bypasses("unsupported_result");
  }

  @On({MARIADB, MYSQL})
  void theSqlModeDecidesWhereAStringEnds() throws Exception {
    Task write = () -> own("update u set n = 3 - n");
    Sql.run(reader, "set sql_mode = 'NO_BACKSLASH_ESCAPES'");
    read("select '\\', (select n from u) from t -- '").cached().follows(write);
    Sql.run(reader, "set sql_mode = 'ANSI_QUOTES'");
    read("select n from \"u\"").cached().follows(write);
    Statement plain = reader.createStatement();
    String hidden = "select 1 as \"\\\", (select n from u) from t where id = 1 -- \"";
    plain.setEscapeProcessing(false);
    for (int i = 0; i < 8; i++) {
      assertThat(Sql.rows(plain.executeQuery(hidden))).containsExactly("1|" + (i < 4 ? 1 : 2));
      if (i == 3) {
        write.run();
      }
    }
  }

  @On({MARIADB, MYSQL})
  void settingsThatNoKeyCanHold() throws Exception {
    Read all = read(ALL).cached();
    all.follows(() -> Sql.run(reader, "set sql_select_limit = 1")).bypasses("connection_state");
    all.follows(() -> Sql.run(reader, "set sql_select_limit = default")).cached();
    read("select cast(cast(n as time) as datetime) from t")
        .cached()
        .follows(() -> Sql.run(reader, "set timestamp = 1000000000"));
  }

  @On({MARIADB, MYSQL})
  void aStatementKeepsTheDatabaseThatItWasMadeIn() throws Exception {
    String other = db.name() + "x";
    db.asAdmin()
        .outside(
            "create database " + other,
            "create table " + other + ".t as select 7 as id, 7 as n",
            "grant all on " + other + ".* to " + db.user());
    for (Database way : List.of(db, db.withOption(SERVER_PREPARED))) {
      for (boolean bySql : List.of(false, true)) {
        Connection connection = connect(way);
        PreparedStatement early = connection.prepareStatement(ALL);
        PreparedStatement uncached = connection.prepareStatement(Read.NO_CACHE + ALL);
        Metrics.untilHit(early::executeQuery);
        uncached.executeQuery();
        if (bySql) {
          Sql.run(connection, "use " + other);
        } else {
          connection.setCatalog(other);
        }
        Connection late = connect(way);
        late.setCatalog(other);
        for (int i = 0; i < 4; i++) {
          assertThat(Sql.rows(early.executeQuery())).isEqualTo(Sql.rows(uncached.executeQuery()));
        }
        assertThat(new Read(late, ALL).cached().answer()).containsExactly("7|7");
        assertThat(Sql.rows(early.executeQuery())).isEqualTo(Sql.rows(uncached.executeQuery()));
      }
    }
  }

  @On({MARIADB, MYSQL})
  void aSessionThatTheDriverResets() throws Exception {
    Connection connection = connect(db.withOption("useResetConnection=true"));
    Sql.run(connection, "set div_precision_increment = 9");
    String reset = on(MARIADB) ? "reset" : "resetServerState";
    new Read(connection, "select n / 3 from t")
        .cached()
        .follows(() -> connection.getClass().getMethod(reset).invoke(connection));
  }

  @On({MARIADB, MYSQL})
  void aUrlWithSeveralHostsIsNotCachedAndItsWritesAreSeen() throws Exception {
    String url =
        db.url()
            .replaceFirst(
                "://([^/]+)/", (on(MARIADB) ? ":sequential" : ":loadbalance") + "://$1,$1/");
    Connection several = connect(db.at(url));
    new Read(several, ALL).bypasses("unsupported_driver");
    Read all = read(ALL).cached().follows(() -> Sql.run(several, BUMP));
    several.setAutoCommit(false);
    Sql.run(several, BUMP);
    all.cached().follows(several::commit);
  }

  private void keepsItsSnapshot(Read all) throws Exception {
    List<String> snapshot = all.repeated().answer();
    own(BUMP);
    new Read(writer, ALL).cached();
    assertThat(all.repeated().answer()).isEqualTo(snapshot);
    all.follows(reader::commit);
  }
}
