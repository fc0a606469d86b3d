package dev.firn.control;

import dev.firn.log.Log;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.InvocationTargetException;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * An application started as a module has only the JDK modules that it requires. This adds Firn's,
 * in the way that the JVM adds {@code java.instrument} when an agent arrives.
 */
final class JdkModules {
  private static final List<String> NEEDED = List.of("java.sql", "java.net.http");
  private static final String INTERNAL = "jdk.internal.module";

  private JdkModules() {}

  static void load(Instrumentation instrumentation) throws ReflectiveOperationException {
    for (String name : NEEDED) {
      if (ModuleLayer.boot().findModule(name).isEmpty()) {
        Map<String, Set<Module>> exports = Map.of(INTERNAL, Set.of(JdkModules.class.getModule()));
        instrumentation.redefineModule(
            Object.class.getModule(), Set.of(), exports, Map.of(), Set.of(), Map.of());
        try {
          Class.forName(INTERNAL + ".Modules")
              .getMethod("loadModule", String.class)
              .invoke(null, name);
        } catch (InvocationTargetException e) {
          Log.line("this Java runtime lacks the module " + name + ", which Firn uses");
        }
      }
    }
  }
}
