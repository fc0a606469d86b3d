package dev.firn.telemetry.spans;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.firn.model.Execution;
import dev.firn.telemetry.metrics.Metrics;
import dev.firn.telemetry.thread.Daemons;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.TraceFlags;
import io.opentelemetry.api.trace.TraceState;
import io.opentelemetry.api.trace.TraceStateBuilder;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.sdk.autoconfigure.AutoConfiguredOpenTelemetrySdk;
import io.opentelemetry.sdk.common.Clock;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Firn's own OpenTelemetry SDK, which makes spans of executions that have already ended. */
@SuppressWarnings("EnumOrdinal") // Only to index its own tables.
final class Sdk implements AutoCloseable {
  /** Sampling is done already, and settings meant for the application's SDK must not stop this. */
  private static final Map<String, String> FIXED =
      Map.of(
          "otel.traces.exporter", "otlp",
          "otel.exporter.otlp.traces.protocol", OtelSettings.PROTOCOL,
          "otel.traces.sampler", "always_on",
          "otel.metrics.exporter", "none",
          "otel.logs.exporter", "none",
          "otel.propagators", "none");

  private static final int FLUSH_SECONDS = 10;
  private static final List<AttributeKey<String>> TEXT_KEYS =
      Stream.of(Attribute.values()).map(each -> AttributeKey.stringKey(each.key)).toList();
  private static final List<AttributeKey<Long>> NUMBER_KEYS =
      Stream.of(Attribute.values()).map(each -> AttributeKey.longKey(each.key)).toList();

  private final SdkTracerProvider provider;
  private final Tracer tracer;
  private final Delivery delivery;
  private final Transport transport;
  private final Metrics metrics;

  private Sdk(SdkTracerProvider provider, Delivery delivery, Transport transport, Metrics metrics) {
    this.provider = provider;
    this.tracer = provider.get(Description.SCOPE);
    this.delivery = delivery;
    this.transport = transport;
    this.metrics = metrics;
  }

  static Sdk start(Map<String, String> settings, Metrics metrics) {
    Map<String, String> all = new HashMap<>(settings);
    all.putAll(FIXED);
    Transport transport = new Transport();
    Delivery delivery = new Delivery(transport, metrics);
    try {
      SdkTracerProvider provider =
          AutoConfiguredOpenTelemetrySdk.builder()
              .setComponentLoader(transport)
              .addPropertiesCustomizer(unused -> all)
              .addSpanExporterCustomizer(delivery::wrap)
              .disableShutdownHook()
              .build()
              .getOpenTelemetrySdk()
              .getSdkTracerProvider();
      return new Sdk(provider, delivery, transport, metrics);
    } catch (RuntimeException e) {
      transport.close();
      throw e;
    }
  }

  /** Makes the span, once the exporter has room. False if the collector is not worth trying. */
  boolean emit(Execution execution) throws InterruptedException {
    if (!(execution.trace instanceof Parent parent) || !delivery.awaitRoom()) {
      return false;
    }
    long start = Clock.getDefault().now() - (System.nanoTime() - execution.startNanos);
    String name = Description.name(execution);
    Span span =
        tracer
            .spanBuilder(name)
            .setParent(contextOf(parent))
            .setSpanKind(SpanKind.CLIENT)
            .setStartTimestamp(start, NANOSECONDS)
            .startSpan();
    SpanContext ids = span.getSpanContext();
    ToSpan attributes = new ToSpan(span);
    Description.request(execution, name, attributes);
    Description.answer(execution, ids.getSpanId(), attributes);
    if (execution.failure != null) {
      Description.failure(execution.source, execution.failure, attributes);
      span.setStatus(StatusCode.ERROR);
    }
    span.end(start + execution.durationNanos, NANOSECONDS);
    metrics.offerExemplar(execution, ids.getTraceId(), ids.getSpanId());
    return true;
  }

  /** Sends what is left, unless this thread is interrupted, and stops the SDK's threads. */
  @Override
  public void close() {
    provider.shutdown().join(FLUSH_SECONDS, SECONDS);
    // It would sleep out its schedule delay first.
    Daemons.stopAll("BatchSpanProcessor.*");
    transport.close();
  }

  private static Context contextOf(Parent parent) {
    if (!parent.exists()) {
      return Context.root();
    }
    TraceStateBuilder state = TraceState.builder();
    // Each entry goes in front of the one before.
    for (int i = parent.traceState().size() - 1; i >= 0; i--) {
      state.put(parent.traceState().get(i).getKey(), parent.traceState().get(i).getValue());
    }
    SpanContext ids =
        SpanContext.create(
            parent.traceId(), parent.spanId(), TraceFlags.getSampled(), state.build());
    return Context.root().with(Span.wrap(ids));
  }

  private record ToSpan(Span span) implements Description.Sink {
    @Override
    public void text(Attribute attribute, @Nullable String value) {
      if (value != null) {
        span.setAttribute(TEXT_KEYS.get(attribute.ordinal()), value);
      }
    }

    @Override
    public void number(Attribute attribute, long value) {
      span.setAttribute(NUMBER_KEYS.get(attribute.ordinal()), Long.valueOf(value));
    }
  }
}
