package dev.firn.jdbc;

import dev.firn.model.Query;
import dev.firn.sql.Dialect;
import dev.firn.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The statements added to a batch, kept as one example of each shape. */
final class Batch {
  private static final int MAX_SHAPES = 64;

  private final List<Sql> shapes = new ArrayList<>(1);
  private int size;
  private boolean hasText;

  /** A prepared statement's own text is in its batch, whether or not Firn saw it added. */
  static Batch of(Sql prepared) {
    Batch batch = new Batch();
    batch.shapes.add(prepared);
    return batch;
  }

  void addParameters() {
    size++;
  }

  void addText(Sql sql) {
    size++;
    hasText = true;
    Sql example = shapes.size() < MAX_SHAPES ? sql : Sql.unknown(sql.dialect());
    if (shapes.stream().noneMatch(known -> known.shape() == example.shape())) {
      shapes.add(example);
    }
  }

  int size() {
    return size;
  }

  List<Sql> shapes() {
    return shapes;
  }

  Sql first(Dialect dialect) {
    return shapes.isEmpty() ? dialect.read("") : shapes.get(0);
  }

  boolean isMixed() {
    for (int i = 1; i < shapes.size(); i++) {
      Query first = shapes.get(0).shape().query();
      Query other = shapes.get(i).shape().query();
      if (!Objects.equals(first.operation(), other.operation())
          || !Objects.equals(first.target(), other.target())) {
        return true;
      }
    }
    return false;
  }

  /** Whether the driver ran nothing but these shapes. */
  boolean isWhole(int statementsRun, boolean failed) {
    return (!hasText && !shapes.isEmpty()) || (!failed && statementsRun == size);
  }
}
