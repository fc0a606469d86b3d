package dev.firn.config;

import java.util.List;
import java.util.Map;

/**
 * Everything that can be set, checked and with its defaults filled in.
 *
 * @param drivers the packages of further drivers that are to be cached, each with its final dot
 * @param otel the {@code otel.*} names given as agent arguments, in the file or by {@code set};
 *     they outrank OpenTelemetry's own system properties and environment variables
 */
public record Settings(
    Mode mode,
    CacheSettings cache,
    List<String> drivers,
    HttpSettings http,
    FeedSettings feed,
    QueueSettings queue,
    ProfileSettings profile,
    WarehouseSettings warehouse,
    SharedSettings shared,
    Map<String, String> otel) {

  public Settings {
    otel = Map.copyOf(otel);
  }

  /**
   * The defaults, changed by agent arguments such as {@code mode=cache,http.port=0} alone.
   *
   * @throws BadSettings if anything in them is wrong
   */
  public static Settings of(String arguments) {
    Interpretation read = Interpretation.of(Layer.ofArguments(arguments));
    BadSettings.throwIfAny(read.problems());
    return read.settings();
  }

  /** Leaves out OpenTelemetry's values, since headers carry credentials. */
  @Override
  public String toString() {
    return "Settings[%s, %s, %s, %s, %s, %s, %s, %s, otel=%s]"
        .formatted(mode, cache, http, feed, queue, profile, warehouse, shared, otel.keySet());
  }
}
