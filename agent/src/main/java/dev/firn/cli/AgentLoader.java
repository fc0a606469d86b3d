package dev.firn.cli;

import dev.firn.control.LinuxProcess;
import dev.firn.control.Startup;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.zip.ZipEntry;

/**
 * Gets the jar into a JVM that may not see it, by way of that JVM's {@code /tmp}.
 *
 * <p>A JVM keeps an agent's jar open on its class path for good, once per path. So the agent is a
 * few kilobytes of boot classes, always at the same path, and is told where the whole jar is.
 */
final class AgentLoader {
  private AgentLoader() {}

  static void load(Path jar, Target target) throws IOException, InterruptedException {
    HotSpot hotSpot = new HotSpot(target);
    LinuxProcess process = target.process();
    String boot = process.firnPrefix() + "-boot.jar";
    String whole = process.firnPrefix() + "-" + ProcessHandle.current().pid() + ".jar";
    try (Scratch scratch = new Scratch(target)) {
      scratch.write(process.reach(whole), out -> Files.copy(jar, out));
      scratch.write(process.reach(boot), out -> writeBootJar(jar, out));
      hotSpot.loadAgent(boot, "@" + whole + "\n" + Startup.AWAIT_ATTACH + jar.toAbsolutePath());
    }
  }

  private static void writeBootJar(Path jar, OutputStream target) throws IOException {
    try (JarFile source = new JarFile(jar.toFile(), false);
        JarOutputStream out = new JarOutputStream(target, source.getManifest())) {
      for (ZipEntry entry : Collections.list(source.entries())) {
        if (entry.getName().startsWith("dev/firn/boot/")) {
          out.putNextEntry(new ZipEntry(entry.getName()));
          try (InputStream in = source.getInputStream(entry)) {
            in.transferTo(out);
          }
        }
      }
    }
  }
}
