package dev.firn.telemetry.http;

import dev.firn.config.HttpSettings;
import dev.firn.log.Faults;
import dev.firn.log.Log;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Serves read-only pages where the settings say. */
public final class Server implements AutoCloseable {
  private final Map<String, Page> pages;
  private @Nullable HttpSettings settings;
  private @Nullable Listener listener;

  /** Takes each page by its path. A path such as {@code /api/} stands for all below it. */
  public Server(Map<String, Page> pages) {
    this.pages = pages;
  }

  /** Listens, or moves to another address. A failure is logged once, and tried again next time. */
  public void apply(HttpSettings wanted) {
    if (wanted.equals(settings)) {
      return;
    }
    close();
    try {
      listener =
          Listener.open(wanted, (request, local) -> answer(request, new Gate(wanted, local)));
      settings = wanted;
      if (wanted.port() == 0) {
        Log.line("metrics are on port " + listener.port());
      }
    } catch (IOException e) {
      String address = wanted.host() + ":" + wanted.port();
      Log.once(
          address,
          "no metrics: cannot listen on %s (%s); set firn.http.port or firn.http.host"
              .formatted(address, e.getMessage()));
    }
  }

  @Override
  public void close() {
    if (listener != null) {
      listener.close();
      listener = null;
      settings = null;
    }
  }

  Response answer(Request request, Gate gate) throws IOException {
    Page page = pages.get(request.section());
    Response refusal = page != null && page.isPublic() ? null : gate.refusalOf(request);
    if (refusal != null) {
      return refusal;
    }
    if (page == null) {
      return Response.notFound("Try / or /metrics");
    }
    if (!request.method().equals("GET") && !request.method().equals("HEAD")) {
      return Response.refusal("405 Method Not Allowed", "This page is read-only");
    }
    try {
      return page.get(request);
    } catch (RuntimeException | OutOfMemoryError e) {
      // Uncaught, it would reach the application's handler.
      Faults.report("http", e);
      return Response.refusal("500 Internal Server Error", "Firn failed: see its log");
    }
  }
}
