package dev.firn.tier.warehouse.sql;

import static dev.firn.tier.warehouse.sql.Obstacle.VALUE;
import static java.util.stream.Collectors.toUnmodifiableSet;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/** One execution of a query, in the engine's SQL. */
public final class Translation {
  private final List<Scan> scans;
  private final List<Integer> types;
  private final Set<Integer> unsorted;
  private final Renderer renderer;
  private final String template;

  Translation(Inputs inputs, Select select, Select.Ending ending) {
    Block block = Block.outermost(select, ending.orderBy(), inputs);
    List<Value> outputs = block.outputs().stream().map(Block.Output::value).toList();
    Projection projection = new Projection(inputs.alias());
    List<String> order = new ArrayList<>();
    List<Value> keys = new ArrayList<>();
    for (Select.Sort sort : ending.orderBy()) {
      Value key = block.sortKey(sort.expr());
      Comparisons.requireOrder(List.of(key), inputs.settings);
      keys.add(key);
      order.add(
          projection.add(key.sql)
              + (sort.descending() ? " DESC" : " ASC")
              + (sort.nullsFirst() ? " NULLS FIRST" : " NULLS LAST"));
    }
    // The server describes a statement before it plans it, and a result afterwards.
    VALUE.unless(
        !inputs.mayBeSimplified
            || outputs.stream().noneMatch(value -> value.modifier() == Value.Modifier.CHOSEN));
    Window window = Window.of(ending, inputs);
    String hazard = block.hazard();
    if (hazard != null && window.isLimited()) {
      order.add(0, projection.add(hazard) + " DESC");
    }
    renderer = new Renderer(outputs, keys, hazard, window, projection, inputs.settings);
    template =
        "SELECT %s FROM (%s) AS %s%s"
            .formatted(
                String.join(", ", renderer.columns()),
                block.sql(projection.columns()),
                projection.alias(),
                order.isEmpty() ? "" : " ORDER BY " + String.join(", ", order));
    unsorted =
        IntStream.range(0, outputs.size())
            .filter(i -> Renderer.differsInTies(outputs.get(i), keys))
            .boxed()
            .collect(toUnmodifiableSet());
    scans = List.copyOf(inputs.scans);
    types = outputs.stream().map(value -> value.type.oid).toList();
  }

  /** {@code EXISTS (SELECT * ...)} adds no columns to them, although it needs the right to all. */
  public List<Scan> scans() {
    return scans;
  }

  /** The OIDs of the result's columns. */
  public List<Integer> types() {
    return types;
  }

  /** The columns, counted from 0, that may differ among rows that sort alike. */
  public Set<Integer> unsorted() {
    return unsorted;
  }

  /**
   * The statement to run, with its values written in. Every column read must have its bounds.
   *
   * @param relation gives a table's name or a query in brackets, with the columns of that scan
   * @param maxBytes as for {@link #render}; the engine holds a result outside its memory limit
   */
  public String sql(Function<Scan, String> relation, long maxBytes) {
    if (scans.stream().flatMap(scan -> scan.columns().stream()).anyMatch(c -> c.bounds() == null)) {
      throw new IllegalStateException("a column has not been measured");
    }
    List<String> relations = scans.stream().map(relation).toList();
    String[] parts = template.split(FromClause.MARK, -1);
    for (int i = 1; i < parts.length; i += 2) {
      parts[i] = relations.get(Integer.parseInt(parts[i]));
    }
    return String.join("", parts) + " LIMIT " + renderer.rowsToFetch(maxBytes);
  }

  /** The engine's rows in PostgreSQL's text format. It may still throw a {@link Refusal}. */
  public Cells render(ResultSet rows, long maxBytes) throws SQLException {
    return renderer.render(rows, maxBytes);
  }
}
