package dev.firn.log;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Firn's few lines on standard error. No logging framework is touched: starting one early can break
 * the application's own set-up.
 */
public final class Log {
  private static final int MAX_TOPICS = 200;
  private static final Set<String> topics = ConcurrentHashMap.newKeySet();

  private static volatile @Nullable Consumer<String> listener;

  private Log() {}

  /** Also hands each line to the listener, until this is called with null. */
  public static void copyTo(@Nullable Consumer<String> newListener) {
    listener = newListener;
  }

  /** Prints one line. Control characters are blanked, so that no text can forge another line. */
  public static void line(String message) {
    String line = message.replaceAll("\\p{Cc}", " ");
    System.err.println("[firn] " + line);
    Consumer<String> copy = listener;
    if (copy != null) {
      copy.accept(line);
    }
  }

  /** Prints the first message on a topic and drops the rest. */
  public static void once(String topic, String message) {
    if (topics.size() < MAX_TOPICS && topics.add(topic)) {
      line(message);
    }
  }
}
