package dev.firn.telemetry.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.config.HttpSettings;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Decides who may see a page that is not public. */
record Gate(HttpSettings settings, boolean onLoopback) {
  private static final String LOOPBACK = "localhost|127(\\.\\d{1,3}){3}|\\[::1]";
  private static final String ADDRESS = "\\d{1,3}(\\.\\d{1,3}){3}|\\[[\\p{XDigit}:.]+]";

  /** Null if the request may pass. */
  @Nullable Response refusalOf(Request request) {
    if (isForeign(request.header("host"))) {
      return Response.refusal(
          "403 Forbidden",
          "Foreign Host header: use localhost, the IP address, or the name in firn.http.host");
    }
    if (onLoopback) {
      return null;
    }
    String token = settings.token();
    if (token == null || token.isEmpty()) {
      return Response.refusal(
          "403 Forbidden", "Beyond loopback, only /metrics is open until firn.http.token is set");
    }
    byte[] offered = secretIn(request.header("authorization")).getBytes(UTF_8);
    return MessageDigest.isEqual(offered, token.getBytes(UTF_8))
        ? null
        : Response.refusal(
            "401 Unauthorized",
            "Send firn.http.token as a bearer token, or as the password of any user",
            "WWW-Authenticate: Basic realm=\"Firn\", charset=\"UTF-8\"");
  }

  /**
   * Any web site can point a name of its own at this address, and a browser then lets it read. The
   * port is free, since tunnels change it. A client that names no host is not a browser.
   */
  private boolean isForeign(String header) {
    String host = header.replaceFirst(":\\d+$", "").toLowerCase(Locale.ROOT);
    return !(header.isEmpty()
        || host.matches(LOOPBACK)
        || host.equalsIgnoreCase(settings.host())
        || (!onLoopback && host.matches(ADDRESS)));
  }

  /** A browser's password dialog keeps the token out of addresses, and so out of logs. */
  private static String secretIn(String authorization) {
    String[] words = authorization.split(" +", 2);
    if (words.length < 2) {
      return "";
    }
    return switch (words[0].toLowerCase(Locale.ROOT)) {
      case "bearer" -> words[1];
      case "basic" -> passwordIn(words[1]);
      default -> "";
    };
  }

  private static String passwordIn(String encoded) {
    try {
      String login = new String(Base64.getDecoder().decode(encoded), UTF_8);
      return login.substring(login.indexOf(':') + 1);
    } catch (IllegalArgumentException notBase64) {
      return "";
    }
  }
}
