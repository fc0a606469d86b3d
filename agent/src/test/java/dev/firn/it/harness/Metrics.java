package dev.firn.it.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One scrape of {@code /metrics}, or the difference of two. The static methods are for code that
 * runs under the agent; from the test JVM, use {@link Jvm#metrics}.
 *
 * @param samples values by series, such as <code>firn_queries_total{tier="result",...}</code>
 */
public record Metrics(Map<String, Double> samples) implements Serializable {
  public static final String FAULTS = "firn_faults_total";
  public static final String QUERIES = "firn_queries_total";

  /** Scrapes this JVM's agent. Naming the metrics that are wanted is much quicker. */
  public static Metrics scrape(String... names) throws IOException {
    return scrape(Integer.getInteger(Launch.PORT_SETTING), names);
  }

  public static Metrics scrape(int port, String... names) throws IOException {
    String query = Stream.of(names).map(name -> "name%5B%5D=" + name).collect(joining("&"));
    URI address = URI.create("http://127.0.0.1:" + port + "/metrics?" + query);
    Map<String, Double> samples = new LinkedHashMap<>();
    try (InputStream in = address.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
      for (String line : new String(in.readAllBytes(), UTF_8).lines().toList()) {
        if (!line.isBlank() && !line.startsWith("#")) {
          int space = line.lastIndexOf(' ');
          String value = line.substring(space + 1).replace("Inf", "Infinity");
          samples.put(line.substring(0, space), Double.valueOf(value));
        }
      }
    }
    return new Metrics(samples);
  }

  /** What the task adds to this JVM's metrics. */
  public static Metrics during(Task task, String... names) throws Exception {
    Metrics before = scrape(names);
    task.run();
    return scrape(names).since(before);
  }

  /** The reason given for the task's one execution, in lower case; {@code none} is a hit. */
  public static String reasonOf(Task task) throws Exception {
    Map<String, Long> reasons = during(task, QUERIES).reasons();
    if (!List.copyOf(reasons.values()).equals(List.of(1L))) {
      throw new AssertionError("Expected one execution, but counted " + reasons);
    }
    return reasons.keySet().iterator().next();
  }

  /** Repeats the task until all its executions are hits. */
  public static void untilHit(Task task) throws Exception {
    // A scrape costs far more than a query, so there are as few as can be.
    task.run();
    Metrics start = scrape(QUERIES);
    AtomicReference<Metrics> latest = new AtomicReference<>(start);
    try {
      Await.until(
          "a hit",
          Duration.ofSeconds(10),
          () -> {
            task.run();
            Metrics now = scrape(QUERIES);
            return now.since(latest.getAndSet(now)).allHit();
          });
    } catch (AssertionError e) {
      throw new AssertionError(
          e.getMessage() + "; saw " + scrape(QUERIES).since(start).reasons(), e);
    }
  }

  /** The sum of the series with this name and these labels, given as {@code outcome=hit}. */
  public double sum(String name, String... labels) {
    return series(name)
        .filter(series -> Stream.of(labels).allMatch(label -> has(series, label)))
        .mapToDouble(samples::get)
        .sum();
  }

  /** The sums of a metric by the values of one label, without the zeros. */
  public Map<String, Long> by(String name, String label) {
    Map<String, Long> sums = new TreeMap<>();
    series(name)
        .filter(series -> samples.get(series) != 0)
        .forEach(
            series -> sums.merge(label(series, label), samples.get(series).longValue(), Long::sum));
    return sums;
  }

  /** How many executions have these labels. */
  public long executions(String... labels) {
    return (long) sum(QUERIES, labels);
  }

  public long hits() {
    return executions("outcome=hit");
  }

  /** Executions by reason. */
  public Map<String, Long> reasons() {
    return by(QUERIES, "reason");
  }

  /** Firn's own faults, by component. */
  public Map<String, Long> faults() {
    return by(FAULTS, "component");
  }

  /** Invalidations by cause. */
  public Map<String, Long> invalidations() {
    return by("firn_cache_invalidations_total", "cause");
  }

  public Metrics since(Metrics earlier) {
    Map<String, Double> added = new LinkedHashMap<>(samples);
    added.replaceAll((series, value) -> value - earlier.samples.getOrDefault(series, 0.0));
    return new Metrics(added);
  }

  private boolean allHit() {
    return hits() > 0 && hits() == executions();
  }

  private Stream<String> series(String name) {
    return samples.keySet().stream().filter(key -> key.equals(name) || key.startsWith(name + "{"));
  }

  private static boolean has(String series, String pair) {
    String[] nameAndValue = pair.split("=", 2);
    return label(series, nameAndValue[0]).equals(nameAndValue[1]);
  }

  private static String label(String series, String name) {
    Matcher label = Pattern.compile("[{,]" + name + "=\"((?:[^\"\\\\]|\\\\.)*+)\"").matcher(series);
    return label.find() ? label.group(1) : "";
  }
}
