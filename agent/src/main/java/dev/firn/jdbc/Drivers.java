package dev.firn.jdbc;

import dev.firn.log.Faults;
import dev.firn.log.Log;
import dev.firn.sql.Dialect;
import dev.firn.vendor.Driver;
import dev.firn.vendor.Vendor;
import java.lang.instrument.Instrumentation;
import java.lang.ref.WeakReference;
import java.sql.Connection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** Says which driver an object belongs to. */
public final class Drivers {
  /** Drivers that Firn only observes, and that give their URL without asking the server. */
  private static final Map<String, String> SYSTEMS_BY_PACKAGE =
      Map.of("net.snowflake.", "snowflake", "org.duckdb.", "duckdb");

  private static final Driver UNKNOWN = new Observed(null, Dialect.GENERIC);

  private record Observed(@Nullable String system, Dialect dialect) implements Driver {
    @Override
    public Dialect dialect(Connection connection) {
      return dialect;
    }
  }

  private final Instrumentation instrumentation;
  private final List<Vendor> vendors;
  private final Map<String, Driver> observedByPackage = new HashMap<>();

  /** A driver's class holds its adapter, and so the two can be collected together. */
  private final ClassValue<Driver> byClass =
      new ClassValue<>() {
        @Override
        protected Driver computeValue(Class<?> type) {
          return find(type);
        }
      };

  private final Set<Class<?>> classes = Collections.newSetFromMap(new WeakHashMap<>());
  private final Map<ClassLoader, Map<Vendor, WeakReference<Driver>>> linked = new WeakHashMap<>();
  private volatile boolean allInstrumented = true;

  public Drivers(Instrumentation instrumentation, List<Vendor> vendors) {
    this.instrumentation = instrumentation;
    this.vendors = vendors;
    SYSTEMS_BY_PACKAGE.forEach(
        (prefix, system) -> observedByPackage.put(prefix, new Observed(system, Dialect.GENERIC)));
  }

  Driver of(Object object) {
    return byClass.get(object.getClass());
  }

  /** If a vendor's class has no advice, its writes go unseen and nothing may be cached. */
  public void failedToInstrument(String className) {
    for (Vendor vendor : vendors) {
      if (vendor.owns(className)
          || vendor.patches().stream().anyMatch(patch -> patch.className().equals(className))) {
        allInstrumented = false;
        Log.once(className, "cannot instrument " + className + ", so nothing is cached");
      }
    }
  }

  /** Whether a class may bind parameters by methods that neither JDBC nor a patch names. */
  public boolean hasUnknownSetters(String className) {
    for (Vendor vendor : vendors) {
      if (vendor.needsListing() && vendor.owns(className)) {
        return className.contains("Statement");
      }
    }
    return false;
  }

  boolean isOfAVendor(String className) {
    return vendors.stream().anyMatch(vendor -> vendor.owns(className));
  }

  boolean areAllInstrumented() {
    return allInstrumented;
  }

  /** Takes the adapters off the drivers' classes, which would otherwise hold Firn's loader. */
  public synchronized void close() {
    List.copyOf(classes).forEach(byClass::remove);
  }

  private synchronized Driver find(Class<?> type) {
    classes.add(type);
    for (Class<?> each = type; each != null; each = each.getSuperclass()) {
      for (Vendor vendor : vendors) {
        if (vendor.owns(each.getName())) {
          return linkedTo(each, vendor);
        }
      }
    }
    return observedByPackage.entrySet().stream()
        .filter(entry -> type.getName().startsWith(entry.getKey()))
        .map(Map.Entry::getValue)
        .findAny()
        .orElse(UNKNOWN);
  }

  private Driver linkedTo(Class<?> driverClass, Vendor vendor) {
    var known = linked.computeIfAbsent(driverClass.getClassLoader(), unused -> new HashMap<>());
    Driver driver = known.containsKey(vendor) ? known.get(vendor).get() : null;
    if (driver == null) {
      driver = link(driverClass, vendor);
      known.put(vendor, new WeakReference<>(driver));
    }
    return driver;
  }

  private Driver link(Class<?> driverClass, Vendor vendor) {
    try {
      Driver unlinked = vendor.unlinkedDriver();
      return unlinked == null ? LinkedLoader.link(vendor, driverClass, instrumentation) : unlinked;
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      Faults.report(Faults.DRIVER_SELF_CHECK, e);
      Log.line("this version of the " + vendor.system() + " driver is observed, but not cached");
      return new Observed(vendor.system(), vendor.dialect());
    }
  }
}
