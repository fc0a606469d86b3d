package dev.firn.cli;

import java.time.Duration;
import java.util.Locale;

/** Figures as people read them, in ASCII and the same in every locale. */
final class Units {
  private Units() {}

  static String time(Duration duration) {
    double seconds = duration.toSeconds() + duration.toNanosPart() / 1e9;
    if (seconds == 0) {
      return "0";
    }
    if (seconds < 1) {
      return seconds < 1e-3 ? number(seconds * 1e6) + " us" : number(seconds * 1e3) + " ms";
    }
    if (seconds < 120) {
      return number(seconds) + " s";
    }
    return seconds < 7200 ? number(seconds / 60) + " min" : number(seconds / 3600) + " h";
  }

  static String bytes(long bytes) {
    if (bytes < 1024) {
      return bytes + " B";
    }
    return bytes < 1 << 20 ? number(bytes / 1024.0) + " KB" : number(bytes / 1048576.0) + " MB";
  }

  static String count(long count) {
    return count < 10_000_000
        ? String.format(Locale.ROOT, "%,d", count)
        : number(count / 1e6) + " M";
  }

  static String statements(long count) {
    return count(count) + (count == 1 ? " statement" : " statements");
  }

  /** Only all is 100%. */
  static String share(double share) {
    return Math.min(Math.round(100 * share), share < 1 ? 99 : 100) + "%";
  }

  static String number(double value) {
    return String.format(Locale.ROOT, value < 9.95 ? "%.1f" : "%,.0f", value);
  }
}
