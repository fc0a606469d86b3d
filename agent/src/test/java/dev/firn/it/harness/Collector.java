package dev.firn.it.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.protobuf.ByteString;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.trace.v1.ResourceSpans;
import io.opentelemetry.proto.trace.v1.ScopeSpans;
import io.opentelemetry.proto.trace.v1.Status.StatusCode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;

/** An OTLP/HTTP collector on loopback that decodes and keeps the spans it is sent. */
public final class Collector implements AutoCloseable {
  private final HttpServer server;
  private final Queue<Span> spans = new ConcurrentLinkedQueue<>();
  private final Queue<String> received = new ConcurrentLinkedQueue<>();

  /** Attribute values are strings and longs; a span without a parent has an empty parent id. */
  public record Span(
      String scope,
      String name,
      String kind,
      String traceId,
      String spanId,
      String parentId,
      String traceState,
      Instant start,
      Duration duration,
      boolean failed,
      Map<String, Object> attributes,
      Map<String, Object> resource) {

    /** The SQL, under the stable name or the one that the OpenTelemetry agent may use. */
    public String sql() {
      Object old = attributes.getOrDefault("db.statement", "");
      return attributes.getOrDefault("db.query.text", old).toString();
    }
  }

  public Collector() throws IOException {
    this(Machine.freePort());
  }

  public Collector(int port) throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
    server.createContext("/v1/traces", this::receive);
    server.start();
  }

  /** The settings that send spans, and nothing else, to a port on loopback without delay. */
  public static String[] settingsFor(int port) {
    return new String[] {
      "otel.traces.exporter=otlp",
      "otel.metrics.exporter=none",
      "otel.logs.exporter=none",
      "otel.exporter.otlp.endpoint=http://127.0.0.1:" + port,
      "otel.bsp.schedule.delay=50"
    };
  }

  public String[] settings() {
    return settingsFor(port());
  }

  public int port() {
    return server.getAddress().getPort();
  }

  public List<Span> spans() {
    return List.copyOf(spans);
  }

  /** Waits until at least so many spans match, and returns all that do in order of their start. */
  public List<Span> await(int count, Predicate<Span> wanted) throws Exception {
    Await.until(count + " spans", () -> spans.stream().filter(wanted).count() >= count);
    return spans.stream().filter(wanted).sorted(Comparator.comparing(Span::start)).toList();
  }

  /** Waits for spans whose SQL contains the text. */
  public List<Span> await(int count, String sql) throws Exception {
    return await(count, span -> span.sql().contains(sql));
  }

  /** Every request's bytes, to search for what must not be there. */
  public String received() {
    return String.join("", received);
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void receive(HttpExchange exchange) throws IOException {
    try (exchange) {
      byte[] body = exchange.getRequestBody().readAllBytes();
      received.add(new String(body, ISO_8859_1));
      for (ResourceSpans batch : ExportTraceServiceRequest.parseFrom(body).getResourceSpansList()) {
        Map<String, Object> resource = decode(batch.getResource().getAttributesList());
        for (ScopeSpans scope : batch.getScopeSpansList()) {
          String name = scope.getScope().getName();
          scope.getSpansList().forEach(span -> spans.add(decode(name, span, resource)));
        }
      }
      exchange.sendResponseHeaders(200, -1);
    }
  }

  private static Span decode(
      String scope, io.opentelemetry.proto.trace.v1.Span span, Map<String, Object> resource) {
    return new Span(
        scope,
        span.getName(),
        span.getKind().name().replace("SPAN_KIND_", ""),
        hex(span.getTraceId()),
        hex(span.getSpanId()),
        hex(span.getParentSpanId()),
        span.getTraceState(),
        Instant.EPOCH.plusNanos(span.getStartTimeUnixNano()),
        Duration.ofNanos(span.getEndTimeUnixNano() - span.getStartTimeUnixNano()),
        span.getStatus().getCode() == StatusCode.STATUS_CODE_ERROR,
        decode(span.getAttributesList()),
        resource);
  }

  private static Map<String, Object> decode(List<KeyValue> attributes) {
    Map<String, Object> values = new TreeMap<>();
    for (KeyValue attribute : attributes) {
      AnyValue value = attribute.getValue();
      values.put(
          attribute.getKey(), value.hasIntValue() ? value.getIntValue() : value.getStringValue());
    }
    return values;
  }

  private static String hex(ByteString id) {
    return HexFormat.of().formatHex(id.toByteArray());
  }
}
