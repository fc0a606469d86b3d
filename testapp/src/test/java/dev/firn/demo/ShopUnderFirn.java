package dev.firn.demo;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The shop in a JVM of its own, with Firn caching. */
record ShopUnderFirn(Process process, String address, String metricsAddress)
    implements AutoCloseable {
  private static final String OPEN = "The shop is open at ";
  private static final int USUAL_METRICS_PORT = 9477;
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  static ShopUnderFirn start(Path agent, List<String> settings, Path shop, List<String> arguments)
      throws IOException {
    int metricsPort = usualOrFreePort();
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("-javaagent:" + agent);
    command.addAll(settings);
    command.add("-Dfirn.http.port=" + metricsPort);
    if (System.getenv().keySet().stream().noneMatch(name -> name.startsWith("OTEL_"))) {
      command.add("-Dotel.traces.exporter=none");
    }
    command.addAll(List.of("-Dserver.port=0", "-jar", shop.toString()));
    command.addAll(arguments);
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
    return new ShopUnderFirn(
        process, awaitAddress(process), "http://127.0.0.1:" + metricsPort + "/metrics");
  }

  String send(String method, String path) throws IOException, InterruptedException {
    return fetch(method, address + path);
  }

  /** Firn's count of executions, by a few words on who answered them and why. */
  Map<String, Long> executions() throws IOException, InterruptedException {
    return fetch("GET", metricsAddress)
        .lines()
        .filter(line -> line.startsWith("firn_queries_total{"))
        .collect(groupingBy(ShopUnderFirn::describe, summingLong(ShopUnderFirn::count)));
  }

  @Override
  public void close() throws InterruptedException {
    process.destroy();
    process.waitFor();
  }

  private static String describe(String sample) {
    String outcome = label(sample, "outcome");
    return outcome.equals("hit")
        ? "Firn's " + label(sample, "tier") + " tier (hit)"
        : "the database (" + outcome + ": " + label(sample, "reason") + ")";
  }

  private static long count(String sample) {
    return (long) Double.parseDouble(sample.substring(sample.lastIndexOf(' ')));
  }

  private static String label(String sample, String name) {
    Matcher label = Pattern.compile("[{,]" + name + "=\"(\\w*)\"").matcher(sample);
    return label.find() ? label.group(1) : "";
  }

  private static String fetch(String method, String address)
      throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(address))
            .method(method, HttpRequest.BodyPublishers.noBody())
            .build();
    HttpResponse<String> response;
    try {
      response = HTTP.send(request, HttpResponse.BodyHandlers.ofString());
    } catch (IOException e) {
      throw new IOException(address + " does not answer", e);
    }
    if (response.statusCode() != 200) {
      throw new IOException(address + " answered " + response.body());
    }
    return response.body();
  }

  /** Passes on what the shop prints, also after it has opened. */
  private static String awaitAddress(Process process) throws IOException {
    BufferedReader output = process.inputReader();
    for (String line = output.readLine(); line != null; line = output.readLine()) {
      if (line.startsWith(OPEN)) {
        Thread echo = new Thread(() -> echo(output));
        echo.setDaemon(true);
        echo.start();
        return line.substring(OPEN.length());
      }
      System.err.println(line);
    }
    throw new IOException("the shop ended before it opened; its output is above");
  }

  private static void echo(BufferedReader output) {
    try {
      for (String line = output.readLine(); line != null; line = output.readLine()) {
        System.err.println(line);
      }
    } catch (IOException closed) {
      // Ending the shop closes its output.
    }
  }

  private static int usualOrFreePort() throws IOException {
    try {
      return tryPort(USUAL_METRICS_PORT);
    } catch (BindException taken) {
      return tryPort(0);
    }
  }

  private static int tryPort(int port) throws IOException {
    try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
