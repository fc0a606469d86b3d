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
  DRIVERS("cache.drivers"),
  VERIFY("cache.verify"),
  MIN_COST("cache.min-cost"),
  MAX_SIZE("cache.max-size"),
  IDLE("cache.idle"),
  MAX_AGE("cache.max-age"),
  KEPT_SIZE("results.max-size"),
  HTTP_HOST("http.host"),
  HTTP_PORT("http.port"),
  HTTP_TOKEN("http.token"),
  FEED("postgres.feed"),
  FEED_USER("postgres.feed.user"),
  FEED_PASSWORD("postgres.feed.password"),
  PROFILE("profile"),
  PROFILE_MIN_DURATION("profile.min-duration"),
  QUEUE_LIMIT("queue.limit"),
  QUEUE_TIMEOUT("queue.timeout"),
  WAREHOUSE_DIR("warehouse.dir"),
  WAREHOUSE_MAX_SIZE("warehouse.max-size"),
  WAREHOUSE_MEMORY("warehouse.memory"),
  WAREHOUSE_THREADS("warehouse.threads"),
  WAREHOUSE_IDLE("warehouse.idle"),
  SHARED_URL("shared.url"),
  SHARED_PASSWORD("shared.password"),
  SHARED_SECRET("shared.secret");

  static final String PREFIX = "firn.";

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
      if (distance < least) {
        nearest = name;
        least = distance;
      }
    }
    return nearest;
  }

  /** Whether the text is this name but for a slip of the fingers or a forgotten group. */
  boolean resembles(String typed) {
    // Two slips turn a short word into another: FIRN_HOME is not meant as the mode.
    return distanceTo(typed) <= (bare(typed).length() <= 5 ? 1 : 2);
  }

  /** Whether the text is some name with a slip in its prefix, such as {@code frin.mode}. */
  static boolean hasMistypedPrefix(String typed) {
    String folded = fold(typed);
    int dot = folded.indexOf('.');
    return dot > 0
        && find(folded.substring(dot + 1)) != null
        && edits(folded.substring(0, dot + 1), PREFIX) <= 1;
  }

  private int distanceTo(String typed) {
    String bare = bare(typed);
    int ungrouped = edits(bare, folded.substring(folded.indexOf('.') + 1));
    return Math.min(Math.min(edits(bare, folded), edits(bare, PREFIX + folded)), ungrouped);
  }

  /** How many letters must be added, dropped, replaced or swapped with their neighbour. */
  private static int edits(String from, String to) {
    int[][] cost = new int[from.length() + 1][to.length() + 1];
    for (int i = 0; i <= from.length(); i++) {
      for (int j = 0; j <= to.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        int replace = cost[i - 1][j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        cost[i][j] = Math.min(replace, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && from.charAt(i - 1) == to.charAt(j - 2)
            && from.charAt(i - 2) == to.charAt(j - 1)) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[from.length()][to.length()];
  }

  /** Whether a change takes effect while Firn runs. */
  boolean isLive() {
    return this != CONFIG && this != DRIVERS && !folded.startsWith(FEED.folded);
  }

  boolean isSecret() {
    return this == HTTP_TOKEN || this == FEED_PASSWORD || folded.startsWith("shared.");
  }

  boolean isList() {
    return this == INCLUDE || this == DRIVERS || this == EXCLUDE || this == STALENESS_FOR;
  }

  /** Whether caching without this setting could do what its author meant to forbid. */
  boolean guardsCache() {
    return this == MODE || this == CONFIG || folded.startsWith("cache.");
  }
}
