package dev.firn.log;

import java.sql.SQLException;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** Counts Firn's own failures, none of which may reach the application. */
public final class Faults {
  /** The component under which a driver that Firn cannot cache is counted. */
  public static final String DRIVER_SELF_CHECK = "driver_self_check";

  private static final Map<String, LongAdder> byComponent = new ConcurrentHashMap<>();

  private Faults() {}

  /** Counts a fault and logs the first of its kind, without its message, which may quote data. */
  public static void report(String component, Throwable fault) {
    try {
      countAndLog(component, fault);
    } catch (VirtualMachineError e) {
      // Without heap or stack it goes untold, since the caller still has to put things right.
    }
  }

  private static void countAndLog(String component, Throwable fault) {
    byComponent.computeIfAbsent(component, unused -> new LongAdder()).increment();
    String kind =
        fault.getClass().getName()
            + (fault instanceof SQLException e ? " (SQLState " + e.getSQLState() + ")" : "");
    StackTraceElement[] frames = fault.getStackTrace();
    String place = frames.length == 0 ? "" : " at " + frames[0];
    Log.once(component + kind, "fault in " + component + ", queries are unharmed: " + kind + place);
  }

  public static Map<String, Long> counts() {
    Map<String, Long> counts = new TreeMap<>();
    byComponent.forEach((component, count) -> counts.put(component, count.sum()));
    return counts;
  }
}
