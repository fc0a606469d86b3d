package dev.firn.it.shop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.Shop;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The tour that {@code testapp/demo} gives. */
class DemoIT {
  private record Request(String revenue, boolean hit) {}

  @Test
  void theReportGoesColdCachedInvalidatedAndCachedAgain() throws Exception {
    String printed = tour();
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

  private static String tour() throws Exception {
    try (Jvm demo =
        Launch.withoutAgent()
            .classPath(Shop.built("test-classes"))
            .startProgram(
                "dev.firn.demo.Demo",
                Launch.AGENT_JAR.toString(),
                Shop.built("testapp.jar").toString(),
                "--shop.past-customers=20")) {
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
