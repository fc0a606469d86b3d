package dev.firn.it.dashboards;

import com.google.gson.Gson;
import dev.firn.it.harness.Launch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The parts of a shipped dashboard that ask Prometheus. */
record Dashboard(String uid, Templating templating, List<Panel> panels) {
  static final Path HOME = Launch.AGENT_JAR.resolveSibling("../../dashboards").normalize();

  record Templating(List<Variable> list) {}

  record Variable(String type, String name, String query) {}

  record Panel(String title, List<Target> targets) {}

  record Target(String refId, String expr, boolean instant, boolean exemplar) {
    /** The query as Grafana sends it, with All services and instances unless others are given. */
    String with(Map<String, String> variables) {
      return interpolate(expr, variables);
    }
  }

  static List<Path> files() throws IOException {
    try (Stream<Path> files = Files.list(HOME.resolve("grafana"))) {
      return files.sorted().toList();
    }
  }

  static List<Dashboard> all() throws IOException {
    List<Dashboard> all = new ArrayList<>();
    for (Path file : files()) {
      all.add(new Gson().fromJson(Files.readString(file), Dashboard.class));
    }
    return all;
  }

  /** The first query of a panel, named as in {@code overview/Hit ratio}. */
  static Target target(String name) throws IOException {
    return panelsByName().get(name).targets().get(0);
  }

  static Map<String, Panel> panelsByName() throws IOException {
    Map<String, Panel> panels = new LinkedHashMap<>();
    for (Dashboard dashboard : all()) {
      String prefix = dashboard.uid().replace("firn-", "") + "/";
      dashboard.panels().forEach(panel -> panels.put(prefix + panel.title(), panel));
    }
    return panels;
  }

  static String interpolate(String query, Map<String, String> variables) {
    String text = query;
    for (Map.Entry<String, String> variable : variables.entrySet()) {
      text = text.replace("$" + variable.getKey(), variable.getValue());
    }
    return text.replaceAll("\\$(service|instance)", ".+")
        .replaceAll("\\$__(range|rate_interval)", "4m");
  }
}
