package dev.firn.it.cache;

import static dev.firn.it.harness.Vendor.MARIADB;
import static dev.firn.it.harness.Vendor.MYSQL;
import static dev.firn.it.harness.Vendor.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Database;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.Task;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;

/** {@code DatabaseMetaData} and {@code SHOW}, compared with a connection that has opted out. */
class SchemaLookUpsIT extends CacheCase {
  private interface LookUp {
    ResultSet on(DatabaseMetaData database) throws SQLException;
  }

  private final LookUp tables = d -> d.getTables(db.name(), schema(), "%", null);
  private final LookUp columns = d -> d.getColumns(db.name(), schema(), "t", "%");
  private final LookUp keys = d -> d.getPrimaryKeys(db.name(), schema(), "t");
  private final LookUp privileges = d -> d.getTablePrivileges(db.name(), schema(), "t");
  private Connection uncached;

  @BeforeEach
  void optOut() throws Exception {
    useLogin(db);
  }

  @On({POSTGRES, MARIADB, MYSQL})
  void hitsAreTheDriversAnswers() throws Exception {
    own(
        "create table v (id int, t int default 4, foreign key (t) references t (id))",
        on(POSTGRES)
            ? "create function f(a int) returns int language sql as 'select a'"
            : "create procedure f(a int) select a");
    String catalog = db.name();
    Map<String, LookUp> lookUps = new LinkedHashMap<>();
    lookUps.put("tables", tables);
    lookUps.put("columns", d -> d.getColumns(catalog, schema(), "%", "%"));
    lookUps.put("primary keys", keys);
    if (!on(MYSQL)) {
      lookUps.put("privileges", privileges);
    }
    lookUps.put("catalogs", DatabaseMetaData::getCatalogs);
    lookUps.put("schemas", DatabaseMetaData::getSchemas);
    lookUps.put("imported keys", d -> d.getImportedKeys(catalog, schema(), "v"));
    lookUps.put("exported keys", d -> d.getExportedKeys(catalog, schema(), "t"));
    lookUps.put("functions", d -> d.getFunctions(catalog, schema(), "f"));
    lookUps.put("procedures", d -> d.getProcedures(catalog, schema(), "f"));
    lookUps.put("parameters", d -> d.getProcedureColumns(catalog, schema(), "f", "%"));
    lookUps.put("best row", d -> d.getBestRowIdentifier(catalog, schema(), "t", 0, true));
    Map<String, Object> sent = new LinkedHashMap<>();
    for (var lookUp : lookUps.entrySet()) {
      List<String> expected = transcript(uncached, lookUp.getValue());
      Task same =
          () ->
              assertThat(transcript(reader, lookUp.getValue()).equals(expected))
                  .as(lookUp.getKey())
                  .isTrue();
      same.run();
      Metrics counted = Metrics.during(same, Metrics.QUERIES);
      if (counted.executions("tier=metadata") < counted.executions()) {
        sent.put(lookUp.getKey(), counted.reasons());
      }
    }
    if (on(POSTGRES)) {
      assertThat(sent).isEmpty();
    } else {
      // Some drivers read keys from SHOW KEYS or SHOW CREATE TABLE, which hold counters.
      assertThat(sent).doesNotContainKeys("tables", "columns", "catalogs");
    }
  }

  @On({POSTGRES, MARIADB, MYSQL})
  void followEveryChangeOfTheSchemaAndTheGrants() throws Exception {
    Database guest = db.newUser();
    follows(tables, () -> db.outside("create view w as select id from t"));
    follows(columns, () -> db.outside("alter table t add column m int"));
    follows(columns, () -> own("alter table t alter column m set default 3"));
    follows(
        tables,
        () -> db.outside(on(POSTGRES) ? "comment on table t is 'x'" : "alter table t comment 'x'"));
    follows(
        keys,
        () ->
            db.outside(
                "alter table t drop " + (on(POSTGRES) ? "constraint t_pkey" : "primary key")));
    if (on(POSTGRES)) {
      follows(privileges, () -> db.outside("grant select on t to " + guest.user()));
    } else {
      db.outside("grant select on t to " + guest.user());
      useLogin(guest);
      follows(tables, () -> db.outside("grant select on u to " + guest.user()));
    }
  }

  @On(POSTGRES)
  void followChangesToTheServersOwnObjects() throws Exception {
    Database admin = db.asAdmin();
    LookUp function = d -> d.getFunctions(null, "pg_catalog", "pi");
    follows(function, () -> admin.outside("comment on function pi is null"));
    follows(function, () -> admin.outside("comment on function pi is 'round'"));
    follows(
        d -> d.getColumnPrivileges(null, "pg_catalog", "pg_am", "amname"),
        () -> admin.outside("grant update (amname) on pg_am to " + db.user()));
  }

  @On({POSTGRES, MYSQL})
  void outliveWritesToRows() throws Exception {
    cached(columns);
    own(BUMP);
    if (on(POSTGRES)) {
      db.outside(BUMP);
    }
    assertThat(Metrics.reasonOf(() -> rows(reader, columns))).isEqualTo(Read.HIT);
  }

  @On(POSTGRES)
  void showUncommittedDdlOnlyToItsOwnTransaction() throws Exception {
    List<String> before = cached(columns);
    reader.setAutoCommit(false);
    Sql.run(reader, "alter table t add column m int");
    assertThat(rows(reader, columns)).hasSize(3).isEqualTo(rows(reader, columns));
    assertThat(rows(writer, columns)).isEqualTo(before);
    reader.rollback();
    assertThat(rows(reader, columns)).isEqualTo(before);
  }

  /** Only a transaction that has not begun can still be given a level. */
  @On({POSTGRES, MARIADB, MYSQL})
  void beginATransactionJustWhereTheDatabaseWould() throws Exception {
    List<LookUp> lookUps =
        on(POSTGRES)
            ? List.of(columns)
            : List.of(columns, tables, show("tables"), show("columns from t"), show("databases"));
    for (LookUp lookUp : lookUps) {
      useLogin(db);
      cached(lookUp);
      assertThat(levelIsTakenAfter(reader, lookUp))
          .as("look-up " + lookUps.indexOf(lookUp))
          .isEqualTo(levelIsTakenAfter(uncached, lookUp));
    }
  }

  private static boolean levelIsTakenAfter(Connection connection, LookUp lookUp)
      throws SQLException {
    connection.setAutoCommit(false);
    rows(connection, lookUp);
    rows(connection, lookUp);
    try {
      Sql.run(connection, "set transaction isolation level serializable");
      return true;
    } catch (SQLException e) {
      return false;
    } finally {
      connection.rollback();
    }
  }

  @On(POSTGRES)
  void followTemporaryTables() throws Exception {
    LookUp temporary = d -> d.getTables(null, null, "scratch", null);
    follows(temporary, () -> Sql.run(reader, "create temporary table scratch (n int)"));
    List<String> withOwnSchema = cached(DatabaseMetaData::getSchemas);
    assertThat(rows(writer, DatabaseMetaData::getSchemas))
        .isEqualTo(rows(uncached, DatabaseMetaData::getSchemas))
        .isNotEqualTo(withOwnSchema);
    follows(temporary, () -> Sql.run(reader, "discard temp"));
  }

  @On({POSTGRES, MARIADB, MYSQL})
  void leaveFiguresToTheDatabase() throws Exception {
    LookUp indexes = d -> d.getIndexInfo(db.name(), schema(), "t", false, false);
    Metrics counted =
        Metrics.during(
            () -> {
              for (int i = 0; i < 3; i++) {
                assertThat(rows(reader, indexes)).isNotEmpty();
              }
            });
    assertThat(counted.hits()).isZero();
    if (on(POSTGRES)) {
      read("select relname from pg_catalog.pg_class c").bypasses("untracked_table");
      read("show work_mem").bypasses("not_a_query");
      return;
    }
    read("select table_name from information_schema.tables").bypasses("untracked_table");
    for (String what :
        List.of("create table t", "grants", "index from t", "table status", "status")) {
      read("show " + what).bypasses("not_a_query");
    }
    read("show columns from t where Field = @name").bypasses("volatile");
  }

  @On({MARIADB, MYSQL})
  void showStatementsAreCachedUntilTheSchemaChanges() throws Exception {
    own("create view w as select id from t");
    for (String what :
        List.of("tables", "full tables like 't'", "full columns from t", "databases", "triggers")) {
      cached(show(what));
      assertThat(transcript(reader, show(what)))
          .as(what)
          .isEqualTo(transcript(uncached, show(what)));
      assertThat(leftBy(reader, what)).as(what).isEqualTo(leftBy(uncached, what));
    }
    read("show tables like ?", "t").cached();
    assertThat(read("show tables like ?", "u").answer()).containsExactly("u");
    follows(show("tables"), () -> db.outside("create table v (n int)"));
    follows(show("columns from w"), () -> own("alter view w as select n from t"));
    List<String> real = cached(show("columns from t"));
    Sql.run(reader, "create temporary table t (other int)");
    assertThat(rows(reader, show("columns from t"))).hasSize(1);
    assertThat(rows(writer, show("columns from t"))).isEqualTo(real);
  }

  private static String leftBy(Connection connection, String what) throws SQLException {
    Sql.rows(connection, "select 1 union select 2 union select 3 union select 4 union select 5");
    rows(connection, show(what));
    return Sql.value(connection, "select found_rows(), row_count()");
  }

  private static LookUp show(String what) {
    return d -> d.getConnection().createStatement().executeQuery("show " + what);
  }

  private void useLogin(Database login) throws SQLException {
    reader = connect(login);
    uncached = connect(login);
    Sql.run(uncached, "alter session set use_cached_result = false");
  }

  private String schema() {
    return on(POSTGRES) ? "public" : null;
  }

  private void follows(LookUp lookUp, Task change) throws Exception {
    List<String> before = cached(lookUp);
    change.run();
    assertThat(rows(reader, lookUp)).isEqualTo(rows(uncached, lookUp)).isNotEqualTo(before);
  }

  private List<String> cached(LookUp lookUp) throws Exception {
    Metrics.untilHit(() -> rows(reader, lookUp));
    return rows(reader, lookUp);
  }

  private static List<String> rows(Connection connection, LookUp lookUp) throws SQLException {
    return Sql.rows(lookUp.on(connection.getMetaData()));
  }

  private static List<String> transcript(Connection connection, LookUp lookUp) throws SQLException {
    Transcript transcript = new Transcript();
    ResultSet result = lookUp.on(connection.getMetaData());
    Statement statement = result.getStatement();
    transcript.noteMetadata(result);
    transcript.note("type", result::getType);
    while (result.next()) {
      for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
        String label = result.getMetaData().getColumnLabel(i);
        transcript.note(label, () -> result.getObject(label));
      }
    }
    result.close();
    transcript.note("statement closed", () -> statement == null ? null : statement.isClosed());
    transcript.spoilValues();
    return transcript.lines();
  }
}
