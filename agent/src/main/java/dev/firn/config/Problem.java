package dev.firn.config;

/**
 * Something wrong with the settings as given.
 *
 * @param stopsCaching whether it may hide a limit that was meant for the cache
 */
record Problem(String message, boolean stopsCaching) {
  private static final int MAX_EXCERPT = 60;

  /** Stops at an equals sign: after a mistyped separator, the next setting may be a secret. */
  static String excerpt(String text) {
    int equals = text.indexOf('=');
    int end = Math.min(MAX_EXCERPT, equals < 0 ? text.length() : equals + 1);
    return end == text.length() ? text : text.substring(0, end) + "...";
  }
}
