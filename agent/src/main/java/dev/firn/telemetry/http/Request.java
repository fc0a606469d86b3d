package dev.firn.telemetry.http;

import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/**
 * The head of an HTTP request.
 *
 * @param headers by name in lower case
 */
public record Request(String method, String path, String query, Map<String, String> headers) {
  private static final int MAX_BYTES = 16 * 1024;

  /** The header's value, or the empty text. */
  public String header(String name) {
    return headers.getOrDefault(name, "");
  }

  /** The path, up to and with its second slash. */
  String section() {
    int slash = path.indexOf('/', 1);
    return slash < 0 ? path : path.substring(0, slash + 1);
  }

  static Request read(InputStream in) throws IOException {
    String[] lines = head(in).split("\n", -1);
    String[] start = lines[0].split(" ", -1);
    if (start.length != 3 || !start[2].startsWith("HTTP/1.")) {
      throw new ProtocolException("This port speaks plain HTTP/1.1");
    }
    Map<String, String> headers = new HashMap<>();
    for (int i = 1; i < lines.length; i++) {
      String[] header = lines[i].split(":", 2);
      if (header.length == 2) {
        headers.put(header[0].toLowerCase(Locale.ROOT), header[1].strip());
      }
    }
    String[] target = start[1].split("\\?", 2);
    return new Request(start[0], target[0], target.length == 2 ? target[1] : "", headers);
  }

  private static String head(InputStream in) throws IOException {
    StringBuilder head = new StringBuilder();
    for (int count = 0, previous = 0; count < MAX_BYTES; count++) {
      int next = in.read();
      if (next < 0 || (next == '\n' && previous == '\n')) {
        return head.toString();
      }
      if (next != '\r') {
        head.append((char) next);
        previous = next;
      }
    }
    throw new ProtocolException("The request's head is longer than " + MAX_BYTES + " bytes");
  }
}
