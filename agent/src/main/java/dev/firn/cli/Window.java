package dev.firn.cli;

import java.util.Optional;

/** The size of the terminal on standard output. */
record Window(int rows, int columns) {
  private static final Window USUAL = new Window(24, 80);

  /** Empty for a pipe, a file, or a terminal that takes no escape sequences. */
  static Optional<Window> measure() {
    return "dumb".equals(System.getenv("TERM"))
        ? Optional.empty()
        : Stty.run("size").map(Window::parse);
  }

  private static Window parse(String size) {
    String[] words = size.split(" ", -1);
    Window window = new Window(Integer.parseInt(words[0]), Integer.parseInt(words[1]));
    return window.rows == 0 || window.columns == 0 ? USUAL : window;
  }
}
