package dev.firn.it.soak;

import java.io.Serializable;
import java.util.List;
import java.util.random.RandomGenerator;

/** A query on the shop's tables. Each kind is made to be answered by one tier. */
record Question(String sql, List<Object> parameters) implements Serializable {
  private static final List<String> AGGREGATES =
      List.of(
          "count(*), min(id), max(id)", "count(1)", "max(id) as latest", "min(id), count(*) as n");

  private static final long SPELL_MILLIS = 3_000;

  static Question pick(RandomGenerator random) {
    int product = random.nextInt(1, 900);
    return switch (random.nextInt(5)) {
      // Few values at a time, so that the same JVM or the other has just asked.
      case 0, 1 ->
          new Question(
              """
              select p.name, avg(o.quantity) from shop_product p
              join shop_order o on o.product_id = p.id
              where p.category_id = ? and o.id > ? group by p.name order by p.name""",
              List.of(random.nextInt(1, 4), -System.currentTimeMillis() / SPELL_MILLIS));
      // The comment keeps the result cache from taking over.
      case 2 ->
          new Question(
              "select %s from shop_order /* %d */"
                  .formatted(AGGREGATES.get(random.nextInt(AGGREGATES.size())), product),
              List.of());
      // Values that hardly ever repeat.
      default ->
          new Question(
              """
              select quantity, count(*), sum(price) from shop_order
              where product_id between ? and ? group by quantity order by quantity""",
              List.of(product, product + random.nextInt(100)));
    };
  }
}
