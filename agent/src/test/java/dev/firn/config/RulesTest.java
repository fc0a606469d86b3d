package dev.firn.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.model.Source;
import java.time.Duration;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RulesTest {
  private static final Subject JOIN =
      new Subject(
          new Source("postgresql", "db1", 5432, "shop"),
          "web",
          Set.of("app.orders", "app.product"),
          "0123456789abcdef");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          cache.exclude=table:orders                       | false | false
          cache.exclude=TABLE: "App"."Ord*"                | false | false
          cache.exclude=table:other.orders                 | true  | true
          cache.exclude=table:order                        | true  | true
          cache.exclude=user:web                           | false | false
          cache.exclude=source:db1:5432/shop               | false | false
          cache.exclude=source:db1:5433                    | true  | true
          cache.exclude=query:0123456789abcdef             | false | false
          cache.include=table:orders                       | false | true
          cache.include=table:orders table:product         | true  | true
          cache.include=source:shop                        | true  | true
          cache.include=source:shop,cache.exclude=user:w*b | false | false
          """)
  void admits(String arguments, boolean plain, boolean hinted) {
    Rules rules = Settings.of(arguments).cache().rules();
    assertThat(rules.admits(JOIN, false)).isEqualTo(plain);
    assertThat(rules.admits(JOIN, true)).isEqualTo(hinted);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          table:product=60s                    | 2
          table:product=60s, table:orders=30 s | 30
          user:web=10s; table:orders=0         | 0
          user:web=10s                         | 10
          user:batch=10s                       | 2
          """)
  void takesTheSmallestBoundOfTheTables(String bounds, int seconds) {
    Rules rules = Settings.of("cache.staleness-for=" + bounds).cache().rules();
    assertThat(rules.staleness(JOIN, Duration.ofSeconds(2))).hasSeconds(seconds);
  }
}
