package dev.firn.benchmark.report;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A Markdown table, padded so that it also reads well in a terminal. */
public final class Table {
  private final String title;
  private final List<List<String>> lines = new ArrayList<>();

  public Table(String title, String... headings) {
    this.title = title;
    lines.add(List.of(headings));
  }

  /** Adds a row. Numbers are rounded by {@link Figures#number}. */
  public void row(Object... cells) {
    lines.add(Stream.of(cells).map(Table::text).toList());
  }

  /** Prints the table, unless it has no rows. */
  public void print() {
    if (lines.size() > 1) {
      System.out.printf("%n### %s%n%n", title);
      print(lines.get(0));
      print(columns().mapToObj(column -> "-".repeat(width(column))).toList());
      lines.stream().skip(1).forEach(this::print);
    }
  }

  private void print(List<String> cells) {
    System.out.println(
        columns()
            .mapToObj(i -> cells.get(i) + " ".repeat(width(i) - cells.get(i).length()))
            .collect(joining(" | ", "| ", " |")));
  }

  private IntStream columns() {
    return IntStream.range(0, lines.get(0).size());
  }

  private int width(int column) {
    return lines.stream().mapToInt(cells -> cells.get(column).length()).reduce(3, Math::max);
  }

  private static String text(Object cell) {
    return cell instanceof Number number ? Figures.number(number.doubleValue()) : cell.toString();
  }
}
