package dev.firn.telemetry.spans;

import dev.firn.log.Log;
import dev.firn.model.Execution;
import dev.firn.model.Recorder;
import dev.firn.telemetry.metrics.Metrics;
import java.lang.instrument.Instrumentation;
import org.jspecify.annotations.Nullable;

/**
 * Spans through Firn's own SDK. The calling thread only notes the parent and whether the span is
 * sampled; the rest is left to the {@link Backlog}'s thread.
 */
final class OwnSpans implements Recorder, AutoCloseable {
  private final ApplicationTraces application = new ApplicationTraces();
  private final Instrumentation instrumentation;
  private final Metrics metrics;
  private volatile OtelSettings settings = OtelSettings.OFF;

  /** Absent until tracing is first switched on. */
  private volatile @Nullable Backlog backlog;

  OwnSpans(Instrumentation instrumentation, Metrics metrics) {
    this.instrumentation = instrumentation;
    this.metrics = metrics;
  }

  void apply(OtelSettings wanted) {
    if (!wanted.sampling().isNever()) {
      Backlog running = backlog;
      if (running == null) {
        application.watch(instrumentation);
        backlog = Backlog.start(wanted.export(), metrics);
      } else {
        running.exportWith(wanted.export());
      }
    }
    settings = wanted;
  }

  @Override
  public void started(Execution execution) {
    OtelSettings current = settings;
    if (!current.sampling().isNever()) {
      execution.trace = application.parentIfSampled(current.sampling());
    } else if (current.obstacle() != null) {
      // Not at start-up: an OpenTelemetry agent may yet appear, and these settings suit it.
      Log.once(current.obstacle(), current.obstacle());
    }
  }

  @Override
  public void returned(Execution execution) {}

  @Override
  public void completed(Execution execution) {
    Backlog running = backlog;
    if (execution.trace != null && running != null) {
      running.add(execution);
    }
  }

  @Override
  public void close() {
    settings = OtelSettings.OFF;
    instrumentation.removeTransformer(application);
    Backlog running = backlog;
    if (running != null) {
      running.close();
    }
  }
}
