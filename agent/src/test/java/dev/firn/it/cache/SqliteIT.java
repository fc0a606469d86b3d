package dev.firn.it.cache;

import static dev.firn.it.harness.Vendor.SQLITE;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.it.harness.Database;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.sqlite.Collation;
import org.sqlite.Function;
import org.sqlite.SQLiteConnection;

/** What is particular to SQLite. */
class SqliteIT extends ReplayCase {
  @On(SQLITE)
  void anOpenResultKeepsItsSnapshotToItself() throws Exception {
    own("insert into u values (2, null), (3, null)");
    Read elsewhere = new Read(connect(db), ALL).cached();
    String hit = "select null from u";
    for (String query : List.of(hit, "select null as miss from u", Read.NO_CACHE + hit)) {
      List<String> before = read(ALL).cached().answer();
      read(hit).cached();
      try (ResultSet open = reader.prepareStatement(query).executeQuery()) {
        open.next();
        db.outside(BUMP);
        for (int i = 0; i < 3; i++) {
          assertThat(read(ALL).answer()).as(query).isEqualTo(before);
          assertThat(elsewhere.isCurrent().answer()).isNotEqualTo(before);
        }
      }
    }
    read(ALL).isCurrent().cached();
  }

  @On(SQLITE)
  void aWriteThatCommitsAsItsResultCloses() throws Exception {
    Read all = read(ALL).cached();
    try (ResultSet open = writer.createStatement().executeQuery(BUMP + " returning n")) {
      open.next();
      assertThat(Sql.rows(writer, ALL)).containsExactly("1|11", "2|21");
      assertThat(all.repeated().answer()).containsExactly("1|10", "2|20");
    }
    assertThat(all.answer()).containsExactly("1|11", "2|21");
  }

  @On(SQLITE)
  void firnsOwnStatementsLeaveNoTrace() throws Exception {
    Sql.run(reader, "insert into u values (5, 5), (6, 6)");
    read(ALL).cached();
    assertThat(Sql.rows(reader, "select changes(), last_insert_rowid()")).containsExactly("2|3");
    Sql.run(reader, "vacuum", "pragma wal_checkpoint(truncate)");
  }

  @On(SQLITE)
  void foreignKeysStayDeferredForTheNextTransaction() throws Exception {
    Sql.run(reader, "pragma foreign_keys = on", "create table child (id int references t)");
    reader.createStatement().executeUpdate("pragma defer_foreign_keys = on");
    reader.setAutoCommit(false);
    Sql.run(reader, "insert into child values (3)", "insert into t values (3, 30)");
    reader.setAutoCommit(true);
    assertThat(read(ALL).cached().answer()).hasSize(3);
  }

  @On(SQLITE)
  void anErrorComesAtItsOwnRow() throws Exception {
    own("insert into t values (3, -9223372036854775808)");
    behavesLikeTheDriver(
        "select abs(n) from t",
        (sql, transcript) -> {
          try (ResultSet result = reader.prepareStatement(sql).executeQuery()) {
            for (int row = 0; row < 5; row++) {
              transcript.note("next", result::next);
              transcript.note("value", () -> result.getString(1));
            }
          }
        });
  }

  @On(SQLITE)
  void anEndlessResultGoesOnLive() throws Exception {
    String endless =
        "with recursive c(i) as (select n from u union all select i + 1 from c) select i from c";
    try (PreparedStatement statement = reader.prepareStatement(endless)) {
      for (int run = 0; run < 3; run++) {
        try (ResultSet result = statement.executeQuery()) {
          long expected = 1;
          while (expected < 200_000 && result.next() && result.getLong(1) == expected) {
            expected++;
          }
          assertThat(expected).isEqualTo(200_000);
        }
      }
    }
    assertThat(Metrics.reasonOf(() -> reader.prepareStatement(endless).executeQuery().close()))
        .isIn("too_large", "streamed");
  }

  @On(SQLITE)
  void eachGetterAloneOnEachStorageClass() throws Exception {
    own(
        "create table mixed (v)",
        "insert into mixed values (x'3132'), (x'ff'), (cast(x'61ff00' as text)), ('1e3'), (1e100),"
            + " (-0.0), (9007199254740993), (4294967297), (' 12abc'), (''), (x''), (null)");
    for (String getter : List.of("Object", "String", "Bytes", "Int", "Double", "BigDecimal")) {
      hitsLikeTheDriver(
          "select v from mixed",
          (sql, transcript) -> {
            ResultSet result = reader.createStatement().executeQuery(sql);
            while (result.next()) {
              transcript.note(
                  getter,
                  () -> ResultSet.class.getMethod("get" + getter, int.class).invoke(result, 1));
              transcript.note("then", () -> result.getObject(1));
              transcript.noteMetadata(result);
            }
          });
    }
  }

  @On(SQLITE)
  void everyJournalModeAndPath() throws Exception {
    for (String mode : List.of("delete", "truncate", "persist", "memory", "off", "wal")) {
      Path file = Path.of(file() + mode);
      Database direct = at(file + "?journal_mode=" + mode + "&synchronous=off");
      Sql.run(direct.connect(), "create table t as select 1 as id, 1 as n");
      Path link = Files.createSymbolicLink(Path.of(file + "-link"), file);
      for (Database route : List.of(direct, at(link), at("file:" + file + "?cache=shared"))) {
        Connection connection = route.connect();
        Read all = new Read(connection, ALL);
        all.cached().follows(() -> direct.outside(BUMP));
        all.cached().follows(() -> Sql.run(connection, BUMP));
      }
    }
  }

  @On(SQLITE)
  void aFileThatIsReplacedUnderAConnection() throws Exception {
    Path live = Path.of(file() + "live");
    Path next = Path.of(file() + "next");
    Sql.run(at(live).connect(), "create table t as select 1 as id, 1 as n");
    Sql.run(at(next).connect(), "create table t as select 1 as id, 2 as n");
    Read before = new Read(at(live).connect(), ALL);
    Files.move(next, live, REPLACE_EXISTING);
    Read after = new Read(at(live).connect(), ALL);
    for (int i = 0; i < 2; i++) {
      assertThat(before.cached().answer()).containsExactly("1|1");
      assertThat(after.cached().answer()).containsExactly("1|2");
    }
  }

  @On(SQLITE)
  void databasesInMemory() throws Exception {
    SQLiteConnection one = (SQLiteConnection) at(":memory:").connect();
    SQLiteConnection two = (SQLiteConnection) at(":memory:").connect();
    Sql.run(one, "create table t as select 1 as id, 1 as n");
    Sql.run(two, "create table t as select 1 as id, 2 as n");
    Read first = new Read(one, ALL).cached();
    assertThat(new Read(two, ALL).cached().answer()).containsExactly("1|2");
    byte[] original = one.serialize("main");
    first.follows(() -> one.deserialize("main", two.serialize("main")));
    first.cached().follows(() -> one.deserialize("main", original));
    Sql.run(two, "backup to " + file() + "backup");
    first.cached().follows(() -> Sql.run(one, "restore from " + file() + "backup"));
  }

  @On(SQLITE)
  void tablesThatTheVersionDoesNotCover() throws Exception {
    own("create virtual table words using fts5(w)", "create view dice as select random() as r");
    read("select w from words, u").bypasses("untracked_table");
    read("select count(*) from pragma_database_list, u").bypasses("untracked_table");
    read("select r from u, 'dice'").bypasses("untracked_table");
    read("select r from u join ('dice')").bypasses("untracked_table");
    read("select [r] from u, [DICE]").bypasses("volatile");
    read("select 'a', coalesce(n, 'b') from u where n not in ('c', 'd')").cached();
    Sql.run(reader, "attach ':memory:' as other");
    read(ALL).bypasses("untracked_table");
  }

  @On(SQLITE)
  void functionsAndCollationsOfTheApplication() throws Exception {
    Read shouted = read("select upper(n) from u").cached();
    Function.create(
        reader,
        "upper",
        new Function() {
          @Override
          protected void xFunc() throws SQLException {
            result(System.nanoTime());
          }
        });
    shouted.bypasses("user_function");
    read(ALL).cached();
    Collation.create(
        reader,
        "backwards",
        new Collation() {
          @Override
          protected int xCompare(String one, String other) {
            return other.compareTo(one);
          }
        });
    read(ALL).bypasses("user_function");
  }

  @On(SQLITE)
  void pragmasThatChangeAnswers() throws Exception {
    read("select id from t")
        .cached()
        .follows(() -> Sql.run(reader, "pragma reverse_unordered_selects = on"));
    read("select 'a' like 'A' from u")
        .cached()
        .follows(() -> Sql.run(reader, "pragma case_sensitive_like = on"));
  }

  @On(SQLITE)
  void aLockedDatabaseFailsAsItWouldAndIsNoFault() throws Exception {
    Database plain = at(file() + "plain?busy_timeout=10");
    Connection holder = plain.connect();
    Connection waiter = plain.connect();
    Sql.run(holder, "create table t as select 1 as id, 1 as n");
    new Read(waiter, ALL).cached();
    Sql.run(holder, "begin exclusive");
    assertThatThrownBy(() -> Sql.rows(waiter, ALL)).hasMessageContaining("SQLITE_BUSY");
  }

  private String file() {
    return db.url().replaceAll("^jdbc:sqlite:|\\?.*", "");
  }

  private Database at(Object place) {
    return db.at("jdbc:sqlite:" + place);
  }
}
