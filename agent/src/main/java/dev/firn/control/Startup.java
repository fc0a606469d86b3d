package dev.firn.control;

import dev.firn.Firn;
import dev.firn.config.Configuration;
import java.lang.instrument.Instrumentation;
import java.util.jar.JarFile;

/** The first code to run in the private class loader. */
public final class Startup {
  private Startup() {}

  /** Called by {@code dev.firn.boot.Boot}, possibly that of an older jar. */
  public static void start(Instrumentation instrumentation, JarFile jar, String arguments)
      throws Exception {
    Thread thread = Thread.currentThread();
    ClassLoader original = thread.getContextClassLoader();
    // Libraries look for their services there, and Firn's threads inherit it.
    thread.setContextClassLoader(Startup.class.getClassLoader());
    try {
      BridgeInstaller.install(instrumentation, jar);
      Firn.start(instrumentation, Configuration.read(arguments));
    } finally {
      thread.setContextClassLoader(original);
    }
  }
}
