package dev.firn.config;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The settings' names, and how to find one that was typed differently or wrongly. */
enum Name {
  MODE("mode"),
  CONFIG("config"),
  STALENESS("cache.staleness"),
  STALENESS_FOR("cache.staleness-for"),
  INCLUDE("cache.include"),
  EXCLUDE("cache.exclude"),
  VERIFY("cache.verify"),
  MIN_COST("cache.min-cost"),
  MAX_SIZE("cache.max-size"),
  IDLE("cache.idle"),
  MAX_AGE("cache.max-age"),
  HTTP_HOST("http.host"),
  HTTP_PORT("http.port"),
  HTTP_TOKEN("http.token"),
  FEED("postgres.feed"),
  FEED_USER("postgres.feed.user"),
  FEED_PASSWORD("postgres.feed.password"),
  PROFILE("profile"),
  WAREHOUSE_DIR("warehouse.dir"),
  SHARED_URL("shared.url"),
  SHARED_SECRET("shared.secret");

  static final String PREFIX = "firn.";
  private static final int SLIP = 2;

  final String full;
  private final String folded;

  Name(String name) {
    full = PREFIX + name;
    folded = fold(name);
  }

  /** Drops the differences between a property's spelling and an environment variable's. */
  static String fold(String typed) {
    return typed.toLowerCase(Locale.ROOT).replace('_', '.').replace('-', '.');
  }

  private static String bare(String typed) {
    String folded = fold(typed);
    return folded.startsWith(PREFIX) ? folded.substring(PREFIX.length()) : folded;
  }

  static @Nullable Name find(String typed) {
    String bare = bare(typed);
    for (Name name : values()) {
      if (name.folded.equals(bare)) {
        return name;
      }
    }
    return null;
  }

  static Name nearest(String typed) {
    Name nearest = MODE;
    int least = Integer.MAX_VALUE;
    for (Name name : values()) {
      int distance = name.distanceTo(typed);
      if (name.isAvailable() && distance < least) {
        nearest = name;
        least = distance;
      }
    }
    return nearest;
  }

  /** Whether the text is this name but for a slip of the fingers or a forgotten group. */
  boolean resembles(String typed) {
    return distanceTo(typed) <= SLIP;
  }

  /** Whether the text is some name with a slip in its prefix, such as {@code frin.mode}. */
  static boolean hasMistypedPrefix(String typed) {
    String folded = fold(typed);
    int dot = folded.indexOf('.');
    return dot > 0
        && edits(folded.substring(0, dot + 1), PREFIX) <= SLIP
        && find(folded.substring(dot + 1)) != null;
  }

  private int distanceTo(String typed) {
    String bare = bare(typed);
    int ungrouped = edits(bare, folded.substring(folded.indexOf('.') + 1));
    return Math.min(Math.min(edits(bare, folded), edits(bare, PREFIX + folded)), ungrouped);
  }

  /** The Levenshtein distance. */
  private static int edits(String from, String to) {
    int[] row = new int[to.length() + 1];
    for (int j = 0; j < row.length; j++) {
      row[j] = j;
    }
    for (int i = 0; i < from.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 1; j < row.length; j++) {
        int replace = diagonal + (from.charAt(i) == to.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[to.length()];
  }

  boolean isAvailable() {
    return switch (this) {
      case PROFILE, WAREHOUSE_DIR, SHARED_URL, SHARED_SECRET -> false;
      default -> true;
    };
  }

  boolean isList() {
    return this == INCLUDE || this == EXCLUDE || this == STALENESS_FOR;
  }

  /** Whether caching without this setting could do what its author meant to forbid. */
  boolean guardsCache() {
    return this == MODE || this == CONFIG || folded.startsWith("cache.");
  }
}
