package dev.firn.jdbc;

import static java.util.stream.Collectors.toMap;

import dev.firn.vendor.CachingDriver;
import dev.firn.vendor.Vendor;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.util.Map;
import java.util.Set;

/** Loads a vendor's {@code linked} package where it can see both Firn and one copy of a driver. */
final class LinkedLoader extends ClassLoader {
  private static final ClassLoader FIRN = LinkedLoader.class.getClassLoader();

  private final String linkedPackage;

  private LinkedLoader(ClassLoader driverLoader, String linkedPackage) {
    super(driverLoader);
    this.linkedPackage = linkedPackage;
  }

  static CachingDriver link(Vendor vendor, Class<?> driverClass, Instrumentation instrumentation)
      throws ReflectiveOperationException {
    String name = vendor.driverClassName();
    String linkedPackage = name.substring(0, name.lastIndexOf('.') + 1);
    LinkedLoader loader = new LinkedLoader(driverClass.getClassLoader(), linkedPackage);
    Module module = driverClass.getModule();
    if (module.isNamed()) {
      Set<Module> us = Set.of(loader.getUnnamedModule());
      Map<String, Set<Module>> all = module.getPackages().stream().collect(toMap(p -> p, p -> us));
      instrumentation.redefineModule(module, Set.of(), all, all, Set.of(), Map.of());
    }
    return (CachingDriver) loader.loadClass(name).getConstructor(Vendor.class).newInstance(vendor);
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (!name.startsWith(linkedPackage)) {
      return name.startsWith("dev.firn.") ? FIRN.loadClass(name) : super.loadClass(name, resolve);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      return loaded == null ? define(name) : loaded;
    }
  }

  private Class<?> define(String name) throws ClassNotFoundException {
    try (InputStream in = FIRN.getResourceAsStream(name.replace('.', '/') + ".class")) {
      if (in == null) {
        throw new ClassNotFoundException(name);
      }
      byte[] bytes = in.readAllBytes();
      return defineClass(name, bytes, 0, bytes.length, LinkedLoader.class.getProtectionDomain());
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }
}
