package dev.firn.it.shop;

import static dev.firn.it.harness.Vendor.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.history.report.Finding;
import dev.firn.history.report.Reports;
import dev.firn.it.harness.Command;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Shop;
import dev.firn.it.harness.Shown;

/** The shop's two problems that only the server can tell of, on a server's default settings. */
class ProfiledShopIT {
  /** With so many, the sales report would spill too. */
  private static final String MORE_ORDERS =
      """
      insert into shop_order (customer_id, product_id, quantity, price)
      select n.id, p.id, 1, p.price from shop_product p cross join shop_product n where n.id <= 100""";

  @On(POSTGRES)
  void namesTheJoinAndTheSortAndNothingElse(Database db) throws Exception {
    // So that healthy queries are profiled too, on a fast machine.
    Launch launch = Launch.underFirn("firn.profile=true", "firn.profile.min-duration=1ms");
    try (Shop shop = Shop.open(launch, db, 1)) {
      Reports reports = Shown.reports(shop.jvm());
      db.outside("analyze");
      for (int i = 0; i < 2; i++) {
        shop.get("/report");
      }
      shop.post("/load?seconds=1");
      assertThat(reports.findings()).isEmpty();
      assertThat(shop.jvm().metrics().sum("firn_server_queries_total")).isPositive();

      db.outside(MORE_ORDERS, "analyze");
      Command.run("set", shop.jvm().pid(), "profile.min-duration=10ms").succeeds();
      for (int i = 0; i < 2; i++) {
        shop.get("/problems/exploding-join");
        shop.get("/problems/spilling-sort");
      }
      assertThat(reports.findings())
          .satisfiesExactlyInAnyOrder(
              join -> assertNames(join, Finding.Kind.EXPLODING_JOIN, "reviewsThatAgree"),
              sort -> assertNames(sort, Finding.Kind.SPILL, "lowestRank"));
      assertThat(shop.jvm().metrics().faults()).isEmpty();
    }
  }

  private static void assertNames(Finding finding, Finding.Kind kind, String method) {
    assertThat(finding.kind()).isEqualTo(kind);
    assertThat(finding.caller().innermost()).contains(method);
  }
}
