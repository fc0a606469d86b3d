package dev.firn.cli;

import static dev.firn.cli.Units.count;
import static dev.firn.cli.Units.number;
import static dev.firn.cli.Units.share;
import static dev.firn.cli.Units.statements;
import static dev.firn.cli.Units.time;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.firn.console.Answers.Top;
import dev.firn.history.report.Finding;
import dev.firn.history.report.Load;
import dev.firn.history.report.Overview;
import dev.firn.history.report.RunningStatement;
import dev.firn.history.report.ShapeSummary;
import dev.firn.model.Answered;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** The output of {@code top}. Live, it ranks queries by what they cost in the last few reports. */
final class TopView {
  private static final int RECENT_SECONDS = 10;
  private static final int RECENT_REPORTS = 16;

  private record Spent(Instant at, Map<String, Duration> byQuery) {}

  private final Deque<Spent> earlier = new ArrayDeque<>();
  private final long pid;

  TopView(long pid) {
    this.pid = pid;
  }

  void write(Top top, Sheet sheet) {
    summary(top.overview(), sheet);
    findings(top.findings(), sheet);
    running(top.running(), sheet);
    queries(top, sheet);
  }

  private void summary(Overview all, Sheet sheet) {
    sheet.heading(
        "Firn in process %s: mode %s, for %s%s"
            .formatted(
                pid,
                all.mode(),
                time(Duration.between(all.since(), all.now())),
                sheet.isLive() ? " (q quits)" : ""));
    List<Load> seconds = all.lastMinutes();
    List<Load> recent =
        seconds.subList(Math.max(seconds.size() - RECENT_SECONDS, 0), seconds.size());
    sheet.paragraph(
        "Now:   ",
        "%s running, %s queued, %s statements a second"
            .formatted(
                number(mean(recent, Load::running)),
                number(mean(recent, Load::queued)),
                number(mean(recent, load -> load.executions() * 1e9 / load.length().toNanos()))));
    double executions = Math.max(all.executions(), 1);
    String cache =
        all.mode().equals("observe")
            ? "up to " + share(all.wouldHits() / executions) + " would hit"
            : share(all.hits() / executions) + " hits, which saved " + time(all.saved());
    sheet.paragraph(
        "Total: ",
        "%s in %s, %s failed, %s"
            .formatted(
                statements(all.executions()), time(all.time()), count(all.failures()), cache));
    // An older Firn reports no tiers.
    if (all.tiers() != null && !all.mode().equals("observe")) {
      sheet.paragraph(
          "Tiers: ",
          all.tiers().stream().map(each -> shareOf(each, executions)).collect(joining(", ")));
    }
  }

  private static String shareOf(Answered answered, double executions) {
    String share = answered.tier().label() + " " + share(answered.executions() / executions);
    return answered.executions() == 0
        ? share
        : share + " (" + time(answered.time().dividedBy(answered.executions())) + " each)";
  }

  /** A live screen keeps most of its height for the statements. */
  private static void findings(List<Finding> findings, Sheet sheet) {
    List<Finding> shown = findings.stream().limit(Math.max(sheet.height() / 8, 1)).toList();
    String hint = sheet.isLive() ? ": top --once tells why, and what to do" : "";
    sheet.heading(findings.isEmpty() ? "No findings" : "FINDINGS" + part(shown, findings) + hint);
    for (Finding finding : shown) {
      if (sheet.isLive()) {
        sheet.line("! " + finding.what() + " (" + time(finding.time()) + ")");
      } else {
        sheet.paragraph("! ", finding.what() + " (" + time(finding.time()) + ")");
        sheet.paragraph("  Why:   ", finding.why());
        sheet.paragraph("  Do:    ", finding.action());
        if (finding.query() != null) {
          sheet.line("  Query: " + finding.query().text());
        }
      }
      if (finding.caller() != null) {
        sheet.line("  From:  " + finding.caller().innermost());
      }
    }
  }

  private static void running(List<RunningStatement> running, Sheet sheet) {
    if (running.isEmpty()) {
      return;
    }
    List<RunningStatement> shown = running.stream().limit(Math.max(sheet.height() / 8, 1)).toList();
    Columns<RunningStatement> table =
        new Columns<RunningStatement>(sheet, each -> each.query().text())
            .add("AGE", 7, each -> time(each.age()))
            .add("STATE", 7, TopView::stateOf);
    table.heading("RUNNING NOW" + part(shown, running));
    shown.forEach(table::row);
  }

  private void queries(Top top, Sheet sheet) {
    if (top.queries().isEmpty()) {
      sheet.heading("No statement has run yet");
      return;
    }
    ToDoubleFunction<ShapeSummary> load = recentLoad(top);
    Columns<ShapeSummary> table = new Columns<>(sheet, each -> each.query().text());
    if (sheet.isLive()) {
      table.add("NOW", 5, each -> String.format(Locale.ROOT, "%.2f", load.applyAsDouble(each)));
    }
    boolean observing = top.overview().mode().equals("observe");
    table
        .add("TIME", 7, each -> time(each.time()))
        .add("COUNT", 9, each -> count(each.executions()))
        .add("P95", 7, each -> time(each.p95()))
        .add(
            observing ? "WOULD" : "HITS",
            5,
            each -> share(observing ? wouldHit(each) : each.hitRatio()))
        .add("MEAN", 7, each -> time(each.mean()))
        .add("FAILED", 6, each -> count(each.failures()))
        .add("ID", 16, each -> each.query().id())
        .heading("QUERY");
    top.queries().stream()
        .sorted(Comparator.comparingDouble(load).reversed())
        .limit(sheet.height())
        .forEach(table::row);
  }

  /** How many of a query's executions were under way, on average, since an earlier report. */
  private ToDoubleFunction<ShapeSummary> recentLoad(Top top) {
    Instant now = top.overview().now();
    earlier.addLast(
        new Spent(
            now,
            top.queries().stream()
                .collect(toMap(each -> each.query().id(), ShapeSummary::time, Duration::plus))));
    Spent then = earlier.size() < RECENT_REPORTS ? earlier.getFirst() : earlier.removeFirst();
    double nanos = Math.max(Duration.between(then.at(), now).toNanos(), 1);
    return each -> {
      Duration before = then.byQuery().getOrDefault(each.query().id(), Duration.ZERO);
      return Math.max(each.time().minus(before).toNanos() / nanos, 0);
    };
  }

  private static double wouldHit(ShapeSummary query) {
    return (double) query.wouldHits() / Math.max(query.executions(), 1);
  }

  private static String stateOf(RunningStatement statement) {
    if (statement.queued()) {
      return "queued";
    }
    return statement.blocked() == null ? "running" : "blocked";
  }

  private static String part(List<?> shown, List<?> all) {
    return shown.size() == all.size() ? "" : " (" + shown.size() + " of " + all.size() + ")";
  }

  private static double mean(List<Load> loads, ToDoubleFunction<Load> figure) {
    return loads.stream().mapToDouble(figure).average().orElse(0);
  }
}
