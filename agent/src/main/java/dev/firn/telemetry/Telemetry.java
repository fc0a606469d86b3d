package dev.firn.telemetry;

import dev.firn.config.Settings;
import dev.firn.model.CacheStats;
import dev.firn.model.Execution;
import dev.firn.model.QueueLoad;
import dev.firn.model.Recorder;
import dev.firn.model.ServerTier;
import dev.firn.model.Totals;
import dev.firn.model.WarehouseReport;
import dev.firn.telemetry.http.Page;
import dev.firn.telemetry.http.Server;
import dev.firn.telemetry.metrics.Metrics;
import dev.firn.telemetry.metrics.MetricsPage;
import dev.firn.telemetry.spans.Tracing;
import dev.firn.telemetry.thread.Daemons;
import java.lang.instrument.Instrumentation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Turns executions into metrics and spans. */
public final class Telemetry implements Recorder, AutoCloseable {
  private final Metrics metrics;
  private final Server server;
  private final Tracing tracing;

  /** Flushes spans. It also ends the wait for clients, which would hold up the exit by 300 ms. */
  private final Thread exitHook = Daemons.create("telemetry-exit", this::stop);

  private Telemetry(Instrumentation instrumentation, CacheStats cache, Map<String, Page> console) {
    metrics = new Metrics(cache);
    Map<String, Page> pages = new HashMap<>(console);
    pages.put(MetricsPage.PATH, new MetricsPage(metrics));
    server = new Server(pages);
    tracing = new Tracing(instrumentation, metrics);
  }

  public static Telemetry start(
      Instrumentation instrumentation,
      Settings settings,
      CacheStats cache,
      Map<String, Page> console) {
    Telemetry telemetry = new Telemetry(instrumentation, cache, console);
    Runtime.getRuntime().addShutdownHook(telemetry.exitHook);
    try {
      telemetry.apply(settings);
    } catch (RuntimeException | Error e) {
      telemetry.close();
      throw e;
    }
    return telemetry;
  }

  /** Puts changed settings in force. The counters keep their values. */
  public synchronized void apply(Settings settings) {
    metrics.showMode(settings.mode());
    server.apply(settings.http());
    tracing.apply(settings.otel());
  }

  public void showQueues(Supplier<List<QueueLoad>> loads) {
    metrics.showQueues(loads);
  }

  public void showWarehouses(Supplier<List<WarehouseReport>> reports) {
    metrics.showWarehouses(reports);
  }

  public Totals totals() {
    return metrics.totals();
  }

  @Override
  public void started(Execution execution) {
    tracing.started(execution);
  }

  @Override
  public void returned(Execution execution) {
    tracing.returned(execution);
    metrics.count(execution);
  }

  @Override
  public void countedLate(Execution execution) {
    metrics.countRows(execution);
  }

  @Override
  public void completed(Execution execution) {
    tracing.completed(execution);
  }

  @Override
  public void servedEarlier(Execution execution, ServerTier tier) {
    metrics.countServerTier(execution.source, tier);
  }

  @Override
  public void enteringUnknownDriver() {
    tracing.enteringUnknownDriver();
  }

  @Override
  public void leftUnknownDriver() {
    tracing.leftUnknownDriver();
  }

  /** Sends what is left, stops every thread and frees the port. */
  @Override
  public void close() {
    try {
      Runtime.getRuntime().removeShutdownHook(exitHook);
    } catch (IllegalStateException e) {
      return; // The JVM is exiting, and the hook is at work.
    }
    stop();
  }

  private synchronized void stop() {
    tracing.close();
    server.close();
  }
}
