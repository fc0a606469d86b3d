package dev.firn.telemetry.spans;

import java.util.List;
import java.util.Map;

/** A copy of the application's current span context, free of its classes. */
record Parent(String traceId, String spanId, List<Map.Entry<String, String>> traceState) {
  /** The span will begin a trace of its own. */
  static final Parent NONE = new Parent("", "", List.of());

  boolean exists() {
    return !traceId.isEmpty();
  }
}
