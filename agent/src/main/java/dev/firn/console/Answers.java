package dev.firn.console;

import static java.util.stream.Collectors.toMap;

import dev.firn.history.report.Finding;
import dev.firn.history.report.Overview;
import dev.firn.history.report.Reports;
import dev.firn.history.report.Reports.Selection;
import dev.firn.history.report.RunningStatement;
import dev.firn.history.report.ShapeSummary;
import dev.firn.history.report.Wording;
import dev.firn.model.Cause;
import dev.firn.model.Reason;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which report answers which question, as JSON. */
public final class Answers {
  private static final int EXECUTIONS = 100;

  /** What the console's first page and the {@code top} command show. */
  public record Top(
      Overview overview,
      List<Finding> findings,
      List<RunningStatement> running,
      List<ShapeSummary> queries) {}

  private record Words(Map<Reason, String> reasons, Map<Cause, String> causes) {}

  private Answers() {}

  /** Null if the command is not a question. */
  public static @Nullable String toCommand(String command, List<String> words, Reports reports) {
    return switch (command) {
      case "top" -> Json.write(top(reports));
      case "advise" -> Json.write(reports.advice());
      case "explain" -> Json.write(reports.explain(String.join(" ", words)));
      default -> null;
    };
  }

  /** Takes a path such as {@code history/failed}. */
  static Optional<String> atPath(String path, Reports reports) {
    String id = path.substring(path.indexOf('/') + 1);
    Optional<?> report =
        switch (path.startsWith("history/") ? path : path.replaceFirst("/.*", "/ID")) {
          case "top" -> Optional.of(top(reports));
          case "advice" -> Optional.of(reports.advice());
          case "wording" -> Optional.of(words());
          case "history/running" -> Optional.of(reports.running());
          case "history/recent" -> Optional.of(reports.executions(Selection.RECENT, EXECUTIONS));
          case "history/slowest" -> Optional.of(reports.executions(Selection.SLOWEST, EXECUTIONS));
          case "history/failed" -> Optional.of(reports.executions(Selection.FAILED, EXECUTIONS));
          case "queries/ID" -> reports.shape(id);
          case "executions/ID" -> reports.execution(id);
          default -> Optional.empty();
        };
    return report.map(Json::write);
  }

  private static Top top(Reports reports) {
    return new Top(reports.overview(), reports.findings(), reports.running(), reports.shapes());
  }

  private static Words words() {
    return new Words(
        Stream.of(Reason.values()).collect(toMap(reason -> reason, Wording::of)),
        Stream.of(Cause.values()).collect(toMap(cause -> cause, Wording::of)));
  }
}
