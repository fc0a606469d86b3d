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
import java.util.List;

/** A throwaway Prometheus on loopback that keeps exemplars. */
public record Prometheus(Process process, int port) implements AutoCloseable {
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

  /** The series that a query returns now. */
  public List<JsonElement> query(String promQl) throws Exception {
    return api("query?query=", promQl).getAsJsonObject().getAsJsonArray("result").asList();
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
