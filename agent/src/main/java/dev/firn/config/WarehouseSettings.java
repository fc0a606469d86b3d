package dev.firn.config;

import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The {@code firn.warehouse} settings.
 *
 * @param directory null leaves the tier off
 */
public record WarehouseSettings(
    @Nullable Path directory, long diskBytes, long memoryBytes, int threads, Duration idle) {

  public boolean enabled() {
    return directory != null;
  }
}
