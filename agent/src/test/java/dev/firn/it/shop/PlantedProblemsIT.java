package dev.firn.it.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.firn.history.report.Advice;
import dev.firn.history.report.Finding;
import dev.firn.history.report.Reports;
import dev.firn.it.harness.Await;
import dev.firn.it.harness.Command;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.Shop;
import dev.firn.it.harness.Shown;
import dev.firn.it.harness.Vendor;
import dev.firn.model.Reason;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** One shop on PostgreSQL: advised, cached, healthy, and then with its problems. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class PlantedProblemsIT {
  private static final String REPORT = "count(distinct o.customer_id)";
  private static final String CLEAN = "\"errors\":0,\"wrongAnswers\":0,";

  private static Shop shop;
  private static Reports reports;

  @BeforeAll
  static void open() throws Exception {
    shop = Shop.open(Launch.underFirn(), Vendor.POSTGRES.newDatabase(), 10);
    reports = Shown.reports(shop.jvm());
  }

  @AfterAll
  static void close() throws Exception {
    if (shop != null) {
      try (Shop closing = shop) {
        assertThat(closing.jvm().metrics().faults()).isEmpty();
      }
    }
  }

  @Test
  @Order(1)
  void projectsTheHitRatioThatTheCacheThenReaches() throws Exception {
    Advice projected = visit();
    assertThat(projected.basis()).isEqualTo(Advice.Basis.UPPER_BOUND);
    assertThat(projected.caveat()).contains("upper bounds");
    assertThat(report(projected).saved()).isPositive();
    assertThat(report(projected).bytes()).isPositive();
    assertThat(projected.others())
        .map(Advice.Item::obstacle)
        .contains(Reason.WRITE, Reason.LOCKING_READ);

    set("cache.min-cost=0");
    Advice projectedForAll = reports.advice();
    set("mode=cache");
    Advice measuredForAll = visit();
    assertThat(measuredForAll.basis()).isEqualTo(Advice.Basis.MEASURED);
    assertThat(measuredForAll.hitRatio())
        .isGreaterThan(0.5)
        .isCloseTo(projectedForAll.hitRatio(), within(0.05));

    // By default the cache times the quick queries, so only the report's fate is certain.
    set("cache.min-cost=auto");
    Advice measured = visit();
    assertThat(report(measured).hitRatio())
        .isGreaterThan(0.5)
        .isCloseTo(report(projected).hitRatio(), within(0.05));
  }

  @Test
  @Order(2)
  void theLoadGetsNoWrongAnswerFromTheCache() throws Exception {
    assertThat(shop.post("/load?seconds=2")).contains(CLEAN).doesNotContain("\"orders\":0,");
  }

  @Test
  @Order(3)
  void aHealthyRunHasNoFindings() throws Exception {
    set("mode=observe");
    assertThat(shop.post("/load?seconds=2")).contains(CLEAN);
    shop.get("/report");

    assertThat(reports.findings()).isEmpty();
    assertThat(reports.overview().executions()).isEqualTo(shop.jvm().metrics().executions());
  }

  @Test
  @Order(4)
  void namesTheLoopAndItsCode() throws Exception {
    shop.get("/problems/n-plus-one");

    assertThat(reports.findings()).map(Finding::kind).containsExactly(Finding.Kind.N_PLUS_ONE);
    Finding loop = reports.findings().get(0);
    assertThat(loop.query().table()).isEqualTo("shop_stock");
    assertThat(loop.why()).contains("50");
    assertThat(loop.caller().innermost()).matches(".*StockList.unitsIn\\(StockList.java:\\d+\\)");
  }

  @Test
  @Order(5)
  void namesTheStarvedPoolAndChartsItsQueue() throws Exception {
    shop.get("/problems/starved-pool");

    assertThat(reports.findings())
        .filteredOn(finding -> finding.kind() == Finding.Kind.POOL_QUEUING)
        .singleElement()
        .satisfies(pool -> assertThat(pool.caller().frames()).anyMatch(f -> f.contains("payFor")));
    Await.until(
        "a queue in the chart",
        () -> reports.overview().lastMinutes().stream().anyMatch(load -> load.queued() > 1));
  }

  /** The same visits each time, so that both modes see the same repeats. */
  private static Advice visit() throws Exception {
    SplittableRandom random = new SplittableRandom(5);
    for (int i = 1; i <= 400; i++) {
      int product = 1 + random.nextInt(20);
      if (i % 50 == 0) {
        shop.post("/orders?customer=1&product=" + product);
      } else {
        shop.get(i % 5 == 0 ? "/report" : "/products/" + product);
      }
    }
    return reports.advice();
  }

  private static Advice.Item report(Advice advice) {
    return advice.worthCaching().stream()
        .filter(item -> item.query().text().contains(REPORT))
        .findAny()
        .orElseThrow();
  }

  private static void set(String setting) throws Exception {
    Command.run("set", shop.jvm().pid(), setting).succeeds();
  }
}
