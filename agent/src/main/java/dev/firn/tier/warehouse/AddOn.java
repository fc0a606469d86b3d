package dev.firn.tier.warehouse;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;

/** The jar that holds the engine. */
public final class AddOn {
  /** Also that of its class loader. */
  public static final String NAME = "firn-warehouse";

  private static volatile String agentJar = "";

  private AddOn() {}

  /** Says where the agent's jar is, or was when it was attached. */
  public static void isBeside(String path) {
    agentJar = path;
  }

  static Path jar() {
    return new File(agentJar).getAbsoluteFile().toPath().resolveSibling(NAME + ".jar");
  }

  static boolean isPresent() {
    return Files.isReadable(jar());
  }

  /**
   * Native code holds its classes for good. So this loader is of the JDK's own class and sees only
   * the JDK, and Firn can still be unloaded.
   */
  static ClassLoader newLoader() {
    try {
      URL[] path = {jar().toUri().toURL()};
      return new URLClassLoader(NAME, path, ClassLoader.getPlatformClassLoader());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
