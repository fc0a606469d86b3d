package dev.firn.benchmark.parts;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.benchmark.report.Table;
import dev.firn.it.harness.Jvm;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** What a JVM holds after full collections, as {@code jcmd} tells it. Sizes are in bytes. */
record Residue(
    int cycles, double heap, double metaspace, double reusable, double threads, double loaders) {
  static Residue of(Jvm jvm, int cycles) throws Exception {
    jcmd(jvm, "GC.run");
    jcmd(jvm, "GC.run");
    String heap = jcmd(jvm, "GC.class_histogram");
    String counters = jcmd(jvm, "PerfCounter.print");
    return new Residue(
        cycles,
        sum(heap, "Total +\\d+ +"),
        sum(counters, "sun.gc.metaspace.used="),
        sum(jcmd(jvm, "VM.metaspace scale=1"), "Deallocated from chunks in use: +"),
        sum(counters, "java.threads.live="),
        sum(heap, "\\d+: +(?=\\d+ +\\d+ +dev.firn.boot.PrivateLoader\\n)"));
  }

  static void print(List<Residue> readings) {
    Table table =
        new Table(
            "attach: what stays behind",
            "Cycles",
            "Heap, MB",
            "Live metaspace, MB",
            "Freed for reuse, MB",
            "Threads",
            "Firn's class loaders");
    for (Residue each : readings) {
      table.row(
          each.cycles,
          each.heap / 1e6,
          (each.metaspace - each.reusable) / 1e6,
          each.reusable / 1e6,
          each.threads,
          each.loaders);
    }
    table.print();
  }

  /** Adds up the numbers that follow the pattern. */
  private static double sum(String text, String pattern) {
    return Pattern.compile(pattern + "(\\d+)")
        .matcher(text)
        .results()
        .mapToDouble(number -> Double.parseDouble(number.group(1)))
        .sum();
  }

  private static String jcmd(Jvm jvm, String command) throws Exception {
    String program = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    Process jcmd =
        new ProcessBuilder(program, Long.toString(jvm.pid()), command)
            .redirectErrorStream(true)
            .start();
    String output = new String(jcmd.getInputStream().readAllBytes(), UTF_8);
    if (jcmd.waitFor() != 0) {
      throw new IllegalStateException("jcmd " + command + " failed: " + output);
    }
    return output;
  }
}
