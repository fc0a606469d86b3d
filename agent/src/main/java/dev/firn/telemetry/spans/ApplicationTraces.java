package dev.firn.telemetry.spans;

import dev.firn.log.Faults;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the application's current span, in whichever class loader its OpenTelemetry API lives.
 *
 * <p>It waits until the application has loaded its context storage. Asking sooner would create that
 * storage, after which the wrappers that Spring Boot and others add to it are ignored.
 */
final class ApplicationTraces implements ClassFileTransformer {
  private static final String STORAGE = "io.opentelemetry.context.LazyStorage";
  private static final String STORAGE_FILE = STORAGE.replace('.', '/');
  private static final String FIRN_LOADER =
      ApplicationTraces.class.getClassLoader().getClass().getName();

  private volatile ForeignApi[] apis = new ForeignApi[0];

  void watch(Instrumentation instrumentation) {
    instrumentation.addTransformer(this);
    for (Class<?> loaded : instrumentation.getAllLoadedClasses()) {
      if (loaded.getName().equals(STORAGE)) {
        add(loaded.getClassLoader());
      }
    }
  }

  /** The parent of a span that begins now on this thread, or null if it is not sampled. */
  @Nullable Parent parentIfSampled(Sampling sampling) {
    for (ForeignApi api : apis) {
      try {
        Parent parent = api.current(sampling);
        if (parent == null || parent.exists()) {
          return parent;
        }
      } catch (Throwable e) {
        Faults.report("spans", e);
      }
    }
    return sampling.takesRoot() ? Parent.NONE : null;
  }

  /** Only looks on; no class is changed. */
  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] bytes) {
    if (STORAGE_FILE.equals(name)) {
      add(loader);
    }
    return null;
  }

  private synchronized void add(@Nullable ClassLoader loader) {
    // By name, because the loader of an earlier attach may not have been collected yet.
    if (loader == null || loader.getClass().getName().equals(FIRN_LOADER)) {
      return;
    }
    List<ForeignApi> alive = new ArrayList<>();
    for (ForeignApi api : apis) {
      if (!api.isIn(null) && !api.isIn(loader)) {
        alive.add(api);
      }
    }
    alive.add(new ForeignApi(loader));
    apis = alive.toArray(new ForeignApi[0]);
  }
}
