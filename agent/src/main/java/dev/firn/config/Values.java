package dev.firn.config;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads single values as people type them. Each method throws {@link BadValue}. */
final class Values {
  private static final Pattern QUANTITY = Pattern.compile("(\\d+\\.?\\d*|\\.\\d+)\\h*(\\D*)");

  /** Keeps sums with {@code System.nanoTime()} far from overflow. */
  private static final Duration LONGEST = Duration.ofDays(3650);

  private record Quantity(double amount, String unit) {
    static Quantity parse(String text, String expected) {
      Matcher matcher = QUANTITY.matcher(text.toLowerCase(Locale.ROOT));
      if (!matcher.matches()) {
        throw new BadValue(text, expected);
      }
      return new Quantity(Double.parseDouble(matcher.group(1)), matcher.group(2));
    }
  }

  private Values() {}

  static Mode mode(String text) {
    for (Mode mode : Mode.values()) {
      if (mode.name().equalsIgnoreCase(text)) {
        return mode;
      }
    }
    throw new BadValue(text, "observe, cache or off");
  }

  static Duration duration(String text) {
    String expected = "a duration with its unit, such as 200ms, 5s, 10m, 24h or 31d";
    Quantity quantity = Quantity.parse(text, expected);
    if (quantity.amount() == 0 && quantity.unit().isEmpty()) {
      return Duration.ZERO;
    }
    ChronoUnit unit =
        switch (quantity.unit()) {
          case "us", "\u00b5s" -> ChronoUnit.MICROS;
          case "ms" -> ChronoUnit.MILLIS;
          case "s", "sec", "second", "seconds" -> ChronoUnit.SECONDS;
          case "m", "min", "minute", "minutes" -> ChronoUnit.MINUTES;
          case "h", "hour", "hours" -> ChronoUnit.HOURS;
          case "d", "day", "days" -> ChronoUnit.DAYS;
          default -> throw new BadValue(text, expected);
        };
    double nanos = quantity.amount() * unit.getDuration().toNanos();
    if (nanos > LONGEST.toNanos()) {
      throw new BadValue(text, "within the limit of " + LONGEST.toDays() + "d");
    }
    return Duration.ofNanos(Math.round(nanos));
  }

  private static long bytes(String text) {
    String expected = "a size such as 512KB, 256MB or 1GB";
    Quantity quantity = Quantity.parse(text, expected);
    long unit =
        switch (quantity.unit()) {
          case "", "b" -> 1;
          case "k", "kb", "kib" -> 1 << 10;
          case "m", "mb", "mib" -> 1 << 20;
          case "g", "gb", "gib" -> 1 << 30;
          default -> throw new BadValue(text, expected);
        };
    return Math.round(quantity.amount() * unit);
  }

  static long megabytesOrMore(String text, long least) {
    long bytes = bytes(text);
    if (bytes < least << 20) {
      throw new BadValue(text, "a size of at least " + least + "MB");
    }
    return bytes;
  }

  static long heapBytes(String text) {
    long bytes = bytes(text);
    long heap = Runtime.getRuntime().maxMemory();
    if (bytes >= heap) {
      throw new BadValue(text, "smaller than this JVM's heap of " + (heap >> 20) + "MB");
    }
    return bytes;
  }

  static double share(String text) {
    String expected = "a share from 0 to 1, such as 0.01 or 1%";
    Quantity quantity = Quantity.parse(text, expected);
    double share =
        switch (quantity.unit()) {
          case "" -> quantity.amount();
          case "%" -> quantity.amount() / 100;
          default -> throw new BadValue(text, expected);
        };
    if (share > 1) {
      throw new BadValue(text, expected);
    }
    return share;
  }

  static String sampler(String text) {
    if (!text.matches("(?i)(parentbased_)?(always_on|always_off|traceidratio)")) {
      throw new BadValue(
          text, "always_on, always_off or traceidratio, alone or after parentbased_");
    }
    return text;
  }

  static int port(String text) {
    if (!text.matches("\\d{1,5}") || Integer.parseInt(text) > 65535) {
      throw new BadValue(text, "a port from 0 to 65535");
    }
    return Integer.parseInt(text);
  }

  static int limit(String text) {
    if (text.equalsIgnoreCase("off")) {
      return 0;
    }
    if (!text.matches("\\d{1,6}")) {
      throw new BadValue(text, "a whole number below a million, or 0 for no limit");
    }
    return Integer.parseInt(text);
  }

  static int threads(String text) {
    if (!text.matches("\\d{1,3}") || Integer.parseInt(text) == 0) {
      throw new BadValue(text, "a whole number from 1 to 999");
    }
    return Integer.parseInt(text);
  }

  /** Each with a final dot. */
  static List<String> packages(String text) {
    return Stream.of(text.split("[,;\\s\\h]+"))
        .filter(name -> !name.isEmpty())
        .map(
            name -> {
              String bare = name.replaceFirst("\\.\\*?$", "");
              if (!bare.matches("[a-z_][\\w]*+(\\.[a-z_]\\w*+)++")) {
                throw new BadValue(name, "the package of a driver, such as com.informix.jdbc");
              }
              return bare + ".";
            })
        .toList();
  }

  static Path path(String text) {
    try {
      return Path.of(text).toAbsolutePath();
    } catch (InvalidPathException e) {
      throw new BadValue(text, "a path");
    }
  }

  static boolean flag(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "on", "yes", "1" -> true;
      case "false", "off", "no", "0" -> false;
      default -> throw new BadValue(text, "true or false");
    };
  }
}
