package dev.firn.telemetry.metrics;

import io.prometheus.client.Collector;
import io.prometheus.client.Collector.MetricFamilySamples;
import io.prometheus.client.Collector.MetricFamilySamples.Sample;
import io.prometheus.client.exemplars.Exemplar;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Gathers the samples of one scrape into their families. */
final class Scrape {
  private final Map<Family, List<Sample>> samples = new EnumMap<>(Family.class);

  private final Predicate<String> wanted;

  Scrape(Predicate<String> wanted) {
    this.wanted = wanted;
  }

  boolean wantsAnyBetween(Family first, Family last) {
    return EnumSet.range(first, last).stream().anyMatch(family -> wanted.test(family.metric));
  }

  static double seconds(long nanos) {
    return nanos / Collector.NANOSECONDS_PER_SECOND;
  }

  void add(Family family, Labels labels, long count) {
    add(family, labels, (double) count);
  }

  void add(Family family, Labels labels, double value) {
    add(family, "", labels, value, null);
  }

  void add(Family family, String suffix, Labels labels, double value, @Nullable Exemplar exemplar) {
    samples
        .computeIfAbsent(family, unused -> new ArrayList<>())
        .add(new Sample(family.metric + suffix, labels.names(), labels.values(), value, exemplar));
  }

  List<MetricFamilySamples> families() {
    samples.keySet().removeIf(family -> !wanted.test(family.metric));
    List<MetricFamilySamples> families = new ArrayList<>();
    samples.forEach(
        (family, its) ->
            families.add(new MetricFamilySamples(family.metric, family.type, family.help, its)));
    return families;
  }
}
