package dev.firn.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;

/**
 * The answer to a {@link Request}.
 *
 * @param body lines for the user, or JSON where the command asks for data
 */
public record Reply(Status status, String body) {
  byte[] encode() {
    return ((char) status.code + body).getBytes(UTF_8);
  }

  public static Reply decode(byte[] bytes) throws EOFException {
    if (bytes.length == 0) {
      throw new EOFException("the JVM closed the connection without an answer");
    }
    return new Reply(Status.of(bytes[0]), new String(bytes, 1, bytes.length - 1, UTF_8));
  }
}
