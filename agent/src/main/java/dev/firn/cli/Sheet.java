package dev.firn.cli;

import java.util.ArrayList;
import java.util.List;

/** Lines that fit a window, and whose text cannot steer the terminal. */
final class Sheet {
  private static final int ENDLESS = Integer.MAX_VALUE;
  private static final int PROSE_WIDTH = 100;
  private static final String CUT = "...";

  /** No character before the Korean ones is wide. */
  private static final int FIRST_WIDE = 0x1100;

  private final List<String> lines = new ArrayList<>();
  private final int height;
  private final int width;

  private Sheet(int height, int width) {
    this.height = height;
    this.width = width;
  }

  /** Leaves the last column free, since terminals differ on what follows writing there. */
  static Sheet filling(Window window) {
    return new Sheet(window.rows(), window.columns() - 1);
  }

  static Sheet scrolling(Window window) {
    return new Sheet(ENDLESS, window.columns() - 1);
  }

  /** For a pipe or a file: nothing is cut, and nothing is bold. */
  static Sheet endless() {
    return new Sheet(ENDLESS, ENDLESS);
  }

  /** Replaces controls, invisible characters and those that change the direction of writing. */
  static String harmless(String text) {
    return text.replaceAll("[\\t\\n\\r]", " ")
        .replaceAll("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]", "?");
  }

  int width() {
    return width;
  }

  int height() {
    return height;
  }

  boolean isLive() {
    return height != ENDLESS;
  }

  List<String> lines() {
    return lines.subList(0, Math.min(lines.size(), height));
  }

  /** Starts a section, after a blank line. */
  void heading(String text) {
    if (!lines.isEmpty()) {
      lines.add("");
    }
    lines.add(width == ENDLESS ? fit(text) : "\033[1m" + fit(text) + "\033[0m");
  }

  void line(String text) {
    lines.add(fit(text));
  }

  /** Wraps the text under its own start, behind the label. */
  void paragraph(String label, String text) {
    int room =
        width == ENDLESS ? ENDLESS : Math.max(Math.min(width, PROSE_WIDTH) - label.length(), 2);
    String margin = label;
    for (String rest = harmless(text).strip();
        !rest.isEmpty();
        margin = " ".repeat(label.length())) {
      int end = endWithin(rest, room);
      int space = end == rest.length() ? -1 : rest.lastIndexOf(' ', end);
      end = space > 0 ? space : end;
      line(margin + rest.substring(0, end));
      rest = rest.substring(end).stripLeading();
    }
  }

  private String fit(String raw) {
    String text = harmless(raw).stripTrailing();
    if (endWithin(text, width) == text.length()) {
      return text;
    }
    String mark = width > CUT.length() ? CUT : "";
    return text.substring(0, endWithin(text, width - mark.length())) + mark;
  }

  /** Terminals disagree on which characters are wide, so all that may be are counted so. */
  private static int endWithin(String text, int columns) {
    int end = 0;
    for (int used = 0; end < text.length(); end = text.offsetByCodePoints(end, 1)) {
      used += text.codePointAt(end) < FIRST_WIDE ? 1 : 2;
      if (used > columns) {
        break;
      }
    }
    return end;
  }
}
