package dev.firn.it.console;

import static dev.firn.it.console.Scene.CONTROLS;
import static dev.firn.it.console.Scene.HOSTILE;
import static dev.firn.it.console.Scene.MARKUP;
import static dev.firn.it.console.Scene.REPORT;
import static dev.firn.it.console.Scene.SECRET;
import static dev.firn.it.harness.Launch.AGENT_JAR;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.firn.it.harness.Await;
import dev.firn.it.harness.Command;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.Machine;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** The commands {@code top}, {@code advise} and {@code explain} of the packaged jar. */
@EnabledOnOs(OS.LINUX)
class CommandsIT {
  private static final String HOME = "\033[H";

  private static Scene scene;
  private static long pid;

  @BeforeAll
  static void start() throws Exception {
    scene = Scene.start();
    pid = scene.jvm().pid();
  }

  @AfterAll
  static void stop() throws Exception {
    if (scene != null) {
      scene.close();
    }
  }

  @Test
  void topPrintsOneWholeReportIntoAFile() throws Exception {
    try (AutoCloseable lock = scene.holdUpAStatement()) {
      assertThat(plain(Command.run("top", pid)))
          .containsSubsequence("mode cache", "1 failed", "FINDINGS", "Why:", "Do:", "RUNNING NOW")
          .containsSubsequence("running  select pg_advisory_lock(?)", "QUERY", "pg_sleep(?)")
          .containsPattern(
              "Tiers: result .* each\\), metadata .* each\\), shared 0%, warehouse 0%, database")
          .contains(MARKUP, "?]0;title??[2J?1m?");
    }
  }

  @Test
  void topRedrawsWithinANarrowTerminalAndRestoresIt() throws Exception {
    File screen = Machine.scratchDirectory().resolve("screen").toFile();
    ProcessBuilder builder =
        new ProcessBuilder(
            "script",
            "-qc",
            "stty rows 20 cols 60; \"$JAVA\" -jar \"$JAR\" top " + pid + " && stty -a",
            "/dev/null");
    builder.environment().put("JAVA", System.getProperty("java.home") + "/bin/java");
    builder.environment().put("JAR", AGENT_JAR.toString());
    builder.environment().put("TERM", "xterm");
    Process terminal = builder.redirectErrorStream(true).redirectOutput(screen).start();
    try {
      Await.until("a second frame", () -> frames(screen).size() > 2 || !terminal.isAlive());
      terminal.getOutputStream().write('q');
      terminal.getOutputStream().flush();
      Await.until("top to end", () -> !terminal.isAlive());
    } finally {
      terminal.destroyForcibly();
    }
    List<String> frames = frames(screen);
    assertThat(frames.get(0)).isEqualTo("\033[?1049h\033[?25l");
    assertThat(frames.get(frames.size() - 1))
        .containsSubsequence("\033[?25h\033[?1049l", " icanon ", " echo ");
    assertThat(frames.get(1).replaceAll("\033\\[([01]m|K|J)", "").lines())
        .hasSizeLessThanOrEqualTo(20)
        .allMatch(line -> line.length() < 60 && !line.contains("\033"))
        .anyMatch(line -> line.contains("pg_sleep"));
  }

  @Test
  void adviseSaysWhyAndWhyNot() throws Exception {
    assertThat(plain(Command.run("advise", pid)))
        .containsSubsequence("Measured", "WORTH CACHING", "count(*)", "NOT WORTH CACHING")
        .containsSubsequence("update item", "write: It writes.");
  }

  @Test
  void explainJudgesAStatementWithoutRunningIt() throws Exception {
    assertThat(plain(Command.run("explain", pid, "-- the report\n" + REPORT)))
        .startsWith("Cacheable\n")
        .contains("catalog", "item", "so far");
    assertThat(plain(Command.run("explain", pid, "delete from item")))
        .startsWith("Not cacheable: write")
        .contains("has not run");
    assertThat(scene.db().outsideRows("select count(*) from item")).containsExactly("60");
    Command.run("explain", pid, " ").exits(2, "empty");
  }

  @Test
  void jsonKeepsTheApplicationsTextExactly() throws Exception {
    JsonObject top = json(Command.run("top", pid, "--json"));
    assertThat(top.getAsJsonObject("overview").get("failures").getAsLong()).isOne();
    assertThat(top.getAsJsonArray("queries"))
        .map(query -> query.getAsJsonObject().getAsJsonObject("query").get("text").getAsString())
        .contains(HOSTILE);
    assertThat(json(Command.run("advise", "--json", pid)).get("basis").getAsString())
        .isEqualTo("measured");

    Path file = Machine.scratchDirectory().resolve("query.sql");
    Files.writeString(file, "\uFEFF" + HOSTILE + ";\r\n");
    Launch fromFile =
        Launch.withoutAgent().wrappedIn("sh", "-c", "exec \"$@\" <\"$0\"", file.toString());
    JsonObject verdict = json(Command.run(fromFile, AGENT_JAR, "explain", pid, "--json", "-"));
    assertThat(verdict.getAsJsonObject("query").get("text").getAsString()).contains(CONTROLS);
    assertThat(verdict.getAsJsonObject("seen").get("time").getAsDouble())
        .isStrictlyBetween(0.0, 60.0);
  }

  @Test
  void theJsonLibraryIsLoadedOnlyWhenAsked() throws Exception {
    try (Jvm jvm = Launch.underFirn().options("-verbose:class").start()) {
      Command.run("flush", jvm.pid()).succeeds();
      assertThat(jvm.output()).doesNotContain("com.google.gson");
      Command.run("top", jvm.pid()).exits(0, "No statement has run yet");
      assertThat(jvm.output()).contains("com.google.gson");
      Command.run("detach", jvm.pid()).succeeds();
      Command.run("top", jvm.pid(), "--json").exits(6, "not attached");
    }
  }

  private static String plain(Command command) {
    assertThat(command.succeeds().output())
        .doesNotContain(SECRET)
        .doesNotContainPattern("[\\p{Cc}\\p{Cf}&&[^\\n]]");
    return command.output();
  }

  private static JsonObject json(Command command) {
    assertThat(plain(command)).isASCII();
    return JsonParser.parseString(command.output()).getAsJsonObject();
  }

  private static List<String> frames(File screen) throws Exception {
    return List.of(
        new String(Files.readAllBytes(screen.toPath()), UTF_8).split(Pattern.quote(HOME), -1));
  }
}
