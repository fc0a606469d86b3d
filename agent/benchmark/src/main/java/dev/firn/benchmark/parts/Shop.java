package dev.firn.benchmark.parts;

import static dev.firn.benchmark.report.Figures.NONE;
import static dev.firn.benchmark.report.Figures.percent;

import dev.firn.benchmark.parts.RunningShop.Load;
import dev.firn.benchmark.race.Plan;
import dev.firn.benchmark.race.Race;
import dev.firn.benchmark.race.Turns;
import dev.firn.benchmark.report.Figures;
import dev.firn.benchmark.report.Table;
import dev.firn.benchmark.report.Target;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.MySql;
import dev.firn.it.harness.Postgres;
import dev.firn.it.harness.Vendor;
import java.time.Duration;
import java.util.List;

/**
 * The test application under its own load, with Firn's default settings. Each contestant has a
 * server to itself, where the others' orders would otherwise be outside writes.
 */
public final class Shop {
  private static final int THREADS = 4;
  private static final Duration WINDOW = Duration.ofMillis(500);
  private static final String PAGE_COMPARED = "/categories/3?page=2";

  private final Plan plan;
  private final Vendor vendor;
  private final Table table;

  private Shop(Plan plan, Vendor vendor, String title) {
    this.plan = plan;
    this.vendor = vendor;
    table =
        new Table(
            "shop: " + title,
            "Contestant",
            "Calls a second",
            "Give or take",
            "Ratio",
            "Target",
            "Result",
            "Hits",
            "Reasons");
  }

  public static void measure(Plan plan) throws Exception {
    measure(plan, Vendor.POSTGRES, "PostgreSQL");
    measure(plan, Vendor.MYSQL, "MySQL");
  }

  private static void measure(Plan plan, Vendor vendor, String title) throws Exception {
    if (plan.begins(title)) {
      new Shop(plan, vendor, title).race();
      plan.close();
    }
  }

  private void race() throws Exception {
    RunningShop plain = open("no agent", plan.noAgent());
    RunningShop strict = open("strict", plan.firn("firn.mode=cache"));
    RunningShop bounded =
        open("200 ms bound", plan.firn("firn.mode=cache", "firn.cache.staleness=200ms"));
    List<RunningShop> shops = List.of(plain, strict, bounded);
    // A single thread leaves a core to the compiler, which has much to do in Spring and Hibernate.
    Turns.take(1, shops, shop -> shop.load(1, plan.seconds(12)));
    Turns.take(1, shops, shop -> shop.load(THREADS, plan.seconds(4)));

    Metrics strictBefore = strict.jvm().metrics();
    Metrics boundedBefore = bounded.jvm().metrics();
    Turns<RunningShop, Load> turns =
        Turns.take(plan.rounds(11), shops, shop -> shop.load(THREADS, WINDOW));
    double base = turns.median(plain, Load::callsPerSecond);
    table.row(
        plain.name(), base, turns.margin(plain, Load::callsPerSecond), 1, NONE, NONE, NONE, NONE);
    add(strict, turns, base, Target.atLeast(0.9), strictBefore);
    add(bounded, turns, base, Target.atLeast(3), boundedBefore);
    for (RunningShop shop : shops) {
      if (!shop.get(PAGE_COMPARED).equals(plain.get(PAGE_COMPARED))) {
        throw new IllegalStateException("The shop shows different data (" + shop.name() + ")");
      }
    }
    table.print();
  }

  private RunningShop open(String name, Launch launch) throws Exception {
    Database database =
        vendor == Vendor.POSTGRES
            ? plan.own(Postgres.start("autovacuum=on")).newDatabase()
            : plan.own(MySql.start(vendor)).newDatabase();
    RunningShop shop = RunningShop.open(plan, name, launch, database);
    String analyze = vendor == Vendor.POSTGRES ? "analyze " : "analyze table ";
    database.outside(analyze + "shop_category, shop_product, shop_review, shop_stock, shop_order");
    return shop;
  }

  private void add(
      RunningShop shop, Turns<RunningShop, Load> turns, double base, Target target, Metrics before)
      throws Exception {
    Metrics executions = Race.executionsSince(shop.jvm(), before);
    double rate = turns.median(shop, Load::callsPerSecond);
    table.row(
        shop.name(),
        rate,
        turns.margin(shop, Load::callsPerSecond),
        rate / base,
        target,
        target.verdict(rate / base),
        percent((double) executions.hits() / executions.executions()),
        Figures.reasons(executions));
  }
}
