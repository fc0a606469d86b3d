package dev.firn.it.telemetry;

import static dev.firn.it.harness.Vendor.H2;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Await;
import dev.firn.it.harness.Collector;
import dev.firn.it.harness.Collector.Span;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;

/** An OpenTelemetry API that only a web application's class loader has. */
class WebApplicationIT {
  private static final String TRACE = "0af7651916cd43dd8448eb211c80319c";
  private static final String SPAN = "b7ad6b7169203331";

  @On(H2)
  void nestsUnderItsSpanAndLetsItBeCollected(Database db) throws Exception {
    List<URL> jars = new ArrayList<>();
    for (String library : ApplicationSdk.libraries()) {
      for (Path jar : Launch.jars(library)) {
        jars.add(jar.toUri().toURL());
      }
    }
    try (Collector collector = new Collector();
        Jvm jvm = Launch.underFirn(collector.settings()).start()) {
      jvm.run(
          () -> {
            Connection connection = db.connect();
            WeakReference<ClassLoader> undeployed = queryInSpan(jars, connection);
            Await.until(
                "the loader to be collected",
                () -> {
                  System.gc();
                  return undeployed.refersTo(null);
                });
            Sql.rows(connection, "select 1 as webapp_gone");
          });

      List<Span> spans = collector.await(2, "webapp_");
      assertThat(spans.get(0).traceId()).isEqualTo(TRACE);
      assertThat(spans).map(Span::parentId).containsExactly(SPAN, "");
      assertThat(jvm.output()).doesNotContain("fault");
    }
  }

  private static WeakReference<ClassLoader> queryInSpan(List<URL> jars, Connection connection)
      throws Exception {
    try (URLClassLoader loader = new URLClassLoader(jars.toArray(URL[]::new))) {
      Class<?> flags = loader.loadClass("io.opentelemetry.api.trace.TraceFlags");
      Class<?> state = loader.loadClass("io.opentelemetry.api.trace.TraceState");
      Class<?> context = loader.loadClass("io.opentelemetry.api.trace.SpanContext");
      Class<?> span = loader.loadClass("io.opentelemetry.api.trace.Span");
      Object sampled = flags.getMethod("getSampled").invoke(null);
      Object noState = state.getMethod("getDefault").invoke(null);
      Object ids =
          context
              .getMethod("create", String.class, String.class, flags, state)
              .invoke(null, TRACE, SPAN, sampled, noState);
      Object current = span.getMethod("wrap", context).invoke(null, ids);
      try (AutoCloseable unused = (AutoCloseable) span.getMethod("makeCurrent").invoke(current)) {
        Sql.rows(connection, "select 1 as webapp_deployed");
      }
      return new WeakReference<>(loader);
    }
  }
}
