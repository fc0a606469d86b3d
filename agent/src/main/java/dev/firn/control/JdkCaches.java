package dev.firn.control;

import dev.firn.log.Faults;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Proxy;
import java.lang.runtime.ObjectMethods;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;

/**
 * The JDK remembers the last record class whose generated methods it linked, and with it that
 * class's loader. Linking them for a decoy makes it forget Firn's.
 */
final class JdkCaches {
  private JdkCaches() {}

  static void forgetFirn() {
    // From Java 21 on, classes of loaders that can be collected have a cache of their own.
    try (URLClassLoader loader = new URLClassLoader(new URL[0], null)) {
      Class<?> decoy =
          Proxy.newProxyInstance(loader, new Class<?>[0], (proxy, method, values) -> null)
              .getClass();
      for (String method : List.of("equals", "hashCode", "toString")) {
        MethodHandle component = MethodHandles.identity(decoy);
        ObjectMethods.bootstrap(
            MethodHandles.lookup(), method, MethodHandle.class, decoy, "x", component);
      }
    } catch (Throwable e) {
      Faults.report("detach", e);
    }
  }
}
