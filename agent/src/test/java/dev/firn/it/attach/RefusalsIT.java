package dev.firn.it.attach;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Command;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Launch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each refusal names its cause, has its own exit code, and leaves the process as it was. */
@EnabledOnOs(OS.LINUX)
class RefusalsIT {
  @Test
  void explainsItself() throws Exception {
    assertThat(Command.run("--help").succeeds().output())
        .contains("list", "attach", "detach", "set", "flush", "Exit codes");
    Command.run("attach", "--help").exits(0, "PID [name=value...]");
    Command.run("attach", "shop").exits(2, "'shop'");
  }

  @Test
  void sparesAProcessThatIsNoJvm() throws Exception {
    Process cat = new ProcessBuilder("cat").start();
    try {
      Command.run("attach", cat.pid()).exits(3, "is not a JVM: it runs cat");
      assertThat(cat.isAlive()).isTrue();
    } finally {
      cat.destroy();
    }
    Command.run("attach", Integer.MAX_VALUE).exits(3, "no such process");
  }

  @Test
  void sparesAJvmThatTheSignalWouldEnd() throws Exception {
    try (Jvm jvm = Launch.withoutAgent().options("-Xrs").start()) {
      Files.delete(Path.of("/tmp/.java_pid" + jvm.pid()));
      Command.run("attach", jvm.pid()).exits(1, "does not handle SIGQUIT");
      assertThat(jvm.call(() -> "alive")).isEqualTo("alive");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-XX:+DisableAttachMechanism",
        "-XX:+DisableAttachMechanism -XX:-UsePerfData",
        "-XX:-EnableDynamicAgentLoading"
      })
  void namesTheOptionThatDisablesAttach(String text) throws Exception {
    List<String> options = List.of(text.split(" "));
    try (Jvm jvm = Launch.withoutAgent().environment("JAVA_TOOL_OPTIONS", text).start()) {
      Command.run("attach", jvm.pid()).exits(4, "by " + options.get(0));
      assertThat(jvm.output()).doesNotContain("thread dump");
    }
  }

  @Test
  void tellsWhetherFirnIsThere() throws Exception {
    try (Jvm jvm = Launch.withoutAgent().settings("password=hush").start()) {
      long pid = jvm.pid();
      Command.run("flush", pid).exits(6, "not attached");
      Command.run("attach", pid, "mdoe=cache").exits(2, "did you mean firn.mode?");
      assertThat(listed(pid)).matches("\\d+ +\\S+ +- +dev.firn.it.harness.Child");

      Command.run("attach", pid).succeeds();
      Command.run("attach", pid).exits(5, "already attached");
      assertThat(listed(pid)).contains(" attached ");
    }
  }

  private static String listed(long pid) throws Exception {
    String table = Command.run("list").succeeds().output();
    return table.lines().filter(row -> row.startsWith(pid + " ")).findFirst().orElseThrow();
  }
}
