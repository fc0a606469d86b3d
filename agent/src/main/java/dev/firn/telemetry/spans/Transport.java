package dev.firn.telemetry.spans;

import dev.firn.telemetry.thread.Daemons;
import io.opentelemetry.common.ComponentLoader;
import io.opentelemetry.exporter.sender.jdk.internal.JdkHttpSenderProvider;
import io.opentelemetry.sdk.common.export.Compressor;
import io.opentelemetry.sdk.common.export.HttpSender;
import io.opentelemetry.sdk.common.export.HttpSenderConfig;
import io.opentelemetry.sdk.common.export.HttpSenderProvider;
import io.opentelemetry.sdk.common.export.ProxyOptions;
import io.opentelemetry.sdk.common.export.RetryPolicy;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** Gives the SDK its JDK sender, adjusted to be a guest in someone else's JVM. */
final class Transport implements ComponentLoader, HttpSenderProvider, AutoCloseable {
  private static final ClassLoader FIRN = Transport.class.getClassLoader();

  private final ExecutorService executor =
      Executors.newCachedThreadPool(task -> Daemons.create("otlp", task));
  private volatile String address = "";
  private volatile boolean reached;

  @Override
  public <T> Iterable<T> load(Class<T> service) {
    return service == HttpSenderProvider.class
        ? List.of(service.cast(this))
        : ServiceLoader.load(service, FIRN);
  }

  @Override
  public HttpSender createSender(HttpSenderConfig wanted) {
    URI endpoint = wanted.getEndpoint();
    address = endpoint.getScheme() + "://" + endpoint.getRawAuthority().replaceAll(".*@", "");
    RetryPolicy retry = wanted.getRetryPolicy();
    return new JdkHttpSenderProvider()
        .createSender(
            new Config(
                endpoint,
                wanted.getContentType(),
                wanted.getCompressor(),
                wanted.getTimeout(),
                wanted.getConnectTimeout(),
                wanted.getHeadersSupplier(),
                wanted.getProxyOptions(),
                retry == null
                    ? null
                    : retry.toBuilder().setRetryExceptionPredicate(this::mayPass).build(),
                endpoint.getScheme().equals("http") ? unusedTls() : wanted.getSslContext(),
                wanted.getTrustManager(),
                executor));
  }

  /** Where spans go, without credentials. */
  String address() {
    return address;
  }

  void noteReached() {
    reached = true;
  }

  @Override
  public void close() {
    executor.shutdownNow();
    // Java 17's HttpClient has no close(), but shuts down when its selector is interrupted.
    Daemons.stopAll("HttpClient-\\d+-SelectorManager");
  }

  /** A collector that was never there is not waited for: that would delay every JVM's exit. */
  private boolean mayPass(IOException failure) {
    return failure instanceof ConnectException ? reached : !(failure instanceof SSLException);
  }

  /** Without one, HttpClient would fix the JVM's default, perhaps before the application has. */
  private static SSLContext unusedTls() {
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(new KeyManager[0], new TrustManager[0], null);
      return context;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private record Config(
      URI getEndpoint,
      String getContentType,
      @Nullable Compressor getCompressor,
      Duration getTimeout,
      Duration getConnectTimeout,
      Supplier<Map<String, List<String>>> getHeadersSupplier,
      @Nullable ProxyOptions getProxyOptions,
      @Nullable RetryPolicy getRetryPolicy,
      @Nullable SSLContext getSslContext,
      @Nullable X509TrustManager getTrustManager,
      ExecutorService getExecutorService)
      implements HttpSenderConfig {}
}
