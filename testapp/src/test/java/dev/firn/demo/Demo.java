package dev.firn.demo;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The tour that {@code testapp/demo} gives. */
public final class Demo {
  private static final String ROW = "  %-10s %11s %15s   %s%n";

  /** Firn analyses a new query in the background. */
  private static final long PAUSE_MILLIS = 400;

  private final ShopUnderFirn shop;
  private final PrintStream out;

  Demo(ShopUnderFirn shop, PrintStream out) {
    this.shop = shop;
    this.out = out;
  }

  /** Takes the agent's jar, the shop's jar and the shop's own arguments or a JDBC URL. */
  public static void main(String[] arguments) throws InterruptedException {
    Path agent = Path.of(arguments[0]);
    List<String> rest =
        Stream.of(arguments)
            .skip(2)
            .map(given -> given.startsWith("jdbc:") ? "--spring.datasource.url=" + given : given)
            .toList();
    boolean postgres = rest.stream().anyMatch(argument -> argument.contains("jdbc:postgresql:"));
    List<String> settings = settings(postgres, agent);
    System.out.println(
        "Starting the shop with -javaagent:firn-agent.jar " + String.join(" ", settings));
    try (var shop = ShopUnderFirn.start(agent, settings, Path.of(arguments[1]), rest)) {
      new Demo(shop, System.out).tour(postgres);
      if (Boolean.getBoolean("demo.interactive")) {
        System.out.printf("%nBoth stay up until you press Enter.%n");
        System.in.read();
      }
    } catch (IOException e) {
      System.err.println("The demo stopped: " + e.getMessage());
      System.exit(1);
    }
  }

  void tour(boolean postgres) throws IOException, InterruptedException {
    // Wakes the web layer, whose first request is slow for reasons of its own.
    shop.send("GET", "/products/1");

    out.printf("%nA sales report that reads every order, asked for over HTTP:%n%n");
    out.printf(ROW, "request", "time", "total revenue", "who answered");
    report(4);
    out.printf("%nA customer places an order, so the cached report is out of date:%n%n");
    shop.send("POST", "/orders?customer=1&product=7");
    report(3);
    if (postgres) {
      new TierWalk(shop, out).walk();
    } else {
      out.printf("%nGive a PostgreSQL URL to see the warehouse and metadata tiers too.%n");
    }
    out.printf("%nMetrics: %s%nShop:    %s/report%n", shop.metricsAddress(), shop.address());
  }

  private void report(int times) throws IOException, InterruptedException {
    for (int i = 0; i < times; i++) {
      Visit visit = Visit.to(shop, "/report");
      out.printf(ROW, visit.path(), visit.time(), visit.revenue(), visit.answeredBy());
      Thread.sleep(PAUSE_MILLIS);
    }
  }

  /** With no minimum cost, Firn copies a table at its second scan and not at about its tenth. */
  private static List<String> settings(boolean postgres, Path agent) {
    Path copies = agent.toAbsolutePath().resolveSibling("demo-warehouse");
    return postgres
        ? List.of("-Dfirn.mode=cache", "-Dfirn.cache.min-cost=0", "-Dfirn.warehouse.dir=" + copies)
        : List.of("-Dfirn.mode=cache");
  }
}
