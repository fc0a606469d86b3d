package dev.firn.cli;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Redraws a report on the terminal's second screen, and leaves the terminal as it was. */
final class Screen {
  private static final Duration REFRESH = Duration.ofSeconds(2);
  private static final long KEY_POLL_MILLIS = 50;
  private static final String ENTER = "\033[?1049h\033[?25l";
  private static final String LEAVE = "\033[?25h\033[?1049l";
  private static final String HOME = "\033[H";
  private static final String ERASE_LINE = "\033[K";
  private static final String ERASE_BELOW = "\033[J";

  private final Optional<String> oldSettings = Stty.run("-g");
  private boolean left;

  private Screen() {}

  /** Goes on until the user quits, or the question fails. */
  static <T> void watch(Question<T> question, BiConsumer<T, Sheet> view)
      throws IOException, InterruptedException {
    T report = question.ask();
    Screen screen = new Screen();
    Runtime.getRuntime().addShutdownHook(new Thread(screen::leave));
    Stty.run("-icanon -echo");
    screen.send(ENTER);
    try {
      for (Optional<Window> size = Window.measure(); size.isPresent(); size = Window.measure()) {
        Sheet sheet = Sheet.filling(size.get());
        view.accept(report, sheet);
        screen.send(HOME + String.join(ERASE_LINE + "\n", sheet.lines()) + ERASE_BELOW);
        if (userQuits()) {
          break;
        }
        report = question.ask();
      }
    } finally {
      screen.leave();
    }
  }

  /** Waits until the next frame is due. */
  private static boolean userQuits() throws IOException, InterruptedException {
    for (long waited = 0; waited < REFRESH.toMillis(); waited += KEY_POLL_MILLIS) {
      byte[] typed = System.in.readNBytes(Math.min(System.in.available(), 1024));
      if (new String(typed, US_ASCII).contains("q")) {
        return true;
      }
      Thread.sleep(KEY_POLL_MILLIS);
    }
    return false;
  }

  private synchronized void send(String text) {
    if (!left) {
      System.out.print(text);
      System.out.flush();
    }
  }

  private synchronized void leave() {
    if (!left) {
      send(LEAVE);
      oldSettings.ifPresent(Stty::run);
      left = true;
    }
  }
}
