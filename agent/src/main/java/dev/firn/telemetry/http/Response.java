package dev.firn.telemetry.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;

/**
 * A whole answer.
 *
 * @param status the code and its phrase
 */
public record Response(String status, String contentType, String body) {
  public static Response ok(String contentType, String body) {
    return new Response("200 OK", contentType, body);
  }

  static Response refusal(String status, String cause) {
    return new Response(status, "text/plain; charset=utf-8", cause + "\n");
  }

  void write(OutputStream out, boolean withBody) throws IOException {
    byte[] bytes = body.getBytes(UTF_8);
    String head =
        String.join(
            "\r\n",
            "HTTP/1.1 " + status,
            "Content-Type: " + contentType,
            "Content-Length: " + bytes.length,
            "X-Content-Type-Options: nosniff",
            "Allow: GET, HEAD",
            "Connection: close",
            "\r\n");
    out.write(head.getBytes(UTF_8));
    if (withBody) {
      out.write(bytes);
    }
  }
}
