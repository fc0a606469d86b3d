package dev.firn.testapp;

import java.math.BigDecimal;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.CommandLineRunner;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

/** Fills an empty shop, with the same rows on every database. */
@Component
public class SampleData implements CommandLineRunner {
  public static final int CATEGORIES = 20;
  public static final int PRODUCTS = 1_000;

  private final JdbcTemplate jdbc;
  private final int pastCustomers;

  SampleData(JdbcTemplate jdbc, @Value("${shop.past-customers}") int pastCustomers) {
    if (pastCustomers < 0 || pastCustomers > PRODUCTS) {
      throw new IllegalArgumentException("shop.past-customers must be from 0 to " + PRODUCTS);
    }
    this.jdbc = jdbc;
    this.pastCustomers = pastCustomers;
  }

  public static String productName(int id) {
    return "Product " + id;
  }

  public static int categoryOf(int product) {
    return 1 + product % CATEGORIES;
  }

  @Override
  @Transactional
  public void run(String... args) {
    if (!jdbc.queryForList("select id from shop_category").isEmpty()) {
      return;
    }
    insert(
        "insert into shop_category (id, name) values (?, ?)",
        CATEGORIES,
        id -> new Object[] {id, "Category " + id});
    insert(
        "insert into shop_product (id, category_id, name, price) values (?, ?, ?, ?)",
        PRODUCTS,
        id -> new Object[] {id, categoryOf(id), productName(id), price(id)});
    jdbc.update(
        "insert into shop_stock (product_id, units) select id, 1000000000 from shop_product");
    jdbc.update(
        """
        insert into shop_review (id, product_id, stars, remark)
        select p.id * 10 + n.id, p.id, 1 + mod(p.id * n.id, 5), concat('About ', p.name)
        from shop_product p cross join shop_category n where n.id <= 5""");
    jdbc.update(
        """
        insert into shop_order (customer_id, product_id, quantity, price)
        select n.id, p.id, 1 + mod(p.id + n.id, 3), p.price
        from shop_product p cross join shop_product n where n.id <= ?""",
        pastCustomers);
  }

  private static BigDecimal price(int product) {
    return BigDecimal.valueOf(199 + product * 37L % 9_800, 2);
  }

  private void insert(String sql, int count, IntFunction<Object[]> row) {
    jdbc.batchUpdate(sql, IntStream.rangeClosed(1, count).mapToObj(row).toList());
  }
}
