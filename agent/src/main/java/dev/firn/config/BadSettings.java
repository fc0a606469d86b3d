package dev.firn.config;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** Settings that were refused as a whole. The message names each fault, and holds no secret. */
public final class BadSettings extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  BadSettings(String message) {
    super(message);
  }

  static void throwIfAny(List<Problem> problems) {
    if (!problems.isEmpty()) {
      throw new BadSettings(problems.stream().map(Problem::message).collect(joining("; ")));
    }
  }
}
