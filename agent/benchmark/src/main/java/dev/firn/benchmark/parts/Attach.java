package dev.firn.benchmark.parts;

import static dev.firn.benchmark.report.Figures.NONE;

import dev.firn.benchmark.parts.RunningShop.Load;
import dev.firn.benchmark.race.Plan;
import dev.firn.benchmark.race.SpanSink;
import dev.firn.benchmark.race.Turns;
import dev.firn.benchmark.report.Table;
import dev.firn.benchmark.report.Target;
import dev.firn.it.harness.Await;
import dev.firn.it.harness.Command;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.Postgres;
import java.net.ConnectException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Attaches to the loaded test application and detaches, again and again. */
public final class Attach {
  private static final int THREADS = 2;
  private static final int READINGS = 5;
  private static final Pattern PAUSE = Pattern.compile("\"RedefineClasses\".* Total: (\\d+) ns");

  /** All in milliseconds. */
  private record Cycle(
      double firstMetric, double pause, double slowestPage, double slowestPageWithout) {}

  private final Plan plan;
  private final RunningShop shop;
  private final Jvm jvm;
  private final List<Cycle> cycles = new ArrayList<>();

  private Attach(Plan plan) throws Exception {
    this.plan = plan;
    Launch launch = plan.noAgent().options("-Xlog:safepoint");
    shop = open("after the last detach", plan.own(new SpanSink()).collectFrom(launch));
    jvm = shop.jvm();
  }

  public static void measure(Plan plan) throws Exception {
    if (plan.begins("cycles, then throughput")) {
      new Attach(plan).run();
    }
  }

  private void run() throws Exception {
    int all = plan.rounds(50);
    shop.load(1, plan.seconds(12));
    List<Residue> readings = new ArrayList<>();
    for (int reading = 1; reading <= READINGS; reading++) {
      cycleUntil(all * reading / READINGS);
      readings.add(Residue.of(jvm, cycles.size()));
    }
    if (jvm.output().contains("[firn] fault")) {
      throw new IllegalStateException("Firn logged a fault: see agent/target/jvms");
    }
    printTimes();
    Residue.print(readings);
    if (plan.begins("throughput")) {
      printThroughput();
    }
  }

  private RunningShop open(String name, Launch launch) throws Exception {
    Database database = plan.own(Postgres.start("autovacuum=on")).newDatabase();
    return RunningShop.open(plan, name, launch, database);
  }

  private void cycleUntil(int count) throws Exception {
    try (Visitors visitors = new Visitors(shop, THREADS)) {
      while (cycles.size() < count) {
        cycles.add(cycle(visitors));
      }
    }
  }

  private Cycle cycle(Visitors visitors) throws Exception {
    int logged = jvm.output().length();
    visitors.takeSlowestMillis();
    long start = System.nanoTime();
    FutureTask<Command> attach = new FutureTask<>(() -> command("attach", jvm.pid(), "mode=cache"));
    new Thread(attach).start();
    Await.until("the first metric", this::countsQueries);
    double firstMetric = (System.nanoTime() - start) / 1e6;
    attach.get();
    Await.until("hits", () -> jvm.metrics().hits() > 0);
    command("detach", jvm.pid());
    double slowestPage = visitors.takeSlowestMillis();

    Thread.sleep(Duration.ofNanos(System.nanoTime() - start).toMillis() / 4);
    double pause =
        PAUSE
            .matcher(jvm.output().substring(logged))
            .results()
            .mapToDouble(safepoint -> Long.parseLong(safepoint.group(1)) / 1e6)
            .max()
            .orElseThrow();
    return new Cycle(firstMetric, pause, slowestPage, visitors.takeSlowestMillis());
  }

  /** With none of the harness's flags for a quick start, as a user would type it. */
  private Command command(Object... words) throws Exception {
    return Command.run(plan.noAgent(), Launch.AGENT_JAR, words).succeeds();
  }

  private boolean countsQueries() throws Exception {
    try {
      return jvm.metrics().executions() > 0;
    } catch (ConnectException notYet) {
      return false;
    }
  }

  private void printTimes() {
    Table table =
        new Table(
            "attach: " + cycles.size() + " cycles under load, with no error or wrong answer",
            "Figure, ms",
            "First cycle",
            "Median",
            "Worst",
            "Target for the first",
            "Result");
    add(table, "From the command to the first metric", Cycle::firstMetric, Target.atMost(2000));
    add(table, "Longest pause to change classes", Cycle::pause, Target.atMost(50));
    add(table, "Slowest page from attach to detach", Cycle::slowestPage, null);
    add(table, "Slowest page between cycles", Cycle::slowestPageWithout, null);
    table.print();
  }

  private void add(
      Table table, String name, ToDoubleFunction<Cycle> figure, @Nullable Target target) {
    double first = figure.applyAsDouble(cycles.get(0));
    double[] sorted = cycles.stream().mapToDouble(figure).sorted().toArray();
    table.row(
        name,
        first,
        sorted[sorted.length / 2],
        sorted[sorted.length - 1],
        target == null ? NONE : target,
        target == null ? NONE : target.verdict(first));
  }

  private void printThroughput() throws Exception {
    RunningShop never = open("never attached", plan.noAgent());
    List<RunningShop> shops = List.of(never, shop);
    never.load(1, plan.seconds(30));
    Turns.take(2, shops, each -> each.load(THREADS, plan.seconds(5)));
    Turns<RunningShop, Load> turns =
        Turns.take(plan.rounds(21), shops, each -> each.load(THREADS, Duration.ofMillis(500)));
    Table table = new Table("attach: throughput", "Shop", "Calls a second", "Ratio");
    for (RunningShop each : shops) {
      double rate = turns.median(each, Load::callsPerSecond);
      table.row(each.name(), rate, rate / turns.median(never, Load::callsPerSecond));
    }
    table.print();
  }
}
