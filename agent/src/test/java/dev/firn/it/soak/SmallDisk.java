package dev.firn.it.soak;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.Machine;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file system in memory that one child JVM alone sees, and that ends with it. */
record SmallDisk(String directory) {
  private static final String MOUNT = "mount -t tmpfs -o size=128m tmpfs \"$0\" && exec \"$@\"";

  static SmallDisk create() throws Exception {
    assumeTrue(
        Machine.ROOT && new ProcessBuilder("unshare", "--mount", "true").start().waitFor() == 0,
        "Making namespaces needs root and CAP_SYS_ADMIN");
    return new SmallDisk(Machine.scratchDirectory().toString());
  }

  Launch mountIn(Launch launch) {
    return launch.wrappedIn("unshare", "--mount", "sh", "-c", MOUNT, directory);
  }

  void fill(Jvm jvm) throws Exception {
    String ballast = ballast();
    jvm.run(() -> writeUntilFull(Path.of(ballast)));
  }

  void free(Jvm jvm) throws Exception {
    String ballast = ballast();
    jvm.run(() -> Files.delete(Path.of(ballast)));
  }

  private String ballast() {
    return directory + "/ballast";
  }

  private static void writeUntilFull(Path file) throws IOException {
    byte[] block = new byte[1 << 16];
    try (OutputStream out = Files.newOutputStream(file)) {
      while (true) {
        out.write(block);
      }
    } catch (IOException e) {
      // The warehouse may have freed a little since.
      if (Files.size(file) < Files.getFileStore(file).getTotalSpace() / 2) {
        throw e;
      }
    }
  }
}
