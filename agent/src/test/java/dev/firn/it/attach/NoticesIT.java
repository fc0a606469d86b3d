package dev.firn.it.attach;

import static dev.firn.it.harness.Launch.AGENT_JAR;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import dev.firn.it.harness.Launch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The SBOM lists exactly what the jars hold, and the notices cover all that it lists. */
class NoticesIT {
  private static final String PRIVATE = "META-INF/firn/";

  private record Sbom(List<Library> components) {}

  private record Library(String group, String name, String version, List<Choice> licenses) {
    Path jar() {
      return Launch.jars("/" + name + "-" + version + ".jar").get(0);
    }
  }

  private record Choice(Licence license) {}

  private record Licence(String id, String name) {
    String label() {
      return id != null ? id : name;
    }
  }

  private static List<Library> libraries;
  private static String notices;

  @BeforeAll
  static void read() throws IOException {
    String sbom = Files.readString(AGENT_JAR.resolveSibling("firn-sbom.json"));
    libraries = new Gson().fromJson(sbom, Sbom.class).components();
    notices = Files.readString(AGENT_JAR.resolveSibling("firn-notices.txt"));
  }

  @Test
  void theSbomListsEveryBundledLibraryAndNoOther() throws IOException {
    Set<String> bundled = classesIn(AGENT_JAR);
    bundled.addAll(classesIn(AGENT_JAR.resolveSibling("firn-warehouse.jar")));
    for (Library library : libraries) {
      assertThat(bundled.removeAll(classesIn(library.jar()))).as("holds %s", library).isTrue();
    }
    assertThat(bundled).allMatch(name -> name.matches("(dev/firn/|java/lang/Firn).*"));
  }

  @Test
  void theNoticesNameEachLibraryWithItsLicence() {
    for (Library library : libraries) {
      String line =
          "(?m)^  %s:(\\*|%s) +%s\\b"
              .formatted(
                  Pattern.quote(library.group()),
                  Pattern.quote(library.name()),
                  Pattern.quote(library.licenses().get(0).license().label()));
      assertThat(Pattern.compile(line).matcher(notices).find())
          .as("src/main/notices/libraries.txt has %s", library)
          .isTrue();
    }
  }

  @Test
  void theNoticesHoldWhatEachLibrarysJarSays() throws IOException {
    for (Library library : libraries) {
      try (ZipFile jar = new ZipFile(library.jar().toFile())) {
        for (ZipEntry entry : jar.stream().filter(NoticesIT::isLegal).toList()) {
          String text = new String(jar.getInputStream(entry).readAllBytes(), UTF_8);
          assertThat(notices.contains(text)).as("%s of %s", entry, library.name()).isTrue();
        }
      }
    }
  }

  @Test
  void theAgentCarriesTheNotices() throws IOException {
    try (ZipFile jar = new ZipFile(AGENT_JAR.toFile())) {
      assertThat(jar.getInputStream(jar.getEntry(PRIVATE + "firn-notices.txt")))
          .hasBinaryContent(notices.getBytes(UTF_8));
    }
  }

  private static boolean isLegal(ZipEntry entry) {
    return !entry.isDirectory()
        && !entry.getName().endsWith(".class")
        && entry.getName().matches("(?i).*(licen[cs]e|notice|copying).*");
  }

  private static Set<String> classesIn(Path file) throws IOException {
    Set<String> names = new HashSet<>();
    try (ZipFile jar = new ZipFile(file.toFile())) {
      jar.stream()
          .map(entry -> entry.getName().replace(PRIVATE, ""))
          .map(name -> name.replace("dev/firn/bundled/redis/", "redis/clients/"))
          .filter(name -> name.endsWith(".class"))
          .forEach(names::add);
    }
    return names;
  }
}
