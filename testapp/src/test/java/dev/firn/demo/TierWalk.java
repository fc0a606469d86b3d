package dev.firn.demo;

import java.io.IOException;
import java.io.PrintStream;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The part of the tour that needs PostgreSQL: cold, warehouse, result and metadata. */
final class TierWalk {
  private static final String ROW = "  %-16s %11s %15s   %s%n";
  private static final Pattern FIRST_NUMBER = Pattern.compile("\\d+");
  private static final int MOST_TRIES = 60;
  private static final long PAUSE_MILLIS = 1_000;

  private final ShopUnderFirn shop;
  private final PrintStream out;
  private int lowestPrice;

  TierWalk(ShopUnderFirn shop, PrintStream out) {
    this.shop = shop;
    this.out = out;
  }

  void walk() throws IOException, InterruptedException {
    out.printf("%nCold: sales from a price upwards. Each price makes a new query:%n%n");
    out.printf(ROW, "request", "time", "answer", "who answered");
    showSales(newSales());
    showSales(newSales());

    out.printf("%nWarehouse: Firn copies those columns, and answers new prices itself:%n%n");
    showSales(awaitWarehouse());
    Visit latest = newSales();
    showSales(latest);

    out.printf("%nResult: the same question again needs no computing:%n%n");
    showSales(Visit.to(shop, latest.path()));

    out.printf("%nMetadata: a summary counts the orders, so Hibernate's own count is known:%n%n");
    showOrders(Visit.to(shop, "/orders/summary"));
    showOrders(Visit.to(shop, "/orders/count"));
  }

  /** Gives up in the end, and the row then shows who answered instead. */
  private Visit awaitWarehouse() throws IOException, InterruptedException {
    Visit visit = newSales();
    for (int i = 0; i < MOST_TRIES && !visit.answeredBy().contains("warehouse"); i++) {
      Thread.sleep(PAUSE_MILLIS);
      visit = newSales();
    }
    return visit;
  }

  private Visit newSales() throws IOException, InterruptedException {
    return Visit.to(shop, "/sales?from=" + ++lowestPrice);
  }

  private void showSales(Visit visit) {
    out.printf(ROW, visit.path(), visit.time(), visit.revenue(), visit.answeredBy());
  }

  private void showOrders(Visit visit) {
    Matcher count = FIRST_NUMBER.matcher(visit.body());
    String orders =
        count.find() ? String.format(Locale.ROOT, "%,d", Long.parseLong(count.group())) : "";
    out.printf(ROW, visit.path(), visit.time(), orders, visit.answeredBy());
  }
}
