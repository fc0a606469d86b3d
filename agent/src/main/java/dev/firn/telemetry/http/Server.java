package dev.firn.telemetry.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.config.HttpSettings;
import dev.firn.log.Log;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Serves read-only pages where the settings say, and decides who may see them. */
public final class Server implements AutoCloseable {
  private final Map<String, Page> pages;
  private @Nullable HttpSettings settings;
  private @Nullable Listener listener;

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
      listener = Listener.open(wanted, (request, local) -> answer(request, local, wanted.token()));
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

  Response answer(Request request, boolean loopback, @Nullable String token) throws IOException {
    Page page = pages.get(request.path());
    boolean open = loopback || (page != null && page.isPublic());
    if (!open && !carries(request, token)) {
      return Response.refusal("403 Forbidden", "Send firn.http.token as a bearer token");
    }
    if (page == null) {
      return Response.refusal("404 Not Found", "Try " + String.join(" or ", pages.keySet()));
    }
    if (!request.method().equals("GET") && !request.method().equals("HEAD")) {
      return Response.refusal("405 Method Not Allowed", "This page is read-only");
    }
    return page.get(request);
  }

  private static boolean carries(Request request, @Nullable String token) {
    return token != null
        && MessageDigest.isEqual(
            request.header("authorization").getBytes(UTF_8), ("Bearer " + token).getBytes(UTF_8));
  }
}
