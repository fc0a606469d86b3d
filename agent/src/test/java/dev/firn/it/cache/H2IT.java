package dev.firn.it.cache;

import static dev.firn.it.harness.Vendor.H2;
import static dev.firn.it.harness.Vendor.H2_SERVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.it.harness.Await;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Outside;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.Threads;
import dev.firn.it.harness.UpdateCounter;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.h2.engine.SessionLocal;
import org.h2.engine.SysProperties;
import org.h2.jdbc.JdbcConnection;
import org.h2.tools.Server;

/** What is particular to H2. */
public class H2IT extends CacheCase {
  private static final String OTHER = "update u set n = n + 1";

  /** A function of the database. */
  public static int bump(Connection connection) throws SQLException {
    return Sql.update(connection, BUMP);
  }

  @On(H2)
  void aWriteEndsOnlyItsDependants() throws Exception {
    own(
        "create table numbered (id int generated always as identity, n int)",
        "create table child (t int references t on delete cascade)");
    own(UpdateCounter.ddl(H2, "u"));
    read("select n from u_log").cached().follows(() -> own(OTHER));
    read(ALL)
        .survives(() -> own(OTHER))
        .survives(() -> own("insert into child values (1)", "delete from child"))
        .survives(() -> own("insert into numbered (n) select x from system_range(1, 100)"))
        .survives(() -> own("update t set n = 0 where id = 9"))
        .survives(() -> own("begin", BUMP, "delete from t", "rollback"));
  }

  @On(H2)
  void writesThatPassNoJdbcCall() throws Exception {
    Read all = read(ALL);
    for (String write : List.of(BUMP, "truncate table t", "alter table t rename to gone")) {
      all.cached().follows(() -> behindJdbc(write));
    }
  }

  @On(H2)
  void aTruncationAmongUncommittedWrites() throws Exception {
    Read all = read(ALL).cached();
    behindJdbc("truncate table t");
    writer.setAutoCommit(false);
    own("insert into t values (1, 10)");
    assertThat(all.answer()).isEmpty();
  }

  @On(H2)
  void anotherProcessThroughAServerInThisJvm() throws Exception {
    assertThat(SysProperties.BIND_ADDRESS).isEqualTo("127.0.0.1");
    Server server = Server.createTcpServer("-tcpPort", "0", "-tcpDaemon").start();
    try {
      var remote = db.at("jdbc:h2:tcp://127.0.0.1:" + server.getPort() + "/mem:" + db.name());
      read(ALL)
          .cached()
          .follows(
              () ->
                  Outside.run(
                      () -> {
                        try (Connection connection = remote.open()) {
                          Sql.run(connection, BUMP);
                        }
                      }));
    } finally {
      server.stop();
    }
  }

  /** H2 reuses results itself, and some versions go on doing so after a racing commit. */
  @On(H2)
  void aRacingWriterInMemoryAndInAFile() throws Exception {
    race(reader, writer);
    var file =
        db.at("jdbc:h2:" + Files.createTempDirectory(Launch.AGENT_JAR.getParent(), "h2") + "/db");
    Connection inFile = file.connect();
    Sql.run(inFile, "create table u (n int) as select 1");
    race(inFile, file.connect());
  }

  private static void race(Connection reading, Connection writing) throws Exception {
    AtomicInteger acknowledged = new AtomicInteger(1);
    AtomicInteger reads = new AtomicInteger();
    AtomicBoolean over = new AtomicBoolean();
    Future<?> writes =
        Threads.start(
            () -> {
              while (!over.get() && acknowledged.get() < 2000) {
                Sql.update(writing, OTHER);
                acknowledged.incrementAndGet();
                for (int seen = reads.get(); reads.get() < seen + 3 && !over.get(); ) {
                  Thread.onSpinWait();
                }
              }
              return null;
            });
    try {
      while (!writes.isDone()) {
        int floor = acknowledged.get();
        assertThat(Integer.parseInt(Sql.value(reading, "select n from u")))
            .isGreaterThanOrEqualTo(floor);
        reads.incrementAndGet();
      }
    } finally {
      over.set(true);
    }
    writes.get();
  }

  @On(H2)
  void functionsAndTheirWrites() throws Exception {
    own(
        "create alias bump for '" + H2IT.class.getName() + ".bump'",
        "create alias liar deterministic for 'java.lang.System.nanoTime'",
        "create alias clock for 'java.lang.System.nanoTime'",
        "create view lying as select clock() as n from t");
    read("select liar() from t").bypasses("user_function");
    read("select n from lying").bypasses("user_function");
    read(ALL).cached().follows(() -> Sql.rows(reader, "select bump() from u"));
  }

  @On(H2)
  void tablesThatAreNotTheEnginesOwn() throws Exception {
    own(
        "create linked table linked ('', '%s', '%s', '%s', 'T')"
            .formatted("jdbc:h2:mem:" + db.name(), db.user(), db.password()),
        "create synonym far for linked",
        "create global temporary table scratch (n int)");
    // The second reason is that of the link's own query.
    read("select linked.n from linked, u").bypasses("untracked_table", "connection_state");
    read("select f.n from far f, u").bypasses("untracked_table", "connection_state");
    read("select count(*) from information_schema.sessions, u").bypasses("untracked_table");
    read("select scratch.n from scratch, u").bypasses("temporary_table");
    read(ALL).cached().follows(() -> own("delete from linked where id = 1"));
  }

  @On(H2)
  void aTemporaryTableThatAnotherConnectionLacks() throws Exception {
    String query = "select mine.n from mine, u";
    Sql.run(reader, "create local temporary table mine (n int)");
    for (int i = 0; i < 3; i++) {
      try (var statement = writer.createStatement()) {
        assertThatThrownBy(() -> statement.executeQuery(query));
      }
    }
    read(query).bypasses("temporary_table");
  }

  @On(H2)
  void synonymsConstantsDomainsAndModes() throws Exception {
    own(
        "create synonym same for t",
        "create constant one value 1",
        "create domain small as int",
        "create table typed (n small) as select 1");
    read("select n from same").cached().follows(() -> own(BUMP));
    read("select n from same").follows(() -> own("create or replace synonym same for u"));
    read("select n from typed").cached();
    read("select one from u")
        .cached()
        .follows(() -> own("drop constant one", "create constant one value 2"));
    read("select '' is null from u").cached().follows(() -> behindJdbc("set mode oracle"));
  }

  @On(H2)
  void aPreparedStatementKeepsItsSchema() throws Exception {
    own("create schema other", "create table other.t (id int, n int) as select 7, 7");
    PreparedStatement early = reader.prepareStatement(ALL);
    reader.setSchema("OTHER");
    for (int i = 0; i < 3; i++) {
      assertThat(Sql.rows(early.executeQuery())).containsExactly("1|10", "2|20");
      assertThat(read(ALL).cached().answer()).containsExactly("7|7");
    }
  }

  @On(H2)
  void aLargeObjectIsNotKept() throws Exception {
    own("create table texts (c clob) as select 'a'");
    read("select c from texts").bypasses("unsupported_result");
  }

  @On(H2)
  void anotherCopyOfTheDriverHasItsOwnResultsAndCanBeCollected() throws Exception {
    read(ALL).cached();
    WeakReference<?> loader = cacheThroughAnotherCopy();
    read(ALL).isCurrent();
    Await.until(
        "the class loader to be collected",
        () -> {
          System.gc();
          return loader.refersTo(null);
        });
  }

  private WeakReference<?> cacheThroughAnotherCopy() throws Exception {
    URL jar = JdbcConnection.class.getProtectionDomain().getCodeSource().getLocation();
    try (var loader = new URLClassLoader(new URL[] {jar}, ClassLoader.getPlatformClassLoader())) {
      Class<?> type = loader.loadClass("org.h2.Driver");
      Driver driver = (Driver) type.getConstructor().newInstance();
      // H2 leaves thread-locals behind.
      Threads.start(
              () -> {
                try (Connection other =
                    driver.connect(
                        "jdbc:h2:mem:" + db.name() + ";DB_CLOSE_ON_EXIT=FALSE", new Properties())) {
                  Sql.run(other, "create table t (id int, n int) as select 7, 7");
                  return assertThat(new Read(other, ALL).cached().answer()).containsExactly("7|7");
                }
              })
          .get();
      type.getMethod("unload").invoke(null);
      return new WeakReference<>(loader);
    }
  }

  @On(H2_SERVER)
  void aServerNeedsABound() throws Exception {
    read(ALL).bypasses("needs_staleness");
  }

  private void behindJdbc(String sql) throws SQLException {
    var session = (SessionLocal) writer.unwrap(JdbcConnection.class).getSession();
    session.prepareLocal(sql).executeUpdate(null);
  }
}
