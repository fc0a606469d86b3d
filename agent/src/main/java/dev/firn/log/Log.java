package dev.firn.log;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Firn's few lines on standard error. No logging framework is touched: starting one early can break
 * the application's own set-up.
 */
public final class Log {
  private static final int MAX_TOPICS = 200;
  private static final Set<String> topics = ConcurrentHashMap.newKeySet();

  private Log() {}

  /** Prints one line. Control characters are blanked, so that no text can forge another line. */
  public static void line(String message) {
    System.err.println("[firn] " + message.replaceAll("\\p{Cc}", " "));
  }

  /** Prints the first message on a topic and drops the rest. */
  public static void once(String topic, String message) {
    if (topics.size() < MAX_TOPICS && topics.add(topic)) {
      line(message);
    }
  }
}
