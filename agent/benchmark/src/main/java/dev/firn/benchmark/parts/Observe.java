package dev.firn.benchmark.parts;

import static dev.firn.benchmark.report.Figures.percent;

import dev.firn.benchmark.race.Plan;
import dev.firn.benchmark.race.Race;
import dev.firn.benchmark.race.Runner;
import dev.firn.benchmark.race.SpanSink;
import dev.firn.benchmark.race.Turns;
import dev.firn.benchmark.race.Window;
import dev.firn.benchmark.report.Table;
import dev.firn.benchmark.report.Target;
import dev.firn.benchmark.work.Query;
import dev.firn.benchmark.work.Style;
import dev.firn.benchmark.work.Tables;
import dev.firn.benchmark.work.Workload;
import dev.firn.benchmark.work.Write;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.Vendor;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;

/**
 * What tracing every statement costs, beside the OpenTelemetry agent. It runs on H2 in memory,
 * where a round trip cannot drown a microsecond. A second JVM with no agent gives the noise.
 */
public final class Observe {
  private static final Target NO_FEWER = Target.atLeast(1);

  /** Whether spans are sampled, and the targets that go with that. */
  private record Sampling(String part, String sampler, Target time, Target bytes) {}

  private static final Sampling ALL =
      new Sampling("observe", "always_on", Target.atMost(0.5), Target.atMost(0.5));

  /** A sampler that has to decide, as in production, and all but never says yes. */
  private static final Sampling NEXT_TO_NONE =
      new Sampling(
          "unsampled", "parentbased_traceidratio", Target.atMost(0.25), Target.atMost(0.1));

  private final Table time;
  private final Table bytes;
  private final Table spans =
      new Table(
          "observe: spans delivered",
          "Case",
          "Executions",
          "OpenTelemetry",
          "Firn",
          "Ratio",
          "Target",
          "Result");

  private final Sampling sampling;
  private final Plan plan;
  private final Database database = Vendor.H2.newDatabase();
  private final SpanSink peerSink;
  private final SpanSink firnSink;
  private final Jvm plainJvm;
  private final Jvm controlJvm;
  private final Jvm peerJvm;
  private final Jvm firnJvm;

  private Observe(Plan plan, Sampling sampling) throws Exception {
    this.plan = plan;
    this.sampling = sampling;
    time =
        new Table(
            sampling.part + ": microseconds added on the calling thread",
            "Case",
            "No agent",
            "Noise",
            "OpenTelemetry",
            "Firn",
            "Ratio",
            "Target",
            "Result");
    bytes =
        new Table(
            sampling.part + ": bytes added on the calling thread",
            "Case",
            "OpenTelemetry",
            "Firn",
            "Ratio",
            "Target",
            "Result",
            "OpenTelemetry, all threads",
            "Firn, all threads");
    peerSink = plan.own(new SpanSink());
    firnSink = plan.own(new SpanSink());
    plainJvm = start(plan, plan.noAgent(), database);
    controlJvm = start(plan, plan.noAgent(), database);
    peerJvm = start(plan, sampled(peerSink.collectFrom(plan.openTelemetry())), database);
    firnJvm = start(plan, sampled(firnSink.collectFrom(plan.firn("firn.mode=observe"))), database);
  }

  private Launch sampled(Launch launch) {
    return launch.settings(
        "otel.traces.sampler=" + sampling.sampler, "otel.traces.sampler.arg=0.000001");
  }

  public static void measure(Plan plan) throws Exception {
    measure(new Observe(plan, ALL));
  }

  public static void measureUnsampled(Plan plan) throws Exception {
    measure(new Observe(plan, NEXT_TO_NONE));
  }

  private static void measure(Observe part) throws Exception {
    part.race(Style.REUSED, Query.items(1, 1));
    part.race(Style.REUSED, Query.items(100, 1));
    part.race(Style.REUSED, Query.items(10_000, 1));
    part.race(Style.PREPARED_AGAIN, Query.items(1, 1));
    part.race(Style.LITERALS, Query.items(1, Tables.ITEMS));
    part.race(Write.AUTOCOMMIT.caseName(), Write.AUTOCOMMIT);
    part.time.print();
    part.bytes.print();
    part.spans.print();
  }

  private static Jvm start(Plan plan, Launch launch, Database database) throws Exception {
    Jvm jvm = plan.own(launch.start());
    jvm.run(() -> Tables.fill(database));
    return jvm;
  }

  private void race(Style style, Query query) throws Exception {
    race(style.caseName(query), style.overJdbc(query));
  }

  private void race(String name, Workload workload) throws Exception {
    if (!plan.begins(name)) {
      return;
    }
    Runner plain = Runner.of("no agent", plainJvm, database, workload);
    Runner control = Runner.of("control", controlJvm, database, workload);
    Runner peer = Runner.of("OpenTelemetry", peerJvm, database, workload);
    Runner firn = Runner.of("Firn", firnJvm, database, workload);
    Race race = Race.warmUp(plan, plain, control, peer, firn);
    long peerSpans = peerSink.settledCount();
    long firnSpans = firnSink.settledCount();
    Scores scores = new Scores(race.forEqualCalls(), plain, control, peer, firn);
    peerSpans = peerSink.settledCount() - peerSpans;
    firnSpans = firnSink.settledCount() - firnSpans;
    Race.requireSameData(plain, control, peer, firn);

    addTime(name, scores);
    addBytes(name, scores);
    if (sampling.equals(ALL)) {
      addSpans(name, scores, peerSpans, firnSpans);
    }
  }

  private void addSpans(String name, Scores scores, long peerSpans, long firnSpans) {
    double executions = scores.turns.sum(scores.firn, Window::calls);
    double ratio = (double) firnSpans / peerSpans;
    spans.row(
        name,
        executions,
        percent(peerSpans / executions),
        percent(firnSpans / executions),
        ratio,
        NO_FEWER,
        NO_FEWER.verdict(ratio));
  }

  private void addTime(String name, Scores scores) {
    double peer = scores.added(scores.peer, Window::micros);
    double firn = scores.added(scores.firn, Window::micros);
    double noise = scores.noise(Window::micros);
    boolean clear = Math.abs(Math.max(0, firn) - sampling.time.bound() * Math.max(0, peer)) > noise;
    double ratio = peer > noise ? firn / peer : Double.NaN;
    String verdict = firn <= sampling.time.bound() * peer ? "met" : "missed";
    time.row(
        name,
        scores.baseline(Window::micros),
        noise,
        peer,
        firn,
        ratio,
        sampling.time,
        clear ? verdict : "within noise");
  }

  private void addBytes(String name, Scores scores) {
    double peer = scores.added(scores.peer, Window::bytes);
    double firn = scores.added(scores.firn, Window::bytes);
    double ratio = peer > 0 ? firn / peer : Double.NaN;
    bytes.row(
        name,
        Math.round(peer),
        Math.round(firn),
        ratio,
        sampling.bytes,
        sampling.bytes.verdict(ratio),
        Math.round(scores.added(scores.peer, Window::bytesInAllThreads)),
        Math.round(scores.added(scores.firn, Window::bytesInAllThreads)));
  }

  private record Scores(
      Turns<Runner, Window> turns, Runner plain, Runner control, Runner peer, Runner firn) {
    double baseline(ToDoubleFunction<Window> figure) {
      return (turns.median(plain, figure) + turns.median(control, figure)) / 2;
    }

    /** The most by which JVMs that should be equal differ, or an agent seems to save time. */
    double noise(ToDoubleFunction<Window> figure) {
      return DoubleStream.of(
              Math.abs(turns.median(plain, figure) - turns.median(control, figure)),
              turns.margin(plain, figure),
              -added(peer, figure),
              -added(firn, figure))
          .max()
          .orElseThrow();
    }

    double added(Runner runner, ToDoubleFunction<Window> figure) {
      return turns.median(runner, figure) - baseline(figure);
    }
  }
}
