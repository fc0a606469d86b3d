package dev.firn.it.attach;

import static dev.firn.it.harness.Launch.AGENT_JAR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.firn.it.harness.Await;
import dev.firn.it.harness.Command;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.Machine;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** The target is PID 1 of its own namespace, is not root, and can write at most to its own /tmp. */
@EnabledOnOs(OS.LINUX)
class ContainerIT {
  private static final int SERVICE = 65534;
  private static final int STRANGER = 65533;

  private static Path commandJar;

  @BeforeAll
  static void copyTheJarWhereAllCanReadIt() throws Exception {
    assumeTrue(
        Machine.ROOT && new ProcessBuilder("unshare", "-pfm", "true").start().waitFor() == 0,
        "Making namespaces needs root and CAP_SYS_ADMIN");
    commandJar = Files.copy(AGENT_JAR, sharedDirectory().resolve("firn-agent.jar"));
  }

  @Test
  void obeysRootAndItsOwnUserAlone() throws Exception {
    try (Jvm container = startContainer("rw")) {
      long pid = pidOf(container);
      assertThat(as(STRANGER, "list").output()).containsPattern(pid + " +\\S+ +- +/tmp/App.java");
      as(STRANGER, "attach", pid).exits(4, "another user's JVM");

      for (int user : new int[] {0, SERVICE}) {
        as(user, "attach", pid).succeeds();
        Await.until("a query", () -> container.metrics().executions() > 0);
        as(STRANGER, "set", pid, "mode=off").exits(4, "another user's JVM");
        as(user, "set", pid, "mode=cache").exits(0, "mode in force: cache");
        as(user, "detach", pid).succeeds();
      }
      assertThat(Path.of("/proc/" + pid + "/root/tmp")).isDirectoryNotContaining("glob:**.firn*");
    }
  }

  /** A debug container shares the target's PID namespace, and has mounts of its own. */
  @Test
  void needsThreeCapabilitiesInADebugContainer() throws Exception {
    try (Jvm container = startContainer("rw")) {
      Command.run(debugging(container, "-sys_ptrace"), commandJar, "attach", 1)
          .exits(4, "SYS_PTRACE");
      Launch least = debugging(container, "-all,+sys_ptrace,+kill,+dac_override");
      Command.run(least, commandJar, "attach", 1).succeeds();
      Await.until("a query", () -> container.metrics().executions() > 0);
      Command.run(least, commandJar, "detach", 1).succeeds();
    }
  }

  @Test
  void saysThatTmpMustBeWritable() throws Exception {
    try (Jvm container = startContainer("ro")) {
      as(0, "attach", pidOf(container)).exits(4, "needs a writable /tmp");
    }
    try (Jvm container = startContainer("ro", "-javaagent:/tmp/firn-agent.jar")) {
      Await.until("a query", () -> container.metrics().executions() > 0);
      assertThat(container.output()).containsOnlyOnce("writable /tmp");
      as(0, "flush", pidOf(container)).exits(1, "needs a writable /tmp");
    }
  }

  private static Jvm startContainer(String tmpAccess, String... options) throws Exception {
    Path tmp = sharedDirectory();
    Files.copy(AGENT_JAR, tmp.resolve("firn-agent.jar"));
    Files.copy(Launch.jars("/h2/").get(0), tmp.resolve("h2.jar"));
    Files.writeString(
        tmp.resolve("App.java"),
        """
        class App {
          public static void main(String[] arguments) throws Exception {
            var connection = java.sql.DriverManager.getConnection("jdbc:h2:mem:");
            System.out.println("running as " + ProcessHandle.current().pid());
            new Thread(() -> System.exit(new java.util.Scanner(System.in).hasNext() ? 1 : 0)).start();
            for (; ; Thread.sleep(20)) {
              connection.createStatement().execute("select 1");
            }
          }
        }
        """);
    String mounts =
        """
        mount --bind "$0" /tmp && mount -o remount,bind,%s /tmp && mount -o remount,bind,ro / &&
        cd / && exec "$@"
        """
            .formatted(tmpAccess);
    Jvm container =
        Launch.withoutAgent()
            .wrappedIn("unshare", "--pid", "--mount-proc", "--kill-child")
            .wrappedIn("sh", "-c", mounts, tmp.toString())
            .wrappedIn(becoming(SERVICE))
            .options(options)
            .startProgram("-cp", "/tmp/h2.jar", "/tmp/App.java");
    container.awaitOutput("running as 1\n");
    return container;
  }

  private static Launch debugging(Jvm container, String capabilities) throws Exception {
    return Launch.withoutAgent()
        .wrappedIn("nsenter", "--pid", "--target=" + pidOf(container), "unshare", "--mount-proc")
        .wrappedIn("setpriv", "--bounding-set=" + capabilities);
  }

  private static long pidOf(Jvm container) {
    return ProcessHandle.of(container.pid()).orElseThrow().children().findAny().orElseThrow().pid();
  }

  private static Command as(int user, Object... words) throws Exception {
    return Command.run(Launch.withoutAgent().wrappedIn(becoming(user)), commandJar, words);
  }

  private static String[] becoming(int user) {
    return new String[] {"setpriv", "--reuid=" + user, "--regid=" + user, "--clear-groups"};
  }

  private static Path sharedDirectory() throws Exception {
    return Files.setPosixFilePermissions(
        Machine.scratchDirectory(), PosixFilePermissions.fromString("rwxrwxrwx"));
  }
}
