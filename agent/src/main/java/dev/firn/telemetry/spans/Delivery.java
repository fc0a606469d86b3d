package dev.firn.telemetry.spans;

import dev.firn.log.Log;
import dev.firn.telemetry.metrics.Metrics;
import io.opentelemetry.exporter.internal.FailedExportException.HttpExportException;
import io.opentelemetry.sdk.autoconfigure.spi.ConfigProperties;
import io.opentelemetry.sdk.common.CompletableResultCode;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import java.net.ConnectException;
import java.time.Duration;
import java.util.Collection;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Accounts for every span given to the SDK. It admits no more than the SDK's queue holds, since the
 * SDK would drop the rest uncounted, and none for a moment after a failure, so that a JVM without a
 * collector does not make spans for nothing.
 */
final class Delivery {
  static final String TOPIC = "collector";

  private static final int SDK_QUEUE_SIZE = 2_048;
  private static final Duration REST = Duration.ofSeconds(1);

  private final Semaphore room = new Semaphore(0);
  private final Transport transport;
  private final Metrics metrics;
  private volatile long restUntilNanos = System.nanoTime();

  Delivery(Transport transport, Metrics metrics) {
    this.transport = transport;
    this.metrics = metrics;
  }

  SpanExporter wrap(SpanExporter exporter, ConfigProperties settings) {
    room.release(settings.getInt("otel.bsp.max.queue.size", SDK_QUEUE_SIZE));
    return new Counting(exporter);
  }

  boolean awaitRoom() throws InterruptedException {
    if (System.nanoTime() - restUntilNanos < 0) {
      return false;
    }
    room.acquire();
    return true;
  }

  private void settle(int spans, CompletableResultCode result) {
    if (result.isSuccess()) {
      transport.noteReached();
      metrics.spansExported.add(spans);
    } else {
      restUntilNanos = System.nanoTime() + REST.toNanos();
      Log.once(
          TOPIC,
          "spans are lost: the collector at %s %s. Set OTEL_EXPORTER_OTLP_ENDPOINT to an OTLP/HTTP"
                  .formatted(transport.address(), complaint(result.getFailureThrowable()))
              + " address, or OTEL_TRACES_EXPORTER=none");
      metrics.spansUndelivered.add(spans);
    }
    room.release(spans);
  }

  private static String complaint(@Nullable Throwable failure) {
    if (failure instanceof HttpExportException http && http.getResponse() != null) {
      return "answered with status " + http.getResponse().getStatusCode();
    }
    Throwable cause = failure == null ? null : failure.getCause();
    return cause == null || cause instanceof ConnectException
        ? "cannot be reached"
        : "failed (" + cause.getClass().getName() + ")";
  }

  private final class Counting implements SpanExporter {
    private final SpanExporter exporter;

    Counting(SpanExporter exporter) {
      this.exporter = exporter;
    }

    @Override
    public CompletableResultCode export(Collection<SpanData> batch) {
      int spans = batch.size();
      CompletableResultCode result = send(batch);
      CompletableResultCode settled = new CompletableResultCode();
      result.whenComplete(
          () -> {
            settle(spans, result);
            settled.succeed();
          });
      return settled;
    }

    private CompletableResultCode send(Collection<SpanData> batch) {
      try {
        return exporter.export(batch);
      } catch (RuntimeException | OutOfMemoryError e) {
        return CompletableResultCode.ofExceptionalFailure(e);
      }
    }

    @Override
    public CompletableResultCode flush() {
      return exporter.flush();
    }

    @Override
    public CompletableResultCode shutdown() {
      return exporter.shutdown();
    }
  }
}
