package dev.firn.tier.warehouse;

import dev.firn.tier.warehouse.sql.Collation;
import dev.firn.tier.warehouse.sql.Column;
import dev.firn.vendor.Resources;
import dev.firn.vendor.postgres.Inquiry;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * A table, as one user finds it in the catalog.
 *
 * @param name as the ledger knows it
 * @param sqlName qualified and quoted
 * @param family the ledger's names for it, its partitions and its heirs
 * @param rows an estimate
 * @param readable the columns that this user may select
 */
record Relation(
    String name,
    String sqlName,
    List<String> family,
    long rows,
    long bytes,
    List<Column> columns,
    Set<Column> readable) {

  private static final String QUERY =
      Resources.text(Relation.class, "relations.sql").formatted(Collation.sql("attcollation"));

  // Roughly what COPY takes of a server's time.
  private static final long NANOS_PER_ROW = 150;
  private static final long NANOS_PER_VALUE = 60;
  private static final long BYTES_PER_NANO = 2;

  /** Leaves out the names that are not those of tables or materialised views. */
  static Map<String, Relation> resolve(Inquiry inquiry, Set<String> names) throws SQLException {
    Map<String, Relation> relations = new HashMap<>();
    for (String[] row : inquiry.ask(QUERY, names)) {
      switch (row[0]) {
        case "table" -> relations.put(row[1], empty(row));
        case "member" -> of(relations, row).family.add(row[2]);
        default -> of(relations, row).addColumn(row);
      }
    }
    return relations;
  }

  long copyNanos(int columnCount) {
    return rows * (NANOS_PER_ROW + NANOS_PER_VALUE * columnCount) + bytes / BYTES_PER_NANO;
  }

  private static Relation empty(String[] row) {
    long rows = Long.parseLong(row[4]);
    long bytes = Long.parseLong(row[5]);
    return new Relation(
        row[2], row[3], new ArrayList<>(), rows, bytes, new ArrayList<>(), new HashSet<>());
  }

  private static Relation of(Map<String, Relation> relations, String[] row) {
    return Objects.requireNonNull(relations.get(row[1]));
  }

  private void addColumn(String[] row) {
    Collation collation = row[3] == null ? null : Collation.parse(row[3]);
    int type = (int) Long.parseLong(row[4]);
    Column column =
        new Column(row[2], type, Integer.parseInt(row[5]), collation, "c" + row[6], null);
    columns.add(column);
    if (row[7].equals("t")) {
      readable.add(column);
    }
  }
}
