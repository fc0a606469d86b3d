package dev.firn.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.log.Log;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigurationTest {
  private final List<String> log = new ArrayList<>();
  private final List<Settings> applied = new ArrayList<>();
  private Path file;
  private Configuration configuration;

  @BeforeEach
  void listen(@TempDir Path directory) {
    file = directory.resolve("firn.properties");
    Log.copyTo(log::add);
  }

  @AfterEach
  void stopListening() {
    Log.copyTo(null);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "firn.mode=off",
        "\ufefffirn.mode=off\r\n",
        "# Incident\n\n  mode : \"OFF\"  \n",
        "FIRN_MODE=off # until the fix is out",
        "mode\u00a0=\u00a0off",
        "mode=observe\nmode=off"
      })
  void letsTheFileOutrankTheArguments(String text) throws IOException {
    start("mode=cache", text);
    assertThat(mode()).isEqualTo(Mode.OFF);
    assertThat(log).isEmpty();
  }

  @Test
  void keepsAHashInASecret() throws IOException {
    start("", "http.token=a #b");
    assertThat(configuration.settings().http().token()).isEqualTo("a #b");
  }

  @Test
  void doesNotCacheUntilTheFileCanBeRead() throws IOException {
    configuration = new Configuration(Layer.ofArguments("mode=cache,config=" + file));
    assertThat(mode()).isEqualTo(Mode.OBSERVE);
    assertThat(log.get(0)).contains(file + " does not exist");
    edit("cache.exclude=table:t");
    assertThat(mode()).isEqualTo(Mode.CACHE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"mode=cach", "mode=cache\ncache.exlude=table:t", "x=\\user", "config=x"})
  void keepsTheLastGoodSettingsAfterABadEdit(String text) throws IOException {
    start("mode=cache", "mode=off");
    edit(text);
    look();
    assertThat(applied).isEmpty();
    assertThat(log).singleElement().asString().startsWith("keeping the last good settings: ");
    edit("mode=observe");
    assertThat(applied).extracting(Settings::mode).containsExactly(Mode.OBSERVE);
  }

  @Test
  void keepsThemWhenTheFileIsGoneOrIsNotText() throws IOException {
    start("mode=cache", "mode=off");
    Files.delete(file);
    look();
    Files.writeString(file, "mode=cache", UTF_16);
    look();
    Files.writeString(file, "cache.exclude=user:jos\u00e9", ISO_8859_1);
    look();
    edit("#".repeat(2 << 20));
    assertThat(applied).isEmpty();
    assertThat(String.join("\n", log))
        .contains("does not exist", "as UTF-8", "garbled", "larger than 1MB");
  }

  @Test
  void passesOverAFileThatIsHalfWritten() throws IOException {
    start("mode=cache", "mode=off");
    Files.writeString(file, "");
    configuration.reread(applied::add);
    edit("mode=off\n");
    assertThat(applied).isEmpty();
  }

  @Test
  void obeysTheKillSwitchInAFileThatAlwaysHadAMistake() throws IOException {
    start("", "mode=cache\nhttp.prot=1");
    edit("mode=off\nhttp.prot=1");
    assertThat(mode()).isEqualTo(Mode.OFF);
  }

  @Test
  void letsTheLatestChangeOfASettingWin() throws IOException {
    start("", "mode=cache");
    set("mode=observe");
    edit("mode=cache\ncache.staleness=1s");
    assertThat(mode()).isEqualTo(Mode.OBSERVE);
    edit("mode=off\ncache.staleness=1s");
    assertThat(mode()).isEqualTo(Mode.OFF);
  }

  @Test
  void setsAllOrNothing() throws IOException {
    start("", "");
    assertThatThrownBy(() -> set("mode=cache", "cache.staleness=5"))
        .isInstanceOf(BadSettings.class);
    assertThatThrownBy(() -> set("mode=cache", "config=x")).hasMessageContaining("only when Firn");
    assertThat(applied).isEmpty();
    assertThat(mode()).isEqualTo(Mode.OBSERVE);
  }

  @Test
  void startsCachingOnceTheBadValueIsReplaced() throws IOException {
    start("cache.staleness=soon", "");
    set("mode=cache");
    assertThat(mode()).isEqualTo(Mode.OBSERVE);
    assertThat(log.get(log.size() - 1)).contains("caching stays off", "firn.cache.staleness");
    set("cache.staleness=1s");
    assertThat(mode()).isEqualTo(Mode.CACHE);
  }

  @Test
  void logsEachChangeButNoSecret() throws IOException {
    start("cache.exclude=table:a", "");
    set("cache.exclude=", "http.token=hush", "otel.exporter.otlp.headers=key=hush");
    assertThat(log)
        .containsExactly(
            "firn.cache.exclude is now the default, was table:a",
            "firn.http.token has changed",
            "otel.exporter.otlp.headers has changed");
  }

  private void start(String arguments, String text) throws IOException {
    Files.writeString(file, text);
    configuration = new Configuration(Layer.ofWords(List.of(arguments, "config=" + file)));
  }

  private void edit(String text) throws IOException {
    Files.writeString(file, text);
    look();
  }

  private void look() {
    configuration.reread(applied::add);
    configuration.reread(applied::add);
  }

  private void set(String... words) {
    configuration.set(List.of(words), applied::add);
  }

  private Mode mode() {
    return configuration.settings().mode();
  }
}
