package dev.firn.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;

/** A command and its words. They travel between NUL bytes, which no command line can hold. */
public record Request(String command, List<String> words) {
  public byte[] encode() {
    StringBuilder text = new StringBuilder(command);
    words.forEach(word -> text.append('\0').append(word));
    return text.toString().getBytes(UTF_8);
  }

  static Request decode(byte[] bytes) {
    List<String> parts = List.of(new String(bytes, UTF_8).split("\0", -1));
    return new Request(parts.get(0), parts.subList(1, parts.size()));
  }

  /** Leaves out the words, which may hold secrets. */
  @Override
  public String toString() {
    return command;
  }
}
