package dev.firn.boot;

import java.io.File;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.InvocationTargetException;
import java.net.URISyntaxException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.jar.JarFile;
import org.jspecify.annotations.Nullable;

/**
 * The jar's entry points, and with {@link PrivateLoader} all of Firn that the application can see.
 *
 * <p>This package is compiled for Java 8, so that an old JVM can be told why Firn stays out. It
 * also outlives a detach and then starts whichever jar is attached next. So the two methods it
 * calls, the jar's layout and the form of the arguments must stay the same in every version.
 */
public final class Boot {
  private static final int OLDEST_JAVA = 17;

  /** Held by the Firn that runs in this JVM, so that there is never a second. */
  private static final AtomicBoolean running = new AtomicBoolean();

  private Boot() {}

  public static void premain(@Nullable String arguments, Instrumentation instrumentation) {
    agentmain(arguments, instrumentation);
  }

  /** Arguments that start with a line such as {@code @/tmp/firn.jar} name the jar. */
  public static void agentmain(@Nullable String arguments, Instrumentation instrumentation) {
    try {
      if (isJavaTooOld()) {
        return;
      }
      String text = arguments == null ? "" : arguments;
      int end = text.startsWith("@") ? text.indexOf('\n') : -1;
      JarFile jar = new JarFile(end < 0 ? ownJar() : new File(text.substring(1, end)), false);
      new PrivateLoader(jar)
          .loadClass("dev.firn.control.Startup")
          .getMethod(
              "start", Instrumentation.class, JarFile.class, String.class, AtomicBoolean.class)
          .invoke(null, instrumentation, jar, text.substring(end + 1), running);
    } catch (Throwable e) {
      Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
      System.err.println("[firn] could not start, the application runs without it: " + cause);
    }
  }

  public static void main(String[] arguments) throws Exception {
    if (isJavaTooOld()) {
      System.exit(1);
    }
    new PrivateLoader(new JarFile(ownJar(), false))
        .loadClass("dev.firn.cli.Cli")
        .getMethod("main", File.class, String[].class)
        .invoke(null, ownJar(), arguments);
  }

  private static boolean isJavaTooOld() {
    String version = System.getProperty("java.specification.version");
    boolean old = Double.parseDouble(version) < OLDEST_JAVA;
    if (old) {
      System.err.println(
          "[firn] not started: it needs Java " + OLDEST_JAVA + " or later, and this is " + version);
    }
    return old;
  }

  private static File ownJar() throws URISyntaxException {
    return new File(Boot.class.getProtectionDomain().getCodeSource().getLocation().toURI());
  }
}
