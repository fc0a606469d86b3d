package dev.firn.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class FuzzTest {
  @Test
  @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void randomInputsFindNothing() {
    Random random = new Random(1);
    for (int i = 0; i < 50_000; i++) {
      byte[] input = new byte[random.nextInt(80)];
      random.nextBytes(input);
      SqlFuzzer.fuzzerTestOneInput(input);
    }
  }

  @Test
  void everyDialectMeetsAGrammar() {
    Set<Dialect> met =
        Stream.of(Grammar.values())
            .flatMap(grammar -> grammar.dialects.stream())
            .map(Dialects.ALL::get)
            .collect(Collectors.toSet());
    Dialects.ALL.forEach(
        (name, dialect) -> assertThat(met).as("%s needs a Grammar", name).contains(dialect));
  }
}
