package dev.firn.log;

import java.util.logging.Level;
import org.jspecify.annotations.Nullable;

/**
 * Takes the place of the JDK's {@code Logger} in the bundled libraries, by relocation at build
 * time, so that they never start the application's log manager. Each logger's first warning is
 * printed, without its parameters or exception, which may quote secrets.
 */
public final class LibraryLogger {
  private final String name;

  private LibraryLogger(String name) {
    this.name = name;
  }

  public static LibraryLogger getLogger(String name) {
    return new LibraryLogger(name);
  }

  public boolean isLoggable(Level level) {
    // Firn reports a failed export in its own words.
    return level.intValue() >= Level.WARNING.intValue()
        && !name.startsWith("io.opentelemetry.exporter.");
  }

  public void log(Level level, String message) {
    if (isLoggable(level)) {
      Log.once(name, name + ": " + message);
    }
  }

  public void log(Level level, String message, @Nullable Object parameter) {
    log(level, message);
  }

  public void log(Level level, String message, Object[] parameters) {
    log(level, message);
  }

  public void log(Level level, String message, @Nullable Throwable thrown) {
    log(level, message);
  }

  public void warning(String message) {
    log(Level.WARNING, message);
  }

  public void info(String message) {
    log(Level.INFO, message);
  }

  public void fine(String message) {
    log(Level.FINE, message);
  }
}
