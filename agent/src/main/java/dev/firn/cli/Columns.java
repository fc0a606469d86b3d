package dev.firn.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;

/** A table of figures with SQL at the end. In a narrow window, the last figures give way to it. */
final class Columns<T> {
  private static final int ROOM_FOR_SQL = 36;
  private static final String GAP = "  ";

  /** Left out when room is short, since the tables tell more. */
  private static final Pattern SELECT_LIST =
      Pattern.compile("(?i)^(select) (?!.{0,11} from ).*?(?= from )");

  private record Column<T>(String title, int width, Function<T, String> cell) {}

  private final List<Column<T>> columns = new ArrayList<>();
  private final Sheet sheet;
  private final Function<T, String> sql;
  private int used;

  Columns(Sheet sheet, Function<T, String> sql) {
    this.sheet = sheet;
    this.sql = sql;
  }

  Columns<T> add(String title, int width, Function<T, String> cell) {
    used += width + GAP.length();
    if (columns.isEmpty() || used + ROOM_FOR_SQL <= sheet.width()) {
      columns.add(new Column<>(title, width, cell));
    }
    return this;
  }

  void heading(String sqlTitle) {
    sheet.heading(figures(Column::title) + sqlTitle);
  }

  void row(T row) {
    String figures = figures(column -> column.cell().apply(row));
    String text = sql.apply(row);
    boolean fits = figures.length() + text.length() <= sheet.width();
    sheet.line(figures + (fits ? text : SELECT_LIST.matcher(text).replaceFirst("$1 ...")));
  }

  /** Adds a remark under the last row. */
  void remark(String text) {
    sheet.paragraph(" ".repeat(columns.get(0).width()) + GAP, text);
  }

  private String figures(Function<Column<T>, String> text) {
    StringBuilder line = new StringBuilder();
    for (Column<T> column : columns) {
      String cell = text.apply(column);
      line.append(" ".repeat(Math.max(column.width() - cell.length(), 0))).append(cell).append(GAP);
    }
    return line.toString();
  }
}
