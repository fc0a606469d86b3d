package dev.firn.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Await;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WeakStatesTest {
  /** Several for each slot. */
  private static final int OWNERS = 20_000;

  private final WeakStates<Integer> states = new WeakStates<>();

  @Test
  void behavesLikeAnIdentityMap() {
    List<Object> owners = Stream.<Object>generate(ArrayList::new).limit(OWNERS).toList();
    IdentityHashMap<Object, Integer> model = new IdentityHashMap<>();
    Random random = new Random(1);
    for (int step = 0; step < 10 * OWNERS; step++) {
      Object owner = owners.get(random.nextInt(OWNERS));
      assertThat(states.get(owner)).isEqualTo(model.get(owner));
      if (random.nextBoolean()) {
        states.put(owner, step);
        model.put(owner, step);
      } else {
        states.remove(owner);
        model.remove(owner);
      }
    }
    assertThat(held().stream().sorted().toList())
        .isEqualTo(model.values().stream().sorted().toList());
    states.clear();
    assertThat(owners).allMatch(owner -> states.get(owner) == null);
  }

  @Test
  void forgetsWhatWasCollected() throws Exception {
    for (int i = 0; i < OWNERS; i++) {
      states.put(new Object(), i);
    }
    Await.until(
        "the states to go",
        () -> {
          System.gc();
          states.expunge();
          return held().isEmpty();
        });
  }

  private List<Integer> held() {
    List<Integer> held = new ArrayList<>();
    states.forEach(held::add);
    return held;
  }
}
