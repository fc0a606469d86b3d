package dev.firn.benchmark;

import static java.util.Objects.requireNonNull;

import dev.firn.benchmark.parts.Attach;
import dev.firn.benchmark.parts.Busy;
import dev.firn.benchmark.parts.Fleet;
import dev.firn.benchmark.parts.Footprint;
import dev.firn.benchmark.parts.Hit;
import dev.firn.benchmark.parts.Interfaces;
import dev.firn.benchmark.parts.Metadata;
import dev.firn.benchmark.parts.NeverRepeats;
import dev.firn.benchmark.parts.Observe;
import dev.firn.benchmark.parts.Shop;
import dev.firn.benchmark.parts.Strict;
import dev.firn.benchmark.parts.Threads;
import dev.firn.benchmark.parts.Warehouse;
import dev.firn.benchmark.race.Plan;
import dev.firn.it.harness.NotInstalledException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** The command line. Tables go to standard output and progress to standard error. */
@Command(
    name = "agent/benchmark/run",
    sortOptions = false,
    description = "Measures Firn beside its peers. docs/performance.md describes the method.")
public final class Benchmark implements Callable<Integer> {
  private interface Part {
    void measure(Plan plan) throws Exception;
  }

  private static final double QUICK = 0.2;

  private final Map<String, Part> parts = new LinkedHashMap<>();

  @Parameters(
      paramLabel = "PART",
      description = "One of the parts that docs/performance.md lists (default: all).")
  List<String> chosen = List.of();

  @Option(names = "--quick", description = "A smoke run, too short for its figures to count.")
  boolean quick;

  @Option(names = "--length", paramLabel = "FACTOR", description = "Run this many times as long.")
  double length = 1;

  @Option(names = "--case", paramLabel = "TEXT", description = "Only cases whose name has TEXT.")
  String caseText = "";

  @Option(
      names = "--profile",
      description = "Record Firn's JVMs with JFR, into agent/benchmark/target/profiles.")
  boolean profile;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  private Benchmark() {
    parts.put("observe", Observe::measure);
    parts.put("unsampled", Observe::measureUnsampled);
    parts.put("footprint", Footprint::measure);
    parts.put("hit", Hit::measure);
    parts.put("strict", Strict::measure);
    parts.put("threads", Threads::measure);
    parts.put("never-repeats", NeverRepeats::measure);
    parts.put("busy", Busy::measure);
    parts.put("fleet", Fleet::measure);
    parts.put("interfaces", Interfaces::measure);
    parts.put("metadata", Metadata::measure);
    parts.put("shop", Shop::measure);
    parts.put("warehouse", Warehouse::measure);
    parts.put("attach", Attach::measure);
  }

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new Benchmark()).execute(arguments));
  }

  /** Fails if a part could not run or contestants disagreed. A missed target is only a result. */
  @Override
  public Integer call() {
    checkArguments();
    System.out.printf(
        "Java %s on %s %s, %d cores.%s%n",
        Runtime.version(),
        System.getProperty("os.name"),
        System.getProperty("os.arch"),
        Runtime.getRuntime().availableProcessors(),
        quick || profile ? " A quick or profiled run: its timings are not results." : "");
    boolean complete = true;
    for (String name : chosen.isEmpty() ? parts.keySet() : chosen) {
      complete &= measure(name);
    }
    return complete ? 0 : 1;
  }

  private void checkArguments() {
    for (String name : chosen) {
      if (!parts.containsKey(name)) {
        throw refusal("No part is called '" + name + "'. There are " + parts.keySet());
      }
    }
    if (!(length >= QUICK && length <= 100)) {
      throw refusal("--length must be from " + QUICK + " to 100");
    }
  }

  private ParameterException refusal(String message) {
    return new ParameterException(new CommandLine(this), message);
  }

  private boolean measure(String name) {
    long start = System.nanoTime();
    try (Plan plan = new Plan(name, quick ? QUICK : length, caseText, profile)) {
      requireNonNull(parts.get(name)).measure(plan);
      System.err.printf("%s took %.0f s%n", name, (System.nanoTime() - start) / 1e9);
      return true;
    } catch (NotInstalledException e) {
      System.out.printf("%n%s stopped, because %s%n", name, e.getMessage());
    } catch (Exception | AssertionError e) {
      System.out.printf("%n%s failed: %s%n", name, e);
      e.printStackTrace(System.err);
    }
    return false;
  }
}
