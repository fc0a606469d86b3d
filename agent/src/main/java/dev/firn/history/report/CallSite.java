package dev.firn.history.report;

import java.util.List;

/**
 * The application's own frames of a stack, without those of drivers, pools and frameworks.
 *
 * @param frames at least one, the innermost first, each as {@code a.Shop.order(Shop.java:12)}
 */
public record CallSite(List<String> frames) {
  public CallSite {
    frames = List.copyOf(frames);
  }

  public String innermost() {
    return frames.get(0);
  }
}
