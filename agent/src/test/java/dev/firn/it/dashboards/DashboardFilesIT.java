package dev.firn.it.dashboards;

import static dev.firn.it.harness.Program.NPM;
import static dev.firn.it.harness.Program.PROMTOOL;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.Machine;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** What can be checked of {@code dashboards/} without a server. */
class DashboardFilesIT {
  private static final String PACKAGES =
      """
      {"dependencies": {"@grafana/schema": "13.2.3", "typescript": "5.9.3"},
       "scripts": {"check": "tsc --strict --noEmit --skipLibCheck --lib es2022 --module preserve *.ts"}}
      """;

  @Test
  void alertsFireWhenTheyShouldAndOnlyThen() throws Exception {
    Path directory = Machine.scratchDirectory();
    Files.copy(Dashboard.HOME.resolve("prometheus/alerts.yml"), directory.resolve("alerts.yml"));
    Files.writeString(directory.resolve("test.yml"), resource("alerts.test.yml"));

    PROMTOOL.run(directory, "test", "rules", "test.yml").exits(0, "SUCCESS");
    PROMTOOL.run(Dashboard.HOME, "check", "config", "prometheus/prometheus.yml").succeeds();
  }

  @Test
  void panelsAddUpAcrossJvms() throws Exception {
    String tests = resource("panels.test.yml").replaceAll("expr: ([^>\n]*>\\)?)", "expr: \"$1\"");
    for (String name : Dashboard.panelsByName().keySet()) {
      String quoted = new Gson().toJson(Dashboard.target(name).with(Map.of()));
      tests = tests.replace("<" + name + ">", quoted.substring(1, quoted.length() - 1));
    }
    Path directory = Machine.scratchDirectory();
    Files.writeString(directory.resolve("test.yml"), tests);

    PROMTOOL.run(directory, "test", "rules", "test.yml").exits(0, "SUCCESS");
  }

  @Test
  void dashboardsFitGrafanasSchemaAndAMisspeltOneDoesNot() throws Exception {
    Path directory = Files.createDirectories(Launch.AGENT_JAR.resolveSibling("grafana-schema"));
    Files.writeString(directory.resolve("package.json"), PACKAGES);
    Files.writeString(directory.resolve("schema.ts"), resource("schema.ts"));
    for (Path file : Dashboard.files()) {
      declare(directory.resolve(file.getFileName() + ".ts"), Files.readString(file));
    }
    String sound = Files.readString(Dashboard.HOME.resolve("grafana/query.json"));
    declare(directory.resolve("wrong-name.ts"), sound.replace("fillOpacity", "fillOpaque"));
    declare(directory.resolve("wrong-value.ts"), sound.replace("\"normal\"", "\"usual\""));

    NPM.run(directory, "install", "--ignore-scripts", "--no-audit", "--prefer-offline").succeeds();
    String errors = NPM.run(directory, "run", "--silent", "check").output();

    assertThat(Pattern.compile("(?m)^([^\\s(]+)").matcher(errors).results().map(at -> at.group(1)))
        .as(errors)
        .containsOnly("wrong-name.ts", "wrong-value.ts");
  }

  /** Grafana renders markup in descriptions and text panels, and expands variables in links. */
  @Test
  void sqlIsShownOnlyInTableCells() throws Exception {
    for (Path file : Dashboard.files()) {
      assertThat(Files.readString(file))
          .doesNotContainPattern("(?i)\\$\\{[^}]*sql|\\{\\{ *sql\\b|label_values\\(.*, sql\\)")
          .doesNotContain("markdown", "cellOptions");
    }
  }

  private static void declare(Path file, String json) throws IOException {
    Files.writeString(file, "export const dashboard: import('./schema').Dashboard = " + json);
  }

  private static String resource(String name) throws IOException {
    try (InputStream text = DashboardFilesIT.class.getResourceAsStream(name)) {
      return new String(text.readAllBytes(), StandardCharsets.UTF_8);
    }
  }
}
