package dev.firn.telemetry.spans;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The {@code otel.*} settings from every source. Firn reads them itself so that the SDK need not be
 * loaded until there is a span to send.
 *
 * @param export all but the sampler; when they change, the SDK is started anew
 * @param obstacle the log line that says why spans are wanted but cannot be sent
 */
record OtelSettings(Sampling sampling, Map<String, String> export, @Nullable String obstacle) {
  static final OtelSettings OFF = new OtelSettings(Sampling.NEVER, Map.of(), null);
  static final String PROTOCOL = "http/protobuf";

  static OtelSettings read(Map<String, String> overrides) {
    Map<String, String> all = new HashMap<>();
    copy(System.getenv(), all);
    copy(System.getProperties(), all);
    copy(overrides, all);
    return of(all);
  }

  static OtelSettings of(Map<String, String> settings) {
    String exporters = settings.getOrDefault("otel.traces.exporter", "otlp");
    if (exporters.equals("none") || Boolean.parseBoolean(settings.get("otel.sdk.disabled"))) {
      return OFF;
    }
    if (!exporters.contains("otlp")) {
      return blocked("otel.traces.exporter is " + exporters + ", and Firn has only otlp");
    }
    String protocol = settings.getOrDefault("otel.exporter.otlp.protocol", PROTOCOL);
    protocol = settings.getOrDefault("otel.exporter.otlp.traces.protocol", protocol);
    if (!protocol.equals(PROTOCOL)) {
      return blocked(
          "the OTLP protocol is set to %s, and Firn sends only %s (usually to port 4318)"
              .formatted(protocol, PROTOCOL));
    }
    Map<String, String> export = new HashMap<>(settings);
    String sampler = export.remove("otel.traces.sampler");
    String argument = export.remove("otel.traces.sampler.arg");
    try {
      return new OtelSettings(Sampling.of(sampler, argument), export, null);
    } catch (IllegalArgumentException e) {
      return blocked(String.valueOf(e.getMessage()));
    }
  }

  private static OtelSettings blocked(String obstacle) {
    return new OtelSettings(Sampling.NEVER, Map.of(), "no spans: " + obstacle);
  }

  private static void copy(Map<?, ?> from, Map<String, String> to) {
    for (Map.Entry<?, ?> entry : from.entrySet()) {
      String name = entry.getKey().toString().toLowerCase(Locale.ROOT);
      name = name.replace('_', '.').replace('-', '.');
      if (name.startsWith("otel.") && entry.getValue() instanceof String text && !text.isBlank()) {
        to.put(name, text.strip());
      }
    }
  }

  /** Leaves out the values, since headers carry credentials. */
  @Override
  public String toString() {
    return "OtelSettings[" + sampling + ", " + export.keySet() + "]";
  }
}
