package dev.firn.benchmark.tpch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.firn.it.harness.Database;
import dev.firn.it.harness.Postgres;
import dev.firn.it.harness.Sql;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.postgresql.PGConnection;
import org.postgresql.copy.PGCopyOutputStream;

/** TPC-H's tables with their keys indexed, on a server whose files are kept for the next run. */
public final class TpchData {
  private static final Path DIRECTORY =
      Path.of(System.getProperty("java.io.tmpdir"), "firn-tpch-1");

  private static final String KEYS =
      """
      alter table region add primary key (r_regionkey);
      alter table nation add primary key (n_nationkey);
      alter table part add primary key (p_partkey);
      alter table supplier add primary key (s_suppkey);
      alter table partsupp add primary key (ps_partkey, ps_suppkey);
      alter table customer add primary key (c_custkey);
      alter table orders add primary key (o_orderkey);
      alter table lineitem add primary key (l_orderkey, l_linenumber);
      create index on nation (n_regionkey);
      create index on supplier (s_nationkey);
      create index on partsupp (ps_suppkey);
      create index on customer (c_nationkey);
      create index on orders (o_custkey);
      create index on lineitem (l_partkey, l_suppkey);
      create index on lineitem (l_suppkey)""";

  private TpchData() {}

  /** All of scale 1 fits in its buffers. */
  public static Postgres startServer() throws Exception {
    Files.createDirectories(
        DIRECTORY,
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    return Postgres.startIn(
        DIRECTORY,
        "shared_buffers=2GB",
        "work_mem=64MB",
        "maintenance_work_mem=512MB",
        "wal_level=minimal",
        "max_wal_senders=0",
        "max_replication_slots=0");
  }

  /** Loads the scale's schema in one transaction, unless an earlier run has. */
  public static Database at(double scale, Postgres server) throws Exception {
    String schema = "scale_" + String.valueOf(scale).replace('.', '_');
    Database db = server.admin().withOption("currentSchema=" + schema);
    try (Connection connection = db.open()) {
      if (Sql.rows(connection, "select 1 from pg_namespace where nspname = ?", schema).isEmpty()) {
        System.err.println("Loading TPC-H at scale " + scale + " into " + DIRECTORY);
        connection.setAutoCommit(false);
        Sql.run(connection, "create schema " + schema);
        for (TpchTable<?> table : TpchTable.getTables()) {
          load(table, scale, connection);
        }
        Sql.run(connection, KEYS, "analyze " + String.join(", ", columns().keySet()));
        connection.setAutoCommit(true);
        Sql.run(connection, "checkpoint");
      }
      // A scan would not bring a large table into the buffers.
      Sql.run(connection, "create extension if not exists pg_prewarm schema public");
      Sql.rows(
          connection,
          "select public.pg_prewarm(oid) from pg_class where relnamespace = ?::regnamespace",
          schema);
    }
    return db;
  }

  /** The names of the columns, by table. */
  public static Map<String, List<String>> columns() {
    Map<String, List<String>> columns = new LinkedHashMap<>();
    for (TpchTable<?> table : TpchTable.getTables()) {
      columns.put(
          table.getTableName(),
          table.getColumns().stream().map(TpchColumn::getColumnName).toList());
    }
    return columns;
  }

  private static void load(TpchTable<?> table, double scale, Connection connection)
      throws SQLException, IOException {
    String columns =
        table.getColumns().stream()
            .map(column -> column.getColumnName() + " " + typeOf(column) + " not null")
            .collect(joining(", "));
    Sql.run(connection, "create table " + table.getTableName() + " (" + columns + ")");
    String copy = "copy " + table.getTableName() + " from stdin (delimiter '|', freeze)";
    try (Writer out =
        new BufferedWriter(
            new OutputStreamWriter(
                new PGCopyOutputStream(connection.unwrap(PGConnection.class), copy), UTF_8))) {
      for (TpchEntity row : table.createGenerator(scale, 1, 1)) {
        String line = row.toLine();
        out.write(line, 0, line.length() - "|".length());
        out.write('\n');
      }
    }
  }

  private static String typeOf(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case INTEGER, IDENTIFIER -> "integer";
      case DATE -> "date";
      case DOUBLE -> "numeric(15,2)";
      case VARCHAR -> "varchar(" + column.getType().getPrecision().orElseThrow() + ")";
    };
  }
}
