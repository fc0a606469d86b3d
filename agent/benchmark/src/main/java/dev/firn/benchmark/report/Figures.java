package dev.firn.benchmark.report;

import static java.util.stream.Collectors.joining;

import dev.firn.it.harness.Metrics;
import java.math.BigDecimal;
import java.math.MathContext;
import java.text.NumberFormat;
import java.util.Locale;
import java.util.Map;

/** How figures are written. */
public final class Figures {
  /** Stands where there is no figure. */
  public static final String NONE = "-";

  private Figures() {}

  /** Three significant digits, which is more than any timing here deserves. */
  public static String number(double value) {
    if (!Double.isFinite(value)) {
      return NONE;
    }
    NumberFormat format = NumberFormat.getInstance(Locale.US);
    format.setMaximumFractionDigits(3);
    return format.format(new BigDecimal(value, new MathContext(3)));
  }

  public static String percent(double share) {
    return Double.isFinite(share) ? String.format(Locale.ROOT, "%.1f%%", 100 * share) : NONE;
  }

  /** The share of all executions that each reason took, largest first, without the tiny ones. */
  public static String reasons(Metrics metrics) {
    double all = (double) metrics.executions();
    String text =
        metrics.reasons().entrySet().stream()
            .filter(reason -> !reason.getKey().equals("none") && reason.getValue() >= all / 1000)
            .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
            .map(reason -> "`" + reason.getKey() + "` " + percent(reason.getValue() / all))
            .collect(joining(", "));
    return text.isEmpty() ? NONE : text;
  }
}
