package dev.firn.cli;

import static dev.firn.cli.Units.bytes;
import static dev.firn.cli.Units.count;
import static dev.firn.cli.Units.share;
import static dev.firn.cli.Units.statements;
import static dev.firn.cli.Units.time;

import dev.firn.history.report.Advice;
import dev.firn.history.report.Advice.Item;
import dev.firn.history.report.Verdict;
import dev.firn.model.SuspendAdvice;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** The output of {@code advise} and {@code explain}. */
final class AdviceView {
  private AdviceView() {}

  static void write(Advice advice, Sheet sheet) {
    if (advice.executions() == 0) {
      sheet.paragraph("", "No statement has run since the cache's settings last changed.");
      return;
    }
    sheet.heading(
        switch (advice.basis()) {
          case UPPER_BOUND -> "What caching would gain, at most";
          case DRY_RUN -> "What caching would gain";
          case MEASURED -> "What caching gains";
        });
    sheet.paragraph(
        "Hits:   ", share(advice.hitRatio()) + " of " + statements(advice.executions()));
    sheet.paragraph(
        "Saved:  ", time(advice.saved()) + ", against " + time(advice.time()) + " spent");
    sheet.paragraph("Memory: ", bytes(advice.bytes()));
    sheet.paragraph("Basis:  ", advice.caveat());
    List<SuspendAdvice> autoSuspend = Objects.requireNonNullElse(advice.autoSuspend(), List.of());
    for (SuspendAdvice warehouse : autoSuspend) {
      sheet.paragraph("Snowflake: ", warehouse.warehouse() + ": " + warehouse.text());
    }
    list(
        "WORTH CACHING",
        advice.worthCaching(),
        new Columns<Item>(sheet, item -> item.query().text())
            .add("SAVED", 7, item -> time(item.saved()))
            .add("HITS", 4, item -> share(item.hitRatio()))
            .add("MEMORY", 8, item -> bytes(item.bytes()))
            .add("COUNT", 9, item -> count(item.executions())));
    list(
        "NOT WORTH CACHING",
        advice.others(),
        new Columns<Item>(sheet, item -> item.query().text())
            .add("TIME", 7, item -> time(item.time()))
            .add("COUNT", 9, item -> count(item.executions())));
    // An older agent sends none.
    Optional.ofNullable(advice.acceleration()).ifPresent(it -> AccelerationView.write(it, sheet));
  }

  static void writeVerdict(Verdict verdict, Sheet sheet) {
    if (verdict.reason() != null) {
      sheet.heading("Not cacheable: " + verdict.reason().label());
    } else {
      sheet.heading(verdict.basis() == Verdict.Basis.TEXT ? "Cacheable, by its text" : "Cacheable");
    }
    sheet.paragraph("Why:    ", verdict.why());
    sheet.paragraph("Query:  ", verdict.query().text());
    sheet.paragraph("Id:     ", verdict.query().id());
    sheet.paragraph("Tables: ", String.join(", ", verdict.tables()));
    Item seen = verdict.seen();
    sheet.paragraph(
        "Seen:   ",
        seen == null
            ? "It has not run in this JVM."
            : "%s so far, in %s; %s did or might hit. %s"
                .formatted(
                    count(seen.executions()),
                    time(seen.time()),
                    share(seen.hitRatio()),
                    seen.why()));
  }

  private static void list(String title, List<Item> items, Columns<Item> table) {
    if (!items.isEmpty()) {
      table.heading(title);
    }
    for (Item item : items) {
      table.row(item);
      table.remark((item.obstacle() == null ? "" : item.obstacle().label() + ": ") + item.why());
    }
  }
}
