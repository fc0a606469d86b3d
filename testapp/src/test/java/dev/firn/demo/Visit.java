package dev.firn.demo;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** One request to the shop. Who answered its queries is read from Firn's metrics. */
record Visit(String path, String body, double millis, String answeredBy) {
  private static final Pattern REVENUE = Pattern.compile("\"revenue\":([\\d.]+)");

  static Visit to(ShopUnderFirn shop, String path) throws IOException, InterruptedException {
    Map<String, Long> before = shop.executions();
    long start = System.nanoTime();
    String body = shop.send("GET", path);
    double millis = (System.nanoTime() - start) / 1e6;
    String answeredBy =
        shop.executions().entrySet().stream()
            .filter(count -> count.getValue() > before.getOrDefault(count.getKey(), 0L))
            .map(Map.Entry::getKey)
            .collect(joining("; "));
    return new Visit(path, body, millis, answeredBy);
  }

  String time() {
    return String.format(Locale.ROOT, "%,.1f ms", millis);
  }

  String revenue() {
    BigDecimal total =
        REVENUE
            .matcher(body)
            .results()
            .map(line -> new BigDecimal(line.group(1)))
            .reduce(BigDecimal.ZERO, BigDecimal::add);
    return String.format(Locale.ROOT, "%,.2f", total);
  }
}
