package dev.firn.it.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A throwaway Prometheus on loopback that keeps exemplars. */
public record Prometheus(Process process, int port) implements AutoCloseable {
  /** What the configuration must say. */
  public static final Duration SCRAPE_INTERVAL = Duration.ofSeconds(1);

  private static final HttpClient HTTP = HttpClient.newHttpClient();

  /** Starts one in a directory that holds its {@code prometheus.yml}. */
  public static Prometheus start(Path directory) throws Exception {
    int port = Machine.freePort();
    Path log = directory.resolve("log");
    Process process =
        new Program("prometheus", "prometheus")
            .in(
                directory,
                "--config.file=prometheus.yml",
                "--storage.tsdb.path=data",
                "--web.listen-address=127.0.0.1:" + port,
                "--enable-feature=exemplar-storage")
            .redirectOutput(log.toFile())
            .start();
    Prometheus prometheus = new Prometheus(process, port);
    Machine.closeAtExit(prometheus);
    Await.until(
        "Prometheus to start",
        () -> !process.isAlive() || Files.readString(log).contains("Server is ready"));
    if (!process.isAlive()) {
      throw new IllegalStateException("Prometheus ended:\n" + Files.readString(log));
    }
    return prometheus;
  }

  /**
   * Waits for a new scrape of each target, and returns a moment at which all of them were up. Ask
   * about that moment: on a busy machine a later scrape may time out, which ends its series.
   */
  public Instant awaitScrapes(int targets) throws Exception {
    String fresh = "timestamp(up) > " + (System.currentTimeMillis() + 1) + " / 1000 and up == 1";
    List<Instant> times = new ArrayList<>();
    Await.until(
        "a scrape of each target",
        () -> {
          times.clear();
          query(fresh, Instant.now()).forEach(series -> times.add(valueAsTime(series)));
          Collections.sort(times);
          // Otherwise the first target's next scrape may have begun, and be yet to fail.
          return times.size() == targets
              && times.get(0).plus(SCRAPE_INTERVAL).isAfter(times.get(targets - 1));
        });
    return times.get(targets - 1);
  }

  private static Instant valueAsTime(JsonElement series) {
    double seconds = series.getAsJsonObject().getAsJsonArray("value").get(1).getAsDouble();
    return Instant.ofEpochMilli(Math.round(1000 * seconds));
  }

  /** The series that a query returns at a moment. */
  public List<JsonElement> query(String promQl, Instant moment) throws Exception {
    JsonElement data = api("query?time=" + moment + "&query=", promQl);
    return data.getAsJsonObject().getAsJsonArray("result").asList();
  }

  /** The data of an API call, whose last parameter's value is given apart. */
  public JsonElement api(String call, String value) throws Exception {
    URI uri =
        URI.create(
            "http://127.0.0.1:" + port + "/api/v1/" + call + URLEncoder.encode(value, UTF_8));
    HttpResponse<String> response =
        HTTP.send(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofString());
    if (response.statusCode() != 200) {
      throw new AssertionError(value + "\n" + response.body());
    }
    return JsonParser.parseString(response.body()).getAsJsonObject().get("data");
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
