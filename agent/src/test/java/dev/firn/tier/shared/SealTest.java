package dev.firn.tier.shared;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SealTest {
  private static final byte[] CONTENT = {1, 2, 3};

  private final Seal seal = new Seal("the secret of this fleet");
  private final byte[] name = seal.name("entry", "query");

  @Test
  void opensOnlyWhatWasSealedUnderThatNameWithThatSecret() {
    byte[] sealed = seal.close(name, CONTENT);
    assertThat(new Seal("the secret of this fleet").open(name, sealed))
        .isEqualTo(ByteBuffer.wrap(CONTENT));
    assertThat(new Seal("the secret of another fleet").open(name, sealed)).isNull();
    assertThat(seal.open(seal.name("entry", "another"), sealed)).isNull();
    assertThat(seal.close(name, CONTENT)).isNotEqualTo(sealed);
  }

  @Test
  void noticesEveryFlippedBitAndEveryCut() {
    byte[] sealed = seal.close(name, CONTENT);
    for (int bit = 0; bit < 8 * sealed.length; bit++) {
      byte[] damaged = sealed.clone();
      damaged[bit / 8] ^= (byte) (1 << (bit % 8));
      assertThat(seal.open(name, damaged)).isNull();
      assertThat(seal.open(name, Arrays.copyOf(sealed, bit / 8))).isNull();
    }
  }

  @Test
  void subjectsThatLookAlikeGetDifferentNames() {
    assertThat(
            Stream.of(
                    1,
                    1L,
                    "1",
                    new BigDecimal("1"),
                    new BigDecimal("1.0"),
                    0.0,
                    -0.0,
                    "\ud800",
                    "\ud801",
                    "?",
                    "null",
                    List.of(),
                    List.of(List.of()),
                    Arrays.asList((Object) null),
                    List.of("null"),
                    List.of("a", "b"),
                    List.of("a, b"),
                    List.of(List.of("a"), "b"),
                    List.of(List.of("a", "b")))
                .map(subject -> new String(seal.name("entry", subject), US_ASCII)))
        .doesNotHaveDuplicates();
  }
}
