package dev.firn.benchmark.parts;

import static dev.firn.benchmark.report.Figures.NONE;

import dev.firn.benchmark.parts.FirstQuery.Reading;
import dev.firn.benchmark.race.Plan;
import dev.firn.benchmark.race.SpanSink;
import dev.firn.benchmark.race.Turns;
import dev.firn.benchmark.report.Table;
import dev.firn.benchmark.report.Target;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Launch;
import java.nio.file.Files;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** What having the agent at all costs, with tracing on, beside the OpenTelemetry agent. */
public final class Footprint {
  private static final Target HALF = Target.atMost(0.5);

  private final Table table =
      new Table(
          "footprint: what an agent adds",
          "Figure",
          "No agent",
          "OpenTelemetry",
          "Firn",
          "Ratio",
          "Target",
          "Result");
  private final Launch plain;
  private final Launch peer;
  private final Launch firn;
  private final Turns<Launch, Reading> turns;

  private Footprint(Plan plan) throws Exception {
    SpanSink peerSink = plan.own(new SpanSink());
    SpanSink firnSink = plan.own(new SpanSink());
    plain = plan.noAgent();
    peer = peerSink.collectFrom(plan.openTelemetry());
    firn = firnSink.collectFrom(plan.firn("firn.mode=observe"));
    int rounds = plan.rounds(5);
    turns = Turns.take(rounds, List.of(plain, peer, firn), Footprint::start);
    requireTraced("OpenTelemetry", peerSink, rounds);
    requireTraced("Firn", firnSink, rounds);
  }

  public static void measure(Plan plan) throws Exception {
    if (!plan.begins("start-up")) {
      return;
    }
    Footprint part = new Footprint(plan);
    part.add("Time to the first answer, ms", Reading::startMillis, true);
    part.add("Processor time, ms", Reading::cpuMillis, false);
    part.add("Resident memory, MB", Reading::residentMb, true);
    part.add("Live heap, classes and code, MB", Reading::liveMb, false);
    double peer = Files.size(Plan.openTelemetryJar()) / 1e6;
    double firn = Files.size(Launch.AGENT_JAR) / 1e6;
    part.table.row("Jar, MB", NONE, peer, firn, firn / peer, HALF, HALF.verdict(firn / peer));
    part.table.print();
  }

  private static Reading start(Launch launch) throws Exception {
    long spawnedAt = System.currentTimeMillis();
    try (Jvm jvm = launch.startProgram(FirstQuery.class.getName())) {
      jvm.awaitExit();
      return Reading.parse(jvm.output(), spawnedAt);
    }
  }

  /** An agent that failed to start would look very light. */
  private static void requireTraced(String agent, SpanSink sink, int starts)
      throws InterruptedException {
    long spans = sink.settledCount();
    int queries = starts * FirstQuery.QUERIES;
    if (spans < queries) {
      throw new IllegalStateException(agent + " sent " + spans + " spans of " + queries);
    }
  }

  private void add(String name, ToDoubleFunction<Reading> figure, boolean hasTarget) {
    double base = turns.median(plain, figure);
    double byPeer = turns.median(peer, figure) - base;
    double byFirn = turns.median(firn, figure) - base;
    double ratio = byFirn / byPeer;
    table.row(
        name,
        base,
        byPeer,
        byFirn,
        ratio,
        hasTarget ? HALF : NONE,
        hasTarget ? HALF.verdict(ratio) : NONE);
  }
}
