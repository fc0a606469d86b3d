package dev.firn.telemetry.spans;

import dev.firn.log.Faults;
import dev.firn.model.Execution;
import dev.firn.model.Recorder;
import dev.firn.telemetry.metrics.Metrics;
import java.lang.instrument.Instrumentation;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sends spans through the OpenTelemetry agent if the JVM has one, else through Firn's own SDK. */
public final class Tracing implements Recorder, AutoCloseable {
  private static final String AGENT_CLASS = "io.opentelemetry.javaagent.bootstrap.CallDepth";

  private final Metrics metrics;
  private final OwnSpans own;
  private volatile @Nullable Recorder route;

  public Tracing(Instrumentation instrumentation, Metrics metrics) {
    this.metrics = metrics;
    own = new OwnSpans(instrumentation, metrics);
  }

  /** Takes the {@code otel.*} settings that outrank system properties and the environment. */
  public void apply(Map<String, String> overrides) {
    own.apply(OtelSettings.read(overrides));
  }

  @Override
  public void started(Execution execution) {
    try {
      route().started(execution);
    } catch (RuntimeException | LinkageError e) {
      Faults.report("spans", e);
    }
  }

  @Override
  public void returned(Execution execution) {
    try {
      route().returned(execution);
    } catch (RuntimeException | LinkageError e) {
      Faults.report("spans", e);
    }
  }

  @Override
  public void completed(Execution execution) {
    try {
      route().completed(execution);
    } catch (RuntimeException | LinkageError e) {
      Faults.report("spans", e);
    }
  }

  @Override
  public void enteringUnknownDriver() {
    route().enteringUnknownDriver();
  }

  @Override
  public void leftUnknownDriver() {
    route().leftUnknownDriver();
  }

  @Override
  public void close() {
    own.close();
  }

  /** Chosen at the first execution, since the other agent may start after Firn. */
  private Recorder route() {
    Recorder chosen = route;
    if (chosen == null) {
      chosen = hasAgent() ? new AgentSpans(metrics) : own;
      route = chosen;
    }
    return chosen;
  }

  private static boolean hasAgent() {
    try {
      Class.forName(AGENT_CLASS, false, null);
      return AgentSpans.isAgentEnabled();
    } catch (ClassNotFoundException e) {
      return false;
    }
  }
}
