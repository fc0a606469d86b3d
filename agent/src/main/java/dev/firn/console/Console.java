package dev.firn.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.history.report.Reports;
import dev.firn.telemetry.http.Page;
import dev.firn.telemetry.http.Response;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;

/** The console's addresses. Nothing behind them is loaded before the first request. */
public final class Console {
  private static final String API = "/api/";
  private static final String FILES = "/static/";
  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");

  private Console() {}

  public static Map<String, Page> pages(Reports reports) {
    return Map.of(
        "/",
        request -> file("index.html"),
        FILES,
        request -> file(request.path().substring(FILES.length())),
        API,
        request -> data(request.path().substring(API.length()), reports));
  }

  private static Response data(String path, Reports reports) {
    return Answers.atPath(path, reports)
        .map(json -> Response.ok("application/json", json))
        .orElseGet(() -> Response.notFound("Firn keeps nothing by that name"));
  }

  private static Response file(String name) throws IOException {
    String type = TYPES.get(name.replaceFirst("^([a-z]+/)?[a-z]+\\.", ""));
    try (InputStream in = type == null ? null : Console.class.getResourceAsStream(name)) {
      return in == null
          ? Response.notFound("No such file")
          : Response.ok(type + "; charset=utf-8", new String(in.readAllBytes(), UTF_8));
    }
  }
}
