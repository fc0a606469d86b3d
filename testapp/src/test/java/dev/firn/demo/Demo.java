package dev.firn.demo;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** The tour that {@code testapp/demo} gives. Who answered is read from Firn's metrics. */
public final class Demo {
  private static final String ROW = "  %-10s %11s %15s   %s%n";
  private static final Pattern REVENUE = Pattern.compile("\"revenue\":([\\d.]+)");

  /** Firn analyses a new query in the background. */
  private static final long PAUSE_MILLIS = 400;

  private final ShopUnderFirn shop;
  private final PrintStream out;

  Demo(ShopUnderFirn shop, PrintStream out) {
    this.shop = shop;
    this.out = out;
  }

  /** Takes the agent's jar, the shop's jar and the shop's own arguments. */
  public static void main(String[] arguments) throws InterruptedException {
    System.out.println("Starting the shop with -javaagent:firn-agent.jar -Dfirn.mode=cache");
    List<String> rest = List.of(arguments).subList(2, arguments.length);
    try (var shop = ShopUnderFirn.start(Path.of(arguments[0]), Path.of(arguments[1]), rest)) {
      new Demo(shop, System.out).tour();
      if (Boolean.getBoolean("demo.interactive")) {
        System.out.printf("%nBoth stay up until you press Enter.%n");
        System.in.read();
      }
    } catch (IOException e) {
      System.err.println("The demo stopped: " + e.getMessage());
      System.exit(1);
    }
  }

  void tour() throws IOException, InterruptedException {
    // Wakes the web layer, whose first request is slow for reasons of its own.
    shop.send("GET", "/products/1");

    out.printf("%nA sales report that reads every order, asked for over HTTP:%n%n");
    out.printf(ROW, "request", "time", "total revenue", "who answered");
    report(4);
    out.printf("%nA customer places an order, so the cached report is out of date:%n%n");
    shop.send("POST", "/orders?customer=1&product=7");
    report(3);
    out.printf("%nMetrics: %s%nShop:    %s/report%n", shop.metricsAddress(), shop.address());
  }

  private void report(int times) throws IOException, InterruptedException {
    for (int i = 0; i < times; i++) {
      Map<String, Long> before = shop.executions();
      long start = System.nanoTime();
      String report = shop.send("GET", "/report");
      double millis = (System.nanoTime() - start) / 1e6;
      out.printf(
          ROW,
          "/report",
          String.format(Locale.ROOT, "%,.1f ms", millis),
          String.format(Locale.ROOT, "%,.2f", revenue(report)),
          grownSince(before));
      Thread.sleep(PAUSE_MILLIS);
    }
  }

  private String grownSince(Map<String, Long> before) throws IOException, InterruptedException {
    return shop.executions().entrySet().stream()
        .filter(count -> count.getValue() > before.getOrDefault(count.getKey(), 0L))
        .map(Map.Entry::getKey)
        .collect(joining("; "));
  }

  private static BigDecimal revenue(String report) {
    return REVENUE
        .matcher(report)
        .results()
        .map(line -> new BigDecimal(line.group(1)))
        .reduce(BigDecimal.ZERO, BigDecimal::add);
  }
}
