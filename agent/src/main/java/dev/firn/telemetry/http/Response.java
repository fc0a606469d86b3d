package dev.firn.telemetry.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/**
 * A whole answer.
 *
 * @param status the code and its phrase
 * @param headers whole lines, besides those that every answer has
 */
public record Response(String status, String contentType, String body, List<String> headers) {
  /** A page may load this server's files and nothing else, and may not turn text into markup. */
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
          + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'; trusted-types 'none'";

  public static Response ok(String contentType, String body) {
    return new Response("200 OK", contentType, body, List.of());
  }

  public static Response notFound(String cause) {
    return refusal("404 Not Found", cause);
  }

  static Response refusal(String status, String cause, String... headers) {
    return new Response(status, "text/plain; charset=utf-8", cause + "\n", List.of(headers));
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
            "Content-Security-Policy: " + POLICY,
            "Cross-Origin-Resource-Policy: same-origin",
            "Cache-Control: no-store",
            "Allow: GET, HEAD",
            "Connection: close",
            headers.stream().map(line -> line + "\r\n").collect(joining("", "", "\r\n")));
    out.write(head.getBytes(UTF_8));
    if (withBody) {
      out.write(bytes);
    }
  }
}
