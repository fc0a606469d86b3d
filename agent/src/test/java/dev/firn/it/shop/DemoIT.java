package dev.firn.it.shop;

import static dev.firn.it.harness.Vendor.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Shop;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The tour that {@code testapp/demo} gives. */
class DemoIT {
  private record Request(String revenue, boolean hit) {}

  @Test
  void theReportGoesColdCachedInvalidatedAndCachedAgain() throws Exception {
    String printed = tour("--shop.past-customers=20");
    String[] halves = printed.split("places an order", 2);
    List<Request> before = requests(halves[0]);
    List<Request> after = requests(halves[1]);
    for (List<Request> half : List.of(before, after)) {
      String revenue = half.get(0).revenue;
      assertThat(half)
          .as(printed)
          .startsWith(new Request(revenue, false))
          .endsWith(new Request(revenue, true));
    }
    assertThat(after.get(0).revenue).isNotEqualTo(before.get(0).revenue);
  }

  @On(POSTGRES)
  void walksThroughEachTierOnPostgres(Database db) throws Exception {
    String url = db.withOption("user=" + db.user() + "&password=" + db.password()).url();
    String printed = tour(url, "--shop.past-customers=20");

    String[] stages = printed.split("(?m)^(Cold|Warehouse|Result|Metadata): ", -1);
    assertThat(stages).as(printed).hasSize(5);
    assertThat(stages[1]).contains("the database (miss").doesNotContain("(hit)");
    assertThat(stages[2]).contains("warehouse tier (hit)").doesNotContain("the database");
    assertThat(stages[3]).contains("result tier (hit)");
    assertThat(stages[4]).containsPattern("/orders/count .* 20,001 +Firn's metadata tier");
    Matcher sales = Pattern.compile("from=(\\d+) .* ms +(\\S+)").matcher(stages[2]);
    assertThat(sales.find()).isTrue();
    assertThat(
            db.outsideRows(
                "select sum(quantity * price) from shop_order where price >= " + sales.group(1)))
        .containsExactly(sales.group(2).replace(",", ""));
  }

  private static String tour(String... arguments) throws Exception {
    List<String> all = new ArrayList<>(List.of("dev.firn.demo.Demo", Launch.AGENT_JAR.toString()));
    all.add(Shop.built("testapp.jar").toString());
    all.addAll(List.of(arguments));
    try (Jvm demo =
        Launch.withoutAgent()
            .classPath(Shop.built("test-classes"))
            .startProgram(all.toArray(String[]::new))) {
      assertThat(demo.awaitExit()).as(demo.output()).isZero();
      return demo.output();
    }
  }

  private static List<Request> requests(String printed) {
    return printed
        .lines()
        .map(String::strip)
        .filter(line -> line.startsWith("/report"))
        .map(line -> new Request(line.split(" +", -1)[3], line.endsWith("(hit)")))
        .toList();
  }
}
