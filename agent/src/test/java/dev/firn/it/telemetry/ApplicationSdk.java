package dev.firn.it.telemetry;

import dev.firn.it.harness.Task;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.TraceFlags;
import io.opentelemetry.api.trace.TraceState;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Scope;
import io.opentelemetry.sdk.trace.IdGenerator;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.SpanProcessor;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import io.opentelemetry.sdk.trace.export.SpanExporter;

/** What an application with its own OpenTelemetry does. Each method returns "trace/span". */
public final class ApplicationSdk {
  private ApplicationSdk() {}

  public static String[] libraries() {
    return new String[] {
      "/opentelemetry-api/",
      "/opentelemetry-context/",
      "/opentelemetry-common/",
      "/opentelemetry-sdk-"
    };
  }

  public static String inOwnSpan(Task task) throws Exception {
    SpanProcessor toNowhere = SimpleSpanProcessor.create(SpanExporter.composite());
    try (SdkTracerProvider sdk = SdkTracerProvider.builder().addSpanProcessor(toNowhere).build()) {
      return inSpanOf(sdk.get("shop"), task);
    }
  }

  static String inSpanOf(Tracer tracer, Task task) throws Exception {
    return in(tracer.spanBuilder("checkout").startSpan(), task);
  }

  static String inRemoteSpan(boolean sampled, Task task) throws Exception {
    SpanContext caller =
        SpanContext.createFromRemoteParent(
            IdGenerator.random().generateTraceId(),
            IdGenerator.random().generateSpanId(),
            sampled ? TraceFlags.getSampled() : TraceFlags.getDefault(),
            TraceState.builder().put("older", "1").put("newer", "2").build());
    return in(Span.wrap(caller), task);
  }

  private static String in(Span span, Task task) throws Exception {
    try (Scope unused = span.makeCurrent()) {
      task.run();
    } finally {
      span.end();
    }
    return span.getSpanContext().getTraceId() + "/" + span.getSpanContext().getSpanId();
  }
}
