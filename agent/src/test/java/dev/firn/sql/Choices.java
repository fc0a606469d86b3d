package dev.firn.sql;

import java.util.List;

/** Turns a fuzzer's bytes into decisions. When they run out, each takes its first option. */
final class Choices {
  private final byte[] bytes;
  private int next;

  Choices(byte[] bytes) {
    this.bytes = bytes;
  }

  boolean remain() {
    return next < bytes.length;
  }

  int below(int bound) {
    return remain() ? Byte.toUnsignedInt(bytes[next++]) % bound : 0;
  }

  <T> T among(List<T> options) {
    return options.get(below(options.size()));
  }

  /** Mostly one of the pieces, and sometimes any character at all. */
  String piece(List<String> pieces) {
    return switch (below(8)) {
      case 6 -> String.valueOf((char) below(128));
      case 7 -> String.valueOf((char) (below(256) << 8 | below(256)));
      default -> among(pieces);
    };
  }
}
