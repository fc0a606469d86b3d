package dev.firn.telemetry.spans;

import dev.firn.log.Faults;
import dev.firn.log.Log;
import dev.firn.model.Execution;
import dev.firn.telemetry.metrics.Metrics;
import dev.firn.telemetry.thread.Daemons;
import java.time.Duration;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Sampled executions that wait to become spans, and the thread that hands them to the SDK.
 *
 * <p>Adding takes no lock. Waking a thread costs more than a cache hit, so the thread looks in by
 * itself and is woken only when much has piled up.
 */
final class Backlog implements AutoCloseable {
  private static final int CAPACITY = 32_768;
  private static final int WAKE_AT = 1_024;
  private static final Duration NAP = Duration.ofMillis(100);
  private static final Duration FLUSH_LIMIT = Duration.ofSeconds(5);

  private final Queue<Execution> queue = new ConcurrentLinkedQueue<>();
  private final AtomicInteger size = new AtomicInteger();
  private final Thread worker = Daemons.create("spans", this::work);
  private final Metrics metrics;
  private volatile Map<String, String> export;
  private volatile boolean finishing;

  // The worker's own.
  private @Nullable Map<String, String> exportInForce;
  private @Nullable Sdk sdk;

  private Backlog(Map<String, String> export, Metrics metrics) {
    this.export = export;
    this.metrics = metrics;
  }

  static Backlog start(Map<String, String> export, Metrics metrics) {
    Backlog backlog = new Backlog(export, metrics);
    backlog.worker.start();
    return backlog;
  }

  void exportWith(Map<String, String> settings) {
    export = settings;
  }

  void add(Execution execution) {
    // Racing threads may each overshoot by one.
    if (size.get() >= CAPACITY) {
      metrics.spansOverflowed.increment();
      return;
    }
    queue.add(execution);
    if (size.incrementAndGet() == WAKE_AT) {
      LockSupport.unpark(worker);
    }
  }

  @Override
  public void close() {
    finishing = true;
    LockSupport.unpark(worker);
    Daemons.await(worker, FLUSH_LIMIT);
    if (worker.isAlive()) {
      Log.once(Delivery.TOPIC, "spans are lost: the collector did not take the last ones in time");
      worker.interrupt();
      Daemons.await(worker, NAP);
    }
  }

  private void work() {
    try {
      for (boolean last = false; !last; ) {
        LockSupport.parkNanos(NAP.toNanos());
        last = finishing;
        drain();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      stopSdk();
    }
  }

  private void drain() throws InterruptedException {
    // Making room a slice at a time keeps this thread off the callers' cache line.
    for (int slice; (slice = Math.min(size.get(), WAKE_AT)) > 0; size.addAndGet(-slice)) {
      Sdk running = sdk();
      for (int i = 0; i < slice; i++) {
        Execution execution = queue.remove();
        try {
          if (running == null || !running.emit(execution)) {
            metrics.spansUndelivered.increment();
          }
        } catch (RuntimeException | OutOfMemoryError e) {
          Faults.report("spans", e);
        }
      }
    }
  }

  /** The SDK for the present settings, or null if it cannot start with them. */
  private @Nullable Sdk sdk() {
    Map<String, String> wanted = export;
    if (!wanted.equals(exportInForce)) {
      stopSdk();
      exportInForce = wanted;
      try {
        sdk = Sdk.start(wanted, metrics);
      } catch (RuntimeException | LinkageError e) {
        Log.line("no spans: " + causeOf(e));
      }
    }
    return sdk;
  }

  /** The SDK quotes bad settings whole, and those of headers and addresses hold credentials. */
  private static String causeOf(Throwable failure) {
    Throwable cause = failure;
    while (cause.getCause() != null
        && String.valueOf(cause.getMessage()).startsWith("Unexpected")) {
      cause = cause.getCause();
    }
    String text = cause instanceof LinkageError ? cause.toString() : cause.getMessage();
    return String.valueOf(text).replaceAll("\\S*@|=.*", "");
  }

  private void stopSdk() {
    if (sdk != null) {
      sdk.close();
      sdk = null;
    }
  }
}
