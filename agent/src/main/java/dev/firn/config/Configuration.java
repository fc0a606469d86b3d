package dev.firn.config;

import dev.firn.log.Log;

/** Gathers the settings from where they can be given. */
public final class Configuration {
  private Configuration() {}

  public static Settings read(String arguments) {
    Interpretation read =
        Interpretation.of(
            Layer.ofProcess(System.getenv(), "the environment")
                .under(Layer.ofProcess(System.getProperties(), "the system properties"))
                .under(Layer.ofArguments(arguments)));
    read.problems().forEach(problem -> Log.line(problem.message()));
    return read.settings();
  }
}
