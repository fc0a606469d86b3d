package dev.firn.cli;

import static dev.firn.cli.Units.bytes;
import static dev.firn.cli.Units.count;
import static dev.firn.cli.Units.share;
import static dev.firn.cli.Units.time;

import dev.firn.history.report.Acceleration;
import dev.firn.history.report.Acceleration.Item;
import dev.firn.model.WarehouseStats.TableCopy;
import java.util.List;

/** The part of {@code advise} that is about the warehouse tier. */
final class AccelerationView {
  private AccelerationView() {}

  static void write(Acceleration advice, Sheet sheet) {
    if (advice.eligible().isEmpty() && advice.ineligible().isEmpty() && advice.copies().isEmpty()) {
      return;
    }
    sheet.heading("Slow queries and the warehouse tier");
    sheet.paragraph("Basis:  ", advice.caveat());
    Columns<Item> faster = itemColumns(sheet).add("LOCALLY", 8, AccelerationView::locally);
    list("FASTER IN THE WAREHOUSE", advice.eligible(), faster);
    list("NOT FOR THE WAREHOUSE", advice.ineligible(), itemColumns(sheet));
    Columns<TableCopy> copies =
        new Columns<TableCopy>(sheet, TableCopy::table)
            .add("DONE", 8, copy -> share(copy.progress()))
            .add("ROWS", 11, copy -> count(copy.rows()))
            .add("DISK", 8, copy -> bytes(copy.bytes()));
    if (!advice.copies().isEmpty()) {
      copies.heading("COPIED TABLE");
    }
    for (TableCopy copy : advice.copies()) {
      String searchable = "; searchable: " + String.join(", ", copy.searchable());
      copies.row(copy);
      copies.remark(
          String.join(", ", copy.columns()) + (copy.searchable().isEmpty() ? "" : searchable));
    }
  }

  private static Columns<Item> itemColumns(Sheet sheet) {
    return new Columns<Item>(sheet, item -> item.query().text())
        .add("DATABASE", 8, item -> time(item.inDatabase()))
        .add("COUNT", 9, item -> count(item.executions()));
  }

  private static String locally(Item item) {
    return (item.measured() ? "" : "~") + time(item.inWarehouse());
  }

  private static void list(String title, List<Item> items, Columns<Item> table) {
    if (!items.isEmpty()) {
      table.heading(title);
    }
    for (Item item : items) {
      table.row(item);
      table.remark((item.obstacle() == null ? "" : item.obstacle() + ": ") + item.why());
    }
  }
}
