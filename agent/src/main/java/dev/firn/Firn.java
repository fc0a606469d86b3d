package dev.firn;

import dev.firn.bridge.Hooks;
import dev.firn.cache.Counters;
import dev.firn.cache.ResultCache;
import dev.firn.config.Mode;
import dev.firn.config.Settings;
import dev.firn.console.Console;
import dev.firn.history.History;
import dev.firn.history.report.Reports;
import dev.firn.instrument.Instrumenter;
import dev.firn.jdbc.Drivers;
import dev.firn.jdbc.Parts;
import dev.firn.log.Faults;
import dev.firn.model.Totals;
import dev.firn.telemetry.Telemetry;
import dev.firn.telemetry.thread.Daemons;
import dev.firn.tier.LowerTiers;
import dev.firn.tier.warehouse.Warehouse;
import dev.firn.vendor.Patch;
import dev.firn.vendor.Surveyor;
import dev.firn.vendor.Vendor;
import dev.firn.vendor.VendorList;
import java.lang.instrument.Instrumentation;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The running agent: puts its parts together, and takes them apart again. */
public final class Firn implements AutoCloseable {
  private final Counters counters = new Counters();
  private final CountDownLatch closed = new CountDownLatch(1);
  private final Drivers drivers;
  private final Instrumenter instrumenter;
  private final History history;
  private final Telemetry telemetry;
  private final Thread housekeeper;

  private Settings settings;
  private volatile @Nullable Parts parts;
  private volatile @Nullable ResultCache cache;

  private Firn(Instrumentation instrumentation, Settings settings) {
    List<Vendor> vendors = VendorList.all(settings);
    List<Patch> patches = vendors.stream().flatMap(vendor -> vendor.patches().stream()).toList();
    this.settings = settings;
    drivers = new Drivers(instrumentation, vendors);
    instrumenter =
        new Instrumenter(
            instrumentation, patches, drivers::hasUnknownSetters, drivers::failedToInstrument);
    history = new History(settings, vendors, this::totals, counters);
    telemetry = Telemetry.start(instrumentation, settings, counters, Console.pages(reports()));
    telemetry.showWarehouses(
        () -> Surveyor.allOf(vendors).flatMap(each -> each.warehouses().stream()).toList());
    housekeeper = Daemons.create("housekeeper", this::keepHouse);
  }

  public static Firn start(Instrumentation instrumentation, Settings settings) {
    Firn firn = new Firn(instrumentation, settings);
    try {
      firn.housekeeper.start();
      // Advice must be everywhere before any of it is listened to, or a write could go unseen.
      firn.instrumenter.install();
      firn.switchTo(settings, true);
      return firn;
    } catch (RuntimeException | Error e) {
      firn.close();
      throw e;
    }
  }

  public synchronized void apply(Settings changed) {
    boolean sameCache =
        changed.cache().equals(settings.cache())
            && changed.feed().equals(settings.feed())
            && changed.shared().equals(settings.shared())
            && changed.warehouse().equals(settings.warehouse());
    settings = changed;
    switchTo(changed, !sameCache);
    telemetry.apply(changed);
  }

  public Reports reports() {
    return history.reports();
  }

  public void flush() {
    ResultCache current = cache;
    if (current != null) {
      current.flush();
    }
  }

  /** Returns false if there is no warehouse tier. */
  public boolean suspend() {
    if (!(counters.warehouse() instanceof Warehouse warehouse)) {
      return false;
    }
    warehouse.suspend();
    return true;
  }

  /** Has the rest of the fleet flush too; false if it cannot be told now. */
  public boolean flushOthers() {
    ResultCache current = cache;
    return current != null && current.flushOthers();
  }

  @Override
  public synchronized void close() {
    switchOff();
    closed.countDown();
    Daemons.await(housekeeper, Duration.ofSeconds(5));
    instrumenter.close();
    drivers.close();
    telemetry.close();
  }

  private void switchTo(Settings wanted, boolean renewCache) {
    if (wanted.mode() == Mode.OFF) {
      switchOff();
      history.apply(wanted, null);
      return;
    }
    Parts active = parts == null ? new Parts(drivers, telemetry, history) : parts;
    active.keepLogins(wanted.feed().enabled() || wanted.warehouse().enabled());
    ResultCache old = cache;
    if (wanted.mode() != Mode.CACHE) {
      cache = null;
    } else if (old == null || renewCache) {
      cache = new ResultCache(wanted, counters, LowerTiers.open(wanted, counters));
    }
    if (cache != old) {
      active.use(cache);
      close(old);
    }
    history.apply(wanted, cache);
    active.limit(wanted.queue());
    active.profile(wanted.profile());
    telemetry.showQueues(active::queueLoads);
    parts = active;
    active.listen();
  }

  /** What happens while Firn is off goes unseen, so all that it knew is dropped. */
  private void switchOff() {
    Hooks.current = new Hooks();
    Parts active = parts;
    if (active != null) {
      active.close();
    }
    telemetry.showQueues(List::of);
    close(cache);
    parts = null;
    cache = null;
  }

  private static void close(@Nullable ResultCache old) {
    if (old != null) {
      old.close();
    }
  }

  private void keepHouse() {
    instrumenter.warmUp();
    History.warmUp(settings, counters);
    try {
      while (!closed.await(1, TimeUnit.SECONDS)) {
        tidy(parts, cache);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private Totals totals() {
    return telemetry.totals();
  }

  private void tidy(@Nullable Parts parts, @Nullable ResultCache cache) {
    try {
      if (parts != null) {
        parts.keepHouse();
      }
      if (cache != null) {
        cache.keepHouse();
      }
      history.keepHouse();
    } catch (RuntimeException | OutOfMemoryError e) {
      Faults.report("housekeeper", e);
    }
  }
}
