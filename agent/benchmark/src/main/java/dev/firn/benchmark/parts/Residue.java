package dev.firn.benchmark.parts;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.benchmark.report.Table;
import dev.firn.it.harness.Jvm;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** What a JVM holds after full collections, as {@code jcmd} tells it. */
record Residue(Map<String, Double> figures) {
  static Residue of(Jvm jvm) throws Exception {
    jcmd(jvm, "GC.run");
    jcmd(jvm, "GC.run");
    String heap = jcmd(jvm, "GC.class_histogram");
    String counters = jcmd(jvm, "PerfCounter.print");
    Map<String, Double> figures = new LinkedHashMap<>();
    figures.put("Heap, MB", sum(heap, "Total +\\d+ +") / 1e6);
    figures.put("Metaspace, MB", sum(counters, "sun.gc.metaspace.used=") / 1e6);
    figures.put("Threads", sum(counters, "java.threads.live="));
    figures.put(
        "Firn's class loaders", sum(heap, "\\d+: +(?=\\d+ +\\d+ +dev.firn.boot.PrivateLoader\\n)"));
    return new Residue(figures);
  }

  static void print(Residue early, String earlyName, Residue late, String lateName) {
    Table table = new Table("attach: what stays behind", "Figure", earlyName, lateName, "Change");
    late.figures.forEach(
        (name, value) -> {
          double before = early.figures.getOrDefault(name, Double.NaN);
          table.row(name, before, value, value - before);
        });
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
