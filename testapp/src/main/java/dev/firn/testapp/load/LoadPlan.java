package dev.firn.testapp.load;

import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * How hard to drive the shop.
 *
 * @param orders the share of calls that place an order; the rest browse
 */
public record LoadPlan(
    @DefaultValue(THREADS) int threads,
    @DefaultValue(SECONDS) double seconds,
    @DefaultValue(ORDERS) double orders) {
  public static final String THREADS = "4";
  public static final String SECONDS = "10";
  public static final String ORDERS = "0.05";

  public LoadPlan {
    requireWithin("threads", threads, 1, 256);
    requireWithin("seconds", seconds, 0, 86_400);
    requireWithin("orders", orders, 0, 1);
  }

  private static void requireWithin(String name, double value, int least, int most) {
    if (!(value >= least && value <= most)) {
      throw new IllegalArgumentException(name + " must be from " + least + " to " + most);
    }
  }
}
