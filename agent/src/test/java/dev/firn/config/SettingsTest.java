package dev.firn.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
  @Test
  void observesStrictlyOnLoopbackByDefault() {
    Settings settings = Settings.of("");
    assertThat(settings.mode()).isEqualTo(Mode.OBSERVE);
    assertThat(settings.http()).isEqualTo(new HttpSettings("127.0.0.1", 9477, null));
    assertThat(settings.cache())
        .isEqualTo(
            new CacheSettings(
                Duration.ZERO,
                0,
                null,
                Runtime.getRuntime().maxMemory() / 20,
                Duration.ofHours(24),
                Duration.ofDays(31),
                0,
                Rules.NONE));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "cache.staleness=1500ms",
        "firn.cache.staleness=1.5s",
        "FIRN_CACHE_STALENESS=1.5 S",
        " cache.staleness = '1.5 seconds' ,",
        "cache.staleness=1h,cache.staleness=1500000us"
      })
  void readsADurationHoweverItIsTyped(String arguments) {
    assertThat(Settings.of(arguments).cache().staleness()).isEqualTo(Duration.ofMillis(1500));
  }

  @Test
  void keepsTheCommasOfAListInItsValue() {
    Settings settings =
        Settings.of(
            "cache.exclude=table:a,table:b,otel.resource.attributes=team=x,zone=y,mode=cache");
    assertThat(settings.mode()).isEqualTo(Mode.CACHE);
    assertThat(settings.otel()).isEqualTo(Map.of("otel.resource.attributes", "team=x,zone=y"));
    assertThat(settings.cache().rules())
        .isEqualTo(Settings.of("cache.exclude=table:a,cache.exclude=table:b").cache().rules());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          mdoe=cache                  | did you mean firn.mode?
          staleness=1s                | did you mean firn.cache.staleness?
          firn.cache.maxSize=1MB      | did you mean firn.cache.max-size?
          htp.port=1                  | did you mean firn.http.port?
          cache                       | is not name=value
          mode=on                     | observe, cache or off
          cache.staleness=200         | a duration with its unit
          cache.staleness=-1s         | a duration with its unit
          cache.idle=99999999999999d  | within the limit of 3650d
          cache.verify=5              | a share from 0 to 1
          cache.max-size=9999GB       | smaller than this JVM's heap
          cache.exclude=orders        | starts with source:, user:, table: or query:
          cache.staleness-for=table:t | selector=duration
          http.port=70000             | a port from 0 to 65535
          otel.traces.sampler=never   | always_on, always_off or traceidratio
          otel.traces.sampler.arg=10  | a share from 0 to 1
          """)
  void namesTheCause(String arguments, String message) {
    assertThatThrownBy(() -> Settings.of(arguments)).hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource({
    "FIRN_CACHE_STALENESS, soon, OBSERVE",
    "FIRN_CACHE_EXLUDE, table:t, OBSERVE",
    "FIRN_EXCLUDE, table:t, OBSERVE",
    "FRIN_CACHE_EXCLUDE, table:t, OBSERVE",
    "FIRN_MDOE, off, OBSERVE",
    "FIRN_HTTP_PORT, tcp://127.0.0.1:80, CACHE",
    "FIRN_HOME, /opt/firn, CACHE",
    "FIPS_MODE, true, CACHE"
  })
  void cachesOnlyIfNoMistakeMayHideALimit(String name, String value, Mode expected) {
    Layer layer = Layer.ofProcess(Map.of("FIRN_MODE", "cache", name, value), "the environment");
    assertThat(Interpretation.of(layer).settings().mode()).isEqualTo(expected);
  }

  @Test
  void showsNoSecret() {
    String secrets =
        "http.token=hush,postgres.feed.password=hush,otel.exporter.otlp.headers=key=hush";
    assertThat(Settings.of(secrets).toString()).doesNotContain("hush");
    assertThatThrownBy(() -> Settings.of("mode=cache;http.token=hush"))
        .hasMessageNotContaining("hush");
  }
}
