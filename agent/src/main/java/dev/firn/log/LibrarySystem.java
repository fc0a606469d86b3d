package dev.firn.log;

import java.util.ResourceBundle;
import org.jspecify.annotations.Nullable;

/**
 * Takes the place of {@link System} in Caffeine, by relocation at build time, because {@link
 * System#getLogger} starts the log manager before the application has chosen its own.
 */
public final class LibrarySystem {
  private LibrarySystem() {}

  public static System.Logger getLogger(String name) {
    return new FaultReporter(name);
  }

  public static long nanoTime() {
    return System.nanoTime();
  }

  public static int identityHashCode(@Nullable Object object) {
    return System.identityHashCode(object);
  }

  private record FaultReporter(String getName) implements System.Logger {
    @Override
    public boolean isLoggable(Level level) {
      return level.getSeverity() >= Level.WARNING.getSeverity();
    }

    @Override
    public void log(Level level, ResourceBundle bundle, String message, Throwable thrown) {
      if (isLoggable(level)) {
        Faults.report("cache", thrown == null ? new IllegalStateException() : thrown);
      }
    }

    /** The message is left out, since it may quote a key. */
    @Override
    public void log(Level level, ResourceBundle bundle, String format, Object... parameters) {
      log(level, bundle, format, new IllegalStateException());
    }
  }
}
