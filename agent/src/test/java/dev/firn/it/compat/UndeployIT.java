package dev.firn.it.compat;

import static dev.firn.it.harness.Vendor.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.feed.Feeds;
import dev.firn.it.harness.Await;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.On;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.sql.Connection;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** An application fills the cache and starts the feed on a thread that outlives it. */
class UndeployIT {
  private static final ExecutorService POOLED_THREAD = Executors.newSingleThreadExecutor();
  private static final URL CLASSES =
      WebApplication.class.getProtectionDomain().getCodeSource().getLocation();

  @On(POSTGRES)
  void withItsOwnDriver(Database db) throws Exception {
    URL[] own = {CLASSES, Launch.jars("/postgresql/").get(0).toUri().toURL()};
    try (Jvm jvm = start(db)) {
      jvm.run(
          () -> {
            Connection neighbour = db.connect();
            var loader = deploy(db, own, ClassLoader.getPlatformClassLoader(), neighbour);
            awaitCollection(loader, neighbour);
            Feeds.follow(db, neighbour);
          });
    }
  }

  @On(POSTGRES)
  void withTheServersDriver(Database db) throws Exception {
    try (Jvm jvm = start(db)) {
      jvm.run(
          () -> {
            Connection neighbour = db.connect();
            var loader = deploy(db, new URL[] {CLASSES}, new DriverOnly(), neighbour);
            var slot = Feeds.slots(db);
            awaitCollection(loader, neighbour);
            assertThat(Feeds.slots(db)).isEqualTo(slot);
          });
    }
  }

  private static Jvm start(Database db) throws Exception {
    Counter.create(db);
    Feeds.allow(db);
    return Launch.underFirn(Counter.CACHE, Counter.ALL_QUERIES, Feeds.FEED)
        .settings("pgjdbc.config.cleanup.thread.ttl=100")
        .options("-XX:SoftRefLRUPolicyMSPerMB=0")
        .start();
  }

  private static WeakReference<ClassLoader> deploy(
      Database db, URL[] classPath, ClassLoader parent, Connection neighbour) throws Exception {
    try (URLClassLoader loader = new URLClassLoader(classPath, parent);
        AutoCloseable application =
            loader
                .loadClass(WebApplication.class.getName())
                .asSubclass(AutoCloseable.class)
                .getConstructor(String.class, String.class, String.class)
                .newInstance(db.url(), db.user(), db.password())) {
      Callable<?> request = (Callable<?>) application;
      Counter.hitsWith(() -> (Integer) POOLED_THREAD.submit(request).get(), 1);
      Feeds.follow(db, neighbour);
      Counter.hitsWith(() -> (Integer) POOLED_THREAD.submit(request).get(), 1);
      return new WeakReference<>(loader);
    }
  }

  private static void awaitCollection(WeakReference<?> loader, Connection neighbour)
      throws Exception {
    Await.until(
        "the loader to be collected",
        Duration.ofSeconds(40),
        () -> {
          assertThat(Counter.read(neighbour)).isOne();
          System.gc();
          return loader.refersTo(null);
        });
  }

  /** Shares the driver of the class path, and nothing else. */
  private static final class DriverOnly extends ClassLoader {
    DriverOnly() {
      super(getPlatformClassLoader());
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      return name.startsWith("org.postgresql.") ? Class.forName(name) : super.findClass(name);
    }
  }
}
