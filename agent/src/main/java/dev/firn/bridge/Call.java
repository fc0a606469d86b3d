package dev.firn.bridge;

import org.jspecify.annotations.Nullable;

/** One JDBC call, from the advice at its entry to the advice at its exit. */
public abstract class Call {
  /** Whether Firn has the outcome already, so that the driver's method must not run. */
  public boolean skipsDriver;

  /** What a skipped method returns; null if it throws. */
  public @Nullable Object answer;

  /** The text to send in place of the application's. */
  public @Nullable String replacementSql;

  /** Returns what the method should throw. */
  public abstract @Nullable Throwable finish(@Nullable Object result, @Nullable Throwable thrown);
}
