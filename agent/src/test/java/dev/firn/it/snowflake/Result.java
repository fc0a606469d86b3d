package dev.firn.it.snowflake;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The part of a response that describes and holds a statement's result. */
record Result(Map<String, Object> data) {
  private static final int SELECT = 0x1000;
  private static final int UPDATE = 0x3200;
  private static final int COMMAND = 0x4000;

  static final Result DONE = of("status", row("Done.")).with("statementTypeId", COMMAND);
  static final Result ONE_UPDATED = of("updated:fixed", row("1")).with("statementTypeId", UPDATE);

  /**
   * @param columns apart by spaces, each as {@code name}, {@code name:type} or {@code
   *     name:type:scale}
   */
  static Result of(String columns, String[]... rows) {
    return new Result(Map.of())
        .with("statementTypeId", SELECT)
        .with("queryResultFormat", "json")
        .with("rowtype", Stream.of(columns.split(" ")).map(Result::column).toList())
        .with("rowset", Stream.of(rows).map(Arrays::asList).toList());
  }

  static String[] row(String... cells) {
    return cells;
  }

  Result with(String key, Object value) {
    Map<String, Object> more = new HashMap<>(data);
    more.put(key, value);
    return new Result(more);
  }

  Result named(String label) {
    return with("rowtype", List.of(columnOf(label, "text", 0)));
  }

  private static Map<String, Object> column(String description) {
    String[] parts = description.split(":", -1);
    return columnOf(
        parts[0],
        parts.length > 1 ? parts[1] : "text",
        parts.length > 2 ? Integer.parseInt(parts[2]) : 0);
  }

  private static Map<String, Object> columnOf(String name, String type, int scale) {
    return Map.of(
        "name",
        name,
        "type",
        type,
        "scale",
        scale,
        "precision",
        38,
        "length",
        100,
        "nullable",
        true,
        "database",
        "SHOP",
        "schema",
        "PUBLIC",
        "table",
        "T");
  }
}
