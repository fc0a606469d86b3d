package dev.firn.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The packaged shop under the packaged agent. */
class DemoIT {
  private record Request(String revenue, boolean hit) {}

  private static ShopUnderFirn shop;

  @BeforeAll
  static void open() throws Exception {
    shop =
        ShopUnderFirn.start(
            Path.of("../agent/target/firn-agent.jar"),
            Path.of("target/testapp.jar"),
            List.of("--shop.past-customers=20"));
  }

  @AfterAll
  static void close() throws InterruptedException {
    if (shop != null) {
      shop.close();
    }
  }

  @Test
  void theReportGoesColdCachedInvalidatedAndCachedAgain() throws Exception {
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    new Demo(shop, new PrintStream(printed, true, UTF_8)).tour();

    String[] halves = printed.toString(UTF_8).split("places an order", 2);
    List<Request> before = requests(halves[0]);
    List<Request> after = requests(halves[1]);
    for (List<Request> half : List.of(before, after)) {
      String revenue = half.get(0).revenue;
      assertThat(half)
          .as(printed.toString(UTF_8))
          .startsWith(new Request(revenue, false))
          .endsWith(new Request(revenue, true));
    }
    assertThat(after.get(0).revenue).isNotEqualTo(before.get(0).revenue);
  }

  @Test
  void theLoadGetsNoWrongAnswer() throws Exception {
    assertThat(shop.send("POST", "/load?seconds=3"))
        .contains("\"errors\":0,", "\"wrongAnswers\":0,")
        .doesNotContain("\"orders\":0,");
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
