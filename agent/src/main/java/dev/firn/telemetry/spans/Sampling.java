package dev.firn.telemetry.spans;

import java.util.HexFormat;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * The standard samplers, decided on the calling thread before a span or even a trace id exists, so
 * that an unsampled execution costs nothing.
 */
record Sampling(boolean parentBased, double ratio) {
  static final Sampling NEVER = new Sampling(false, 0);

  private static final String PARENT_BASED = "parentbased_";

  static Sampling of(@Nullable String sampler, @Nullable String argument) {
    String name = sampler == null ? "parentbased_always_on" : sampler.toLowerCase(Locale.ROOT);
    boolean parentBased = name.startsWith(PARENT_BASED);
    return switch (parentBased ? name.substring(PARENT_BASED.length()) : name) {
      case "always_on" -> new Sampling(parentBased, 1);
      case "always_off" -> new Sampling(parentBased, 0);
      case "traceidratio" -> new Sampling(parentBased, argument == null ? 1 : ratio(argument));
      default ->
          throw new IllegalArgumentException(
              "otel.traces.sampler is %s; use always_on, always_off or traceidratio, alone or after %s"
                  .formatted(sampler, PARENT_BASED));
    };
  }

  boolean isNever() {
    return !parentBased && ratio == 0;
  }

  boolean takesRoot() {
    return ratio == 1 || ThreadLocalRandom.current().nextDouble() < ratio;
  }

  boolean takesChild(String traceId, boolean parentSampled) {
    if (parentBased) {
      return parentSampled;
    }
    // The SDK's rule, so that Firn keeps the very traces that the application keeps.
    long random = HexFormat.fromHexDigitsToLong(traceId, 16, 32);
    long bound = (long) (ratio * (double) Long.MAX_VALUE);
    return ratio == 1 || (-bound < random && random < bound);
  }

  private static double ratio(String argument) {
    String problem = "otel.traces.sampler.arg is " + argument + "; use a number from 0 to 1";
    try {
      double ratio = Double.parseDouble(argument);
      if (ratio >= 0 && ratio <= 1) {
        return ratio;
      }
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(problem, e);
    }
    throw new IllegalArgumentException(problem);
  }
}
