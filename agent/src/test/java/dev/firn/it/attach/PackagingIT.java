package dev.firn.it.attach;

import static dev.firn.it.harness.Launch.AGENT_JAR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.it.harness.Command;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.Machine;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;

class PackagingIT {
  private static final int JAVA_8 = 52;

  @Test
  void holdsNoKotlinAndNoDriverAndShowsOnlyTheBootClasses() throws Exception {
    try (ZipFile jar = new ZipFile(AGENT_JAR.toFile())) {
      List<String> names = jar.stream().map(ZipEntry::getName).toList();
      assertThat(names)
          .noneMatch(name -> name.matches("(?i).*(kotlin|okhttp).*"))
          .noneMatch(
              name ->
                  name.matches("META-INF/firn/(org/(h2|postgresql|mariadb|sqlite)|com/mysql)/.*"))
          .filteredOn(name -> !name.matches("META-INF/(firn/.*|MANIFEST.MF)"))
          .isNotEmpty()
          .allSatisfy(
              name -> {
                assertThat(name).startsWith("dev/firn/boot/");
                assertThat(jar.getInputStream(jar.getEntry(name)).readNBytes(8)).endsWith(JAVA_8);
              });
    }
    assertThat(Files.size(AGENT_JAR)).isLessThan(13_000_000);
  }

  @Test
  void staysHiddenFromTheApplicationAndRunsOnce() throws Exception {
    try (Jvm jvm = Launch.underFirn().options("-javaagent:" + AGENT_JAR).start()) {
      jvm.run(
          () -> {
            for (String name : List.of("dev.firn.Firn", "net.bytebuddy.ByteBuddy")) {
              assertThatThrownBy(() -> Class.forName(name))
                  .isInstanceOf(ClassNotFoundException.class);
            }
            assertThat(Object.class.getModule().isOpen("java.lang", Jvm.class.getModule()))
                .isFalse();
          });
      assertThat(jvm.output()).containsOnlyOnce("the second agent is ignored");
    }
  }

  @Test
  void costsAnOldJvmOneLine() throws Exception {
    Path program = Machine.scratchDirectory().resolve("Old.java");
    Files.writeString(
        program,
        """
        class Old {
          public static void main(String[] arguments) throws Exception {
            System.out.println("running");
            System.in.read();
          }
        }
        """);
    try (Jvm jvm = Launch.underFirn().jdk(11).startProgram(program.toString())) {
      jvm.awaitOutput("running");
      Command.run("attach", jvm.pid()).exits(3, "runs Java 11, and Firn needs 17");
      assertThat(jvm.output().lines())
          .containsExactly(
              "[firn] not started: it needs Java 17 or later, and this is 11", "running");
    }
    Command.run(Launch.withoutAgent().jdk(11), AGENT_JAR, "list").exits(1, "needs Java 17");
  }

  @Test
  void costsOneLineWhenItCannotStart() throws Exception {
    Path broken = Files.copy(AGENT_JAR, Machine.scratchDirectory().resolve("broken.jar"));
    try (FileSystem zip = FileSystems.newFileSystem(broken)) {
      Files.delete(zip.getPath("META-INF/firn/dev/firn/Firn.class"));
    }
    try (Jvm jvm = Launch.withoutAgent().options("-javaagent:" + broken).start()) {
      assertThat(jvm.output().lines()).hasSize(2).first().asString().contains("could not start");
      Command.run("attach", jvm.pid()).succeeds();
    }
  }
}
