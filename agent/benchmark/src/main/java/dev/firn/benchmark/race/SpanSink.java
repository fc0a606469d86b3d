package dev.firn.benchmark.race;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.firn.it.harness.Launch;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.atomic.AtomicLong;

/** An OTLP/HTTP collector that only counts, so that it takes little from the contestants. */
public final class SpanSink implements AutoCloseable {
  /** The field numbers of resource_spans, scope_spans and spans, each inside the one before. */
  private static final int[] PATH_TO_SPANS = {1, 2, 2};

  private static final long EXPORT_DELAY_MILLIS = 100;

  private final AtomicLong spans = new AtomicLong();
  private final HttpServer server;

  public SpanSink() throws IOException {
    // Otherwise each reply can wait 40 ms for an acknowledgement, which would cap every exporter.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/v1/traces", this::receive);
    server.start();
  }

  /** Has the JVM sample every span and send it here. */
  public Launch collectFrom(Launch launch) {
    return launch.settings(
        "otel.traces.exporter=otlp",
        "otel.traces.sampler=always_on",
        "otel.bsp.schedule.delay=" + EXPORT_DELAY_MILLIS,
        "otel.exporter.otlp.protocol=http/protobuf",
        "otel.exporter.otlp.endpoint=http://127.0.0.1:" + server.getAddress().getPort());
  }

  /** The count so far, once spans have stopped arriving. */
  public long settledCount() throws InterruptedException {
    long seen;
    do {
      seen = spans.get();
      Thread.sleep(3 * EXPORT_DELAY_MILLIS);
    } while (seen != spans.get());
    return seen;
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void receive(HttpExchange exchange) throws IOException {
    try (exchange) {
      byte[] request = exchange.getRequestBody().readAllBytes();
      spans.addAndGet(count(CodedInputStream.newInstance(request), 0));
      exchange.getResponseHeaders().set("Content-Type", "application/x-protobuf");
      exchange.sendResponseHeaders(200, -1);
    }
  }

  private static long count(CodedInputStream message, int depth) throws IOException {
    long found = 0;
    for (int tag = message.readTag(); tag != 0; tag = message.readTag()) {
      if (WireFormat.getTagFieldNumber(tag) != PATH_TO_SPANS[depth]) {
        message.skipField(tag);
      } else if (depth == PATH_TO_SPANS.length - 1) {
        message.skipField(tag);
        found++;
      } else {
        int outerLimit = message.pushLimit(message.readRawVarint32());
        found += count(message, depth + 1);
        message.popLimit(outerLimit);
      }
    }
    return found;
  }
}
