package dev.firn.control;

import dev.firn.config.Configuration;
import dev.firn.log.Log;
import dev.firn.tier.warehouse.AddOn;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.jar.JarFile;

/** The first code to run in the private class loader. */
public final class Startup {
  /**
   * Begins the agent's arguments if the settings will follow in an attach request. The rest is the
   * path of the jar, of which the JVM has been given a copy.
   */
  public static final String AWAIT_ATTACH = "await-attach ";

  private Startup() {}

  /**
   * Called by {@code dev.firn.boot.Boot}, possibly that of an older jar.
   *
   * @param jar never closed by Firn: a result that is read after a detach may still load classes
   */
  public static void start(
      Instrumentation instrumentation, JarFile jar, String arguments, AtomicBoolean running)
      throws IOException, ReflectiveOperationException {
    if (!running.compareAndSet(false, true)) {
      Log.line("already running in this JVM, so the second agent is ignored");
      return;
    }
    Thread thread = Thread.currentThread();
    ClassLoader original = thread.getContextClassLoader();
    // Libraries look for their services there, and Firn's threads inherit it.
    thread.setContextClassLoader(Startup.class.getClassLoader());
    try {
      JdkModules.load(instrumentation);
      BridgeInstaller.install(instrumentation, jar);
      Session session = new Session(instrumentation);
      boolean awaits = arguments.startsWith(AWAIT_ATTACH);
      AddOn.isBeside(awaits ? arguments.substring(AWAIT_ATTACH.length()) : jar.getName());
      if (!awaits) {
        session.start(Configuration.ofAgent(arguments));
      }
      new ControlLoop(session, () -> running.set(false)).start();
    } catch (Throwable e) {
      running.set(false);
      throw e;
    } finally {
      thread.setContextClassLoader(original);
    }
  }
}
