package dev.firn.control;

import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;

/**
 * Defines the bridge in {@code java.lang}, the one package that every class loader and module can
 * see. The build gives its classes their names there, which carry the bridge's version.
 */
final class BridgeInstaller {
  private static final String FOLDER = "META-INF/firn/";
  private static final String BRIDGE = FOLDER + "java/lang/";
  private static final String SUFFIX = ".class";

  private BridgeInstaller() {}

  static void install(Instrumentation instrumentation, JarFile jar)
      throws IOException, IllegalAccessException {
    List<ZipEntry> missing = new ArrayList<>();
    for (ZipEntry entry : Collections.list(jar.entries())) {
      if (entry.getName().startsWith(BRIDGE) && !entry.isDirectory() && !isDefined(entry)) {
        missing.add(entry);
      }
    }
    if (!missing.isEmpty()) {
      define(missing, jar, openJavaLang(instrumentation));
    }
  }

  /** A class cannot be defined before its supertypes, so those that fail go round again. */
  private static void define(List<ZipEntry> entries, JarFile jar, Lookup javaLang)
      throws IOException, IllegalAccessException {
    List<ZipEntry> later = new ArrayList<>();
    for (ZipEntry entry : entries) {
      try (InputStream in = jar.getInputStream(entry)) {
        javaLang.defineClass(in.readAllBytes());
      } catch (NoClassDefFoundError e) {
        if (!isDefined(entry) && later.add(entry) && later.size() == entries.size()) {
          throw e;
        }
      }
    }
    if (!later.isEmpty()) {
      define(later, jar, javaLang);
    }
  }

  private static boolean isDefined(ZipEntry entry) {
    String path = entry.getName();
    String name = path.substring(FOLDER.length(), path.length() - SUFFIX.length());
    return Class.forName(Object.class.getModule(), name.replace('/', '.')) != null;
  }

  /** Opens the package to Firn's own loader alone. */
  private static Lookup openJavaLang(Instrumentation instrumentation)
      throws IllegalAccessException {
    Map<String, Set<Module>> opens = Map.of("java.lang", Set.of(BridgeInstaller.class.getModule()));
    instrumentation.redefineModule(
        Object.class.getModule(), Set.of(), Map.of(), opens, Set.of(), Map.of());
    return MethodHandles.privateLookupIn(Object.class, MethodHandles.lookup());
  }
}
