package dev.firn.history;

import dev.firn.history.report.Finding;
import dev.firn.history.report.ServerProfile.ExplodingJoin;
import dev.firn.history.report.ServerProfile.Figure;
import dev.firn.history.report.ServerProfile.Spill;
import dev.firn.model.Query;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Puts problems into plain words. */
final class Diagnoses {
  private record Words(String what, String why, String action) {}

  private Diagnoses() {}

  static Finding of(Problem problem, Clock clock) {
    Problem.Figures figures = problem.figures();
    Words words = words(problem, figures);
    return new Finding(
        problem.kind,
        words.what(),
        (words.why() + problem.evidence).strip(),
        words.action(),
        problem.query,
        figures.caller(),
        figures.times(),
        Duration.ofNanos(figures.nanos()),
        clock.at(problem.firstSeen),
        clock.at(figures.lastSeen()));
  }

  private static Words words(Problem problem, Problem.Figures figures) {
    String query = nameOf(problem.query);
    return switch (problem.kind) {
      case N_PLUS_ONE ->
          new Words(
              "N+1 loop: " + query + " is sent once for each item",
              problem.list == null
                  ? format(
                      "It ran %,d times or more in one transaction or one use of a connection.",
                      figures.size())
                  : format(
                      "It ran once for each of the %,d rows that %s had returned.",
                      figures.size(), nameOf(problem.list)),
              "Fetch all the items in one query, with a join or an IN list. In JPA, use JOIN FETCH,"
                  + " an entity graph or hibernate.default_batch_fetch_size.");
      case POOL_QUEUING ->
          new Words(
              "Threads queue for the connection pool",
              format("They waited up to %s for a connection.", timeOf(figures.size())),
              "Give connections back sooner: look at the slowest queries, at long transactions and"
                  + " at slow work done while one is held. Enlarge the pool only if the database"
                  + " has capacity to spare.");
      case HUGE_RESULT ->
          new Words(
              "Huge result: " + query + format(" returns %,d rows", figures.size()),
              "Every row crosses the network and is decoded, and most drivers hold them all in"
                  + " memory at once.",
              "Filter, aggregate or page in SQL. If all rows are needed, set a fetch size so that"
                  + " they are streamed.");
      case LONG_TRANSACTION ->
          new Words(
              "A transaction stays open while the application does something else",
              format(
                  "It began with %s and was open for %s or more, holding its locks and its"
                      + " connection.",
                  query, timeOf(figures.size())),
              "Commit before slow work such as a remote call, and make sure that every path ends"
                  + " in a commit or a rollback.");
      case EXPLODING_JOIN ->
          new Words(
              "Exploding join: " + query + " multiplies its rows",
              "",
              "Look for a missing join condition or a key that is not unique, or aggregate before"
                  + " joining.");
      case SPILL ->
          new Words(
              "Spill: " + query + " does not fit in the server's memory",
              "",
              "Sort or group fewer rows and columns, add an index that gives the order, or raise "
                  + Objects.requireNonNullElse(problem.setting, "the memory allowed")
                  + " for this query.");
    };
  }

  static String ofSpills(List<Spill> spills) {
    return spills.stream().map(Diagnoses::of).distinct().collect(Collectors.joining());
  }

  static String ofJoins(List<ExplodingJoin> joins) {
    return joins.stream().map(Diagnoses::of).distinct().collect(Collectors.joining());
  }

  private static String of(Spill spill) {
    Figure bytes = spill.bytes();
    return format(
        " %s %s%s to disk.",
        spill.operation(),
        spill.estimated() ? "is estimated to write" : "wrote",
        bytes == null ? "" : format(" %,.1f MB", bytes.value() / (1 << 20)));
  }

  private static String of(ExplodingJoin join) {
    return format(
        " %s%s turns %s rows into %s.",
        join.operation(),
        join.tables().isEmpty() ? "" : " of " + String.join(" and ", join.tables()),
        of(join.rowsIn()),
        of(join.rowsOut()));
  }

  private static String of(Figure figure) {
    return format("%s%,.0f", figure.estimated() ? "an estimated " : "", figure.value());
  }

  private static String nameOf(@Nullable Query query) {
    if (query == null || query.table() == null) {
      return "a statement";
    }
    return "the "
        + Objects.requireNonNullElse(query.operation(), "statement")
        + " on "
        + query.table();
  }

  private static String timeOf(long nanos) {
    return nanos < 1_000_000_000 ? format("%.0f ms", nanos / 1e6) : format("%,.1f s", nanos / 1e9);
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
