package dev.firn.cli;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The output of {@code list}. It only reads {@code /proc}, so a hanging JVM cannot stall it. */
final class JvmTable {
  private static final String ROW = "%-8s %-12s %-9s %s";

  private JvmTable() {}

  static List<String> lines() {
    Stream<String> rows =
        ProcessHandle.allProcesses()
            .filter(process -> !process.equals(ProcessHandle.current()))
            .sorted()
            .flatMap(process -> row(new Target(process.pid())).stream());
    return Stream.concat(Stream.of(ROW.formatted("PID", "USER", "FIRN", "APPLICATION")), rows)
        .toList();
  }

  private static Optional<String> row(Target target) {
    try {
      if (!target.isJvm()) {
        return Optional.empty();
      }
      String firn = target.runsFirn() ? "attached" : "-";
      return Optional.of(ROW.formatted(target.pid(), target.user(), firn, target.application()));
    } catch (IOException ended) {
      return Optional.empty();
    }
  }
}
