package dev.firn.config;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Reads values that must not be shown, and that {@code file:PATH} takes from a file. */
final class Secrets {
  private static final String FILE = "file:";
  private static final int MAX_BYTES = 4096;
  private static final int SHORTEST_KEY = 16;

  private Secrets() {}

  static String text(String value) {
    return value.regionMatches(true, 0, FILE, 0, FILE.length())
        ? contentOf(new File(value.substring(FILE.length()).strip()))
        : value;
  }

  static String key(String value) {
    String key = text(value);
    if (key.length() < SHORTEST_KEY) {
      throw new BadValue(
          "it needs at least " + SHORTEST_KEY + " characters: try 'openssl rand -base64 32'");
    }
    return key;
  }

  /** The same secret must come of a file whichever editor or shell saved it. */
  private static String contentOf(File file) {
    if (!file.isFile()) {
      throw new BadValue(file + (file.exists() ? " is not a regular file" : " does not exist"));
    }
    byte[] bytes;
    try (InputStream in = new FileInputStream(file)) {
      bytes = in.readNBytes(MAX_BYTES + 1);
    } catch (IOException e) {
      throw new BadValue(file + " cannot be read: " + e.getMessage());
    }
    if (bytes.length > MAX_BYTES) {
      throw new BadValue(file + " is larger than 4KB");
    }
    boolean wide = bytes.length > 0 && (bytes[0] & 0xfe) == 0xfe;
    String text = new String(bytes, wide ? UTF_16 : UTF_8).replace("\ufeff", "").strip();
    if (text.isEmpty() || text.contains("\ufffd")) {
      throw new BadValue(file + (text.isEmpty() ? " is empty" : " is not text"));
    }
    return text.replace("\r\n", "\n");
  }
}
