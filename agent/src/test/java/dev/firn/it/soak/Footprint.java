package dev.firn.it.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Jvm;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;

/** What a JVM holds at one moment. Threads include those of native code. */
record Footprint(long heapKb, long residentKb, int threads, int files, int series) {
  /** Room for the pools that grow and shrink, and for label values that are yet to appear. */
  private static final Footprint SLACK = new Footprint(6 * 1024, 0, 8, 16, 150);

  static Footprint of(Jvm jvm) throws Exception {
    long heap =
        jvm.call(
            () -> {
              ManagementFactory.getMemoryMXBean().gc();
              return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
            });
    String process = "/proc/" + jvm.pid();
    String status = Files.readString(Path.of(process, "status"));
    return new Footprint(
        heap / 1024,
        Long.parseLong(status.replaceFirst("(?s).*VmRSS:\\s*(\\d+).*", "$1")),
        new File(process, "task").list().length,
        new File(process, "fd").list().length,
        jvm.metrics().samples().size());
  }

  void hasNotGrownSince(Footprint earlier, String jvm) {
    assertThat(heapKb).as(jvm + "'s heap").isLessThan(earlier.heapKb + SLACK.heapKb);
    assertThat(threads).as(jvm + "'s threads").isLessThan(earlier.threads + SLACK.threads);
    assertThat(files).as(jvm + "'s open files").isLessThan(earlier.files + SLACK.files);
    assertThat(series).as(jvm + "'s series").isLessThan(earlier.series + SLACK.series);
  }

  @Override
  public String toString() {
    return "heap %.1f MB, resident %d MB, %d threads, %d files, %d series"
        .formatted(heapKb / 1024.0, residentKb / 1024, threads, files, series);
  }
}
