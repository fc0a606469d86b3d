package dev.firn.telemetry.metrics;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The labels of one series. */
record Labels(List<String> names, List<String> values) {
  static final Labels NONE = new Labels(List.of(), List.of());

  /** Stands for all the values beyond a cap. */
  static final String OTHER = "other";

  private static final int MAX_LENGTH = 300;

  static Labels of(String name, @Nullable String value) {
    return NONE.and(name, value);
  }

  Labels and(String name, @Nullable String value) {
    return new Labels(append(names, name), append(values, value == null ? "" : printable(value)));
  }

  private static List<String> append(List<String> list, String last) {
    return Stream.concat(list.stream(), Stream.of(last)).toList();
  }

  private static String printable(String text) {
    StringBuilder shown = new StringBuilder();
    text.codePoints()
        .limit(MAX_LENGTH)
        .forEach(c -> shown.appendCodePoint(Character.isISOControl(c) ? ' ' : c));
    return shown.toString();
  }
}
