package dev.firn.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LoopsTest {
  private final Script script = new Script();

  @Test
  void findsEachOfSeveralQueriesInOneLoop() {
    script.lane.controlled("setAutoCommit", false);
    repeat(25, () -> List.of("author", "reviews", "stock").forEach(shape -> script.run(shape, 3)));

    assertThat(looping()).containsExactlyInAnyOrder("author", "reviews", "stock");
  }

  @Test
  void findsALoopOverAListWithoutATransaction() {
    repeat(
        3,
        () -> {
          script.run("list", 12);
          repeat(12, () -> script.run("child", 15));
        });

    assertThat(looping()).containsExactly("child");
  }

  @Test
  void separateTransactionsAreNoLoop() {
    script.lane.controlled("setAutoCommit", false);
    repeat(
        100,
        () -> {
          script.run("q", 1);
          script.lane.controlled("commit", null);
        });

    assertThat(looping()).isEmpty();
  }

  @Test
  void pagingAndPollingAreNoLoop() {
    script.lane.controlled("setAutoCommit", false);
    repeat(100, () -> script.run("page", 500));
    repeat(
        100,
        () -> {
          script.run("poll", 0);
          script.now += Duration.ofSeconds(1).toNanos();
        });

    assertThat(looping()).isEmpty();
  }

  @Test
  void aMixOfListsAndLookUpsIsNoLoop() {
    SplittableRandom random = new SplittableRandom(1);
    for (int oneIn : new int[] {3, 10, 100}) {
      repeat(
          20_000,
          () -> {
            boolean list = random.nextInt(oneIn) == 0;
            script.run(list ? "list" : "item", list ? 10 : 1);
          });
      assertThat(looping()).isEmpty();
    }
  }

  private List<String> looping() {
    return script.reports.findings().stream().map(finding -> finding.query().id()).toList();
  }

  private static void repeat(int times, Runnable step) {
    IntStream.range(0, times).forEach(i -> step.run());
  }
}
