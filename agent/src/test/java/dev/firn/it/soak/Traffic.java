package dev.firn.it.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Shop;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.Task;
import dev.firn.it.harness.Threads;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;

/** A customer, an analyst in each JVM and a writer, each of whom pauses between two steps. */
final class Traffic implements AutoCloseable {
  private static final long PAUSE_MILLIS = 60;
  private static final int POPULAR_PRODUCTS = 20;
  private static final int COLUMNS_OF_ORDERS = 5;

  /** Each row is a piece of JSON that the page must contain. */
  private static final String PRODUCT_PAGE =
      """
      select unnest(array['"price":' || price || '}', '"inStock":' || units || '}'])
      from shop_product join shop_stock on product_id = id where id = ?""";

  private static final String REPORT_PAGE =
      """
      select '"category":"Category ' || category_id || '","orders":' || count(*) || ','
      from shop_order o join shop_product p on p.id = o.product_id
      group by category_id order by category_id""";

  /** Writes come in spells, since no copy of a table that always changes is worth making. */
  volatile boolean writing;

  private final Referee referee;
  private final Database db;
  private final Shop shop;
  private final List<Future<?>> workers = new ArrayList<>();
  private volatile boolean running = true;

  Traffic(Referee referee, Database db, Shop shop, Jvm peer) {
    this.referee = referee;
    this.db = db;
    this.shop = shop;
    repeat(this::browse);
    repeat(() -> analyse(shop.jvm()));
    repeat(() -> analyse(peer));
    repeat(this::write);
  }

  @Override
  public void close() throws Exception {
    running = false;
    for (Future<?> worker : workers) {
      worker.get();
    }
  }

  private void repeat(Task step) {
    workers.add(
        Threads.start(
            () -> {
              while (running) {
                referee.watch(step);
                Thread.sleep(PAUSE_MILLIS);
              }
              return null;
            }));
  }

  private void browse() throws Exception {
    int product = popularProduct();
    if (oneIn(10)) {
      comparePage("/report", new Question(REPORT_PAGE, List.of()));
    } else {
      comparePage("/products/" + product, new Question(PRODUCT_PAGE, List.of(product)));
    }
  }

  private void comparePage(String path, Question pieces) throws Exception {
    referee.compare(
        pieces,
        () -> shop.get(path),
        (page, wanted) -> !wanted.isEmpty() && wanted.stream().allMatch(page::contains));
  }

  private void analyse(Jvm jvm) throws Exception {
    Database at = db;
    Question question = Question.pick(ThreadLocalRandom.current());
    if (oneIn(20)) {
      assertThat(jvm.call(() -> Analyst.columnsOfOrders(at))).isEqualTo(COLUMNS_OF_ORDERS);
    } else if (oneIn(10)) {
      referee.compare(
          question, () -> jvm.call(() -> Analyst.askAndScan(at, question)), List::equals);
    } else {
      referee.compare(question, () -> jvm.call(() -> Analyst.ask(at, question)), List::equals);
    }
  }

  private void write() throws Exception {
    if (!writing) {
      // A connection that the last restart broke must fail while that is still excused.
      Sql.rows(referee.connection(), "select 1");
    } else if (oneIn(2)) {
      shop.post("/orders?customer=1&product=" + popularProduct());
    } else if (oneIn(2)) {
      String raise = "update shop_product set price = price + 0.01 where id = ?";
      Sql.update(referee.connection(), raise, popularProduct());
    } else {
      String order =
          "insert into shop_order (customer_id, product_id, quantity, price) values (2, ?, 2, 1.5)";
      Sql.update(referee.connection(), order, popularProduct());
    }
  }

  private static int popularProduct() {
    return 1 + ThreadLocalRandom.current().nextInt(POPULAR_PRODUCTS);
  }

  private static boolean oneIn(int chances) {
    return ThreadLocalRandom.current().nextInt(chances) == 0;
  }
}
