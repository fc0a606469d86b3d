package dev.firn.model;

import java.util.Locale;

/** An enum whose constants appear, in lower case, in spans and metrics. */
public interface Labelled {
  String name();

  default String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
