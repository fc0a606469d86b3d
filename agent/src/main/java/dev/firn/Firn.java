package dev.firn;

import dev.firn.config.Settings;
import java.lang.instrument.Instrumentation;

/** The running agent. */
public final class Firn implements AutoCloseable {
  private Firn() {}

  public static Firn start(Instrumentation instrumentation, Settings settings) {
    return new Firn();
  }

  public void apply(Settings settings) {}

  public void flush() {}

  @Override
  public void close() {}
}
