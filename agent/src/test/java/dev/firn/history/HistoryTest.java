package dev.firn.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.firn.history.report.Finding;
import dev.firn.history.report.Load;
import dev.firn.history.report.PastExecution;
import dev.firn.history.report.Reports;
import dev.firn.history.report.Reports.Selection;
import dev.firn.history.report.ServerProfile;
import dev.firn.history.report.ServerProfile.ExplodingJoin;
import dev.firn.history.report.ServerProfile.Figure;
import dev.firn.history.report.ServerProfile.Spill;
import dev.firn.history.report.ShapeDetail;
import dev.firn.history.report.ShapeSummary;
import dev.firn.model.Execution;
import dev.firn.model.Reason;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class HistoryTest {
  private final Script script = new Script();
  private final Reports reports = script.reports;

  @Test
  void aFloodPushesOutNeitherTheSlowestNorTheFailed() {
    for (int i = 0; i < 200_000; i++) {
      script.run(i < 100_000 ? "hot" : "shape" + i, 1);
      if (i == 50_000) {
        script.run("hot", 2_000, failing -> failing.failure = new Execution.Failure("E", "1", 0));
        script.run("hot", 9_000, slow -> {});
        script.run("hot", 8_000, slow -> {});
      } else if (i % 20_000 == 0) {
        script.history.keepHouse();
      }
    }

    assertThat(reports.executions(Selection.SLOWEST, 2))
        .map(slow -> slow.times().executing().toNanos())
        .containsExactly(9_000L, 8_000L);
    assertThat(reports.executions(Selection.FAILED, 9)).hasSize(1);
    assertThat(reports.shapes()).hasSizeLessThanOrEqualTo(Shapes.MAX);
    assertThat(reports.shapes().get(0).executions()).isEqualTo(100_003);
    assertThat(reports.executions(Selection.RECENT, Integer.MAX_VALUE))
        .hasSizeLessThan(Archive.RECENT + Archive.SLOWEST + 2 * Shapes.MAX);
  }

  @Test
  void countsShapesForWhichTheMetricsHaveNoRoom() {
    for (int i = 0; i < 100_000; i++) {
      script.run("shape" + i % 500, 1);
    }

    assertThat(reports.shapes()).hasSize(500).allMatch(shape -> shape.executions() == 200);
  }

  @Test
  void percentilesAreWithinATenth() {
    SplittableRandom random = new SplittableRandom(1);
    long[] nanos =
        LongStream.range(0, 20_000).map(i -> (long) Math.exp(random.nextDouble(6, 22))).toArray();
    Arrays.stream(nanos).forEach(each -> script.run("q", each, execution -> {}));
    Arrays.sort(nanos);

    ShapeSummary shape = reports.shapes().get(0);
    assertThat(shape.p50().toNanos()).isCloseTo(nanos[10_000], withinPercentage(10));
    assertThat(shape.p95().toNanos()).isCloseTo(nanos[19_000], withinPercentage(10));
    assertThat(shape.p99().toNanos()).isCloseTo(nanos[19_800], withinPercentage(10));
    assertThat(shape.max().toNanos()).isEqualTo(nanos[19_999]);
  }

  @Test
  void timeInTheQueueIsNotExecuting() {
    script.run("q", 5_000, execution -> execution.queuedNanos = 4_000);
    script.history.keepHouse();

    PastExecution.Times times = reports.executions(Selection.RECENT, 1).get(0).times();
    assertThat(List.of(times.queue(), times.executing()))
        .containsExactly(Duration.ofNanos(4_000), Duration.ofNanos(1_000));
    Load load = reports.overview().lastMinutes().get(0);
    assertThat(load.queued()).isPositive().isCloseTo(4 * load.running(), withinPercentage(1));
  }

  @Test
  void aProfileShowsOnItsShapeAndMakesFindings() {
    ServerProfile profile =
        new ServerProfile(
            "local",
            null,
            null,
            List.of(new Spill("Sort", new Figure(3 << 20, false), false, "work_mem")),
            List.of(
                new ExplodingJoin(
                    "Hash Join", List.of("a", "b"), new Figure(10, false), new Figure(5e3, true))),
            null);
    script.history.attach(script.run("q", 1), profile);

    ShapeDetail shape = reports.shape("q").orElseThrow();
    assertThat(shape.profile()).isEqualTo(profile);
    assertThat(shape.executions()).map(PastExecution::profile).containsExactly(profile);
    assertThat(shape.findings())
        .map(Finding::why)
        .containsExactlyInAnyOrder(
            "Sort wrote 3.0 MB to disk.",
            "Hash Join of a and b turns 10 rows into an estimated 5,000.");
  }

  @Test
  void aDriverThatCannotBeCachedIsNotRecommended() {
    for (int i = 0; i < 10; i++) {
      script.run("q", 1_000, execution -> execution.reason = Reason.OBSERVE_MODE);
    }

    assertThat(reports.advice().worthCaching()).isEmpty();
    assertThat(reports.advice().others().get(0).obstacle()).isEqualTo(Reason.UNSUPPORTED_DRIVER);
  }
}
