package dev.firn.telemetry.spans;

import dev.firn.model.Execution;
import dev.firn.model.Recorder;
import dev.firn.telemetry.metrics.Metrics;
import io.opentelemetry.javaagent.bootstrap.CallDepth;
import io.opentelemetry.javaagent.shaded.instrumentation.api.internal.SpanKey;
import io.opentelemetry.javaagent.shaded.io.opentelemetry.api.GlobalOpenTelemetry;
import io.opentelemetry.javaagent.shaded.io.opentelemetry.api.trace.Span;
import io.opentelemetry.javaagent.shaded.io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.javaagent.shaded.io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.javaagent.shaded.io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.javaagent.shaded.io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.javaagent.shaded.io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.javaagent.shaded.io.opentelemetry.api.trace.TracerProvider;
import io.opentelemetry.javaagent.shaded.io.opentelemetry.context.Context;
import java.sql.Statement;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Spans beside the OpenTelemetry agent, through the API that it puts on the boot class path.
 *
 * <p>Both agents wrap the same driver methods, and the one that started last is outside. The outer
 * one makes the span. Firn learns which it is from the agent's own guard against nested JDBC calls:
 * if the guard is taken and a database span is current, Firn adds its attributes to that span.
 * Otherwise Firn starts a span with the agent's tracer and holds the guard, so that the agent makes
 * no second one.
 */
final class AgentSpans implements Recorder {
  private final Tracer tracer = GlobalOpenTelemetry.getTracer(Description.SCOPE);
  private final Metrics metrics;

  private record Open(Span span, Instant start) {}

  AgentSpans(Metrics metrics) {
    this.metrics = metrics;
  }

  static boolean isAgentEnabled() {
    return !GlobalOpenTelemetry.getTracerProvider().equals(TracerProvider.noop());
  }

  @Override
  public void started(Execution execution) {
    if (guard().getAndIncrement() > 0 && agentsDatabaseSpan() != null) {
      return;
    }
    String name = Description.name(execution);
    Instant start = Instant.now().minusNanos(System.nanoTime() - execution.startNanos);
    SpanBuilder builder =
        tracer.spanBuilder(name).setSpanKind(SpanKind.CLIENT).setStartTimestamp(start);
    Description.request(execution, name, new ToBuilder(builder));
    Span span = builder.startSpan();
    if (span.isRecording()) {
      execution.trace = new Open(span, start);
    }
  }

  @Override
  public void returned(Execution execution) {
    Span span = guard().decrementAndGet() > 0 ? agentsDatabaseSpan() : null;
    if (span != null && span.isRecording()) {
      addAnswer(execution, span);
    }
  }

  @Override
  public void completed(Execution execution) {
    if (execution.trace instanceof Open open) {
      addAnswer(execution, open.span);
      if (execution.failure != null) {
        Description.failure(execution.source, execution.failure, new ToSpan(open.span));
        open.span.setStatus(StatusCode.ERROR);
      }
      open.span.end(open.start.plusNanos(execution.durationNanos));
      execution.trace = null; // The history may keep the record, and must not keep the span.
    }
  }

  @Override
  public void enteringUnknownDriver() {
    guard().getAndIncrement();
  }

  @Override
  public void leftUnknownDriver() {
    guard().decrementAndGet();
  }

  private static CallDepth guard() {
    return CallDepth.forClass(Statement.class);
  }

  private static @Nullable Span agentsDatabaseSpan() {
    Context context = Context.current();
    Span current = Span.fromContext(context);
    return current.equals(SpanKey.DB_CLIENT.fromContextOrNull(context)) ? current : null;
  }

  private void addAnswer(Execution execution, Span span) {
    SpanContext ids = span.getSpanContext();
    Description.answer(execution, ids.getSpanId(), new ToSpan(span));
    if (ids.isSampled()) {
      metrics.offerExemplar(execution, ids.getTraceId(), ids.getSpanId());
    }
  }

  private record ToBuilder(SpanBuilder builder) implements Description.Sink {
    @Override
    public void text(Attribute attribute, @Nullable String value) {
      if (value != null) {
        builder.setAttribute(attribute.key, value);
      }
    }

    @Override
    public void number(Attribute attribute, long value) {
      builder.setAttribute(attribute.key, value);
    }
  }

  private record ToSpan(Span span) implements Description.Sink {
    @Override
    public void text(Attribute attribute, @Nullable String value) {
      if (value != null) {
        span.setAttribute(attribute.key, value);
      }
    }

    @Override
    public void number(Attribute attribute, long value) {
      span.setAttribute(attribute.key, value);
    }
  }
}
