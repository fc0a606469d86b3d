package dev.firn.telemetry.metrics;

import static dev.firn.it.harness.Program.PROMTOOL;
import static java.util.stream.Collectors.joining;

import dev.firn.it.harness.Machine;
import io.prometheus.client.Collector;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Every metric is named as Prometheus asks, including those that no one scrape shows. */
class NamesIT {
  @Test
  void promtoolAcceptsEveryName() throws Exception {
    String page = Stream.of(Family.values()).map(NamesIT::exposition).collect(joining());
    Path file = Files.writeString(Machine.scratchDirectory().resolve("metrics"), page);
    PROMTOOL.read(file, "check", "metrics").succeeds();
  }

  private static String exposition(Family family) {
    String type = family.type.name().toLowerCase(Locale.ROOT);
    String sample = family.type == Collector.Type.HISTOGRAM ? "_count" : "";
    return "# HELP %1$s %2$s\n# TYPE %1$s %3$s\n%1$s%4$s 1\n"
        .formatted(family.metric, family.help, type, sample);
  }
}
