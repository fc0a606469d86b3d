package dev.firn.testapp.orders;

import java.math.BigDecimal;
import java.util.List;
import org.springframework.jdbc.core.DataClassRowMapper;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Service;

/** Questions about all orders that are seldom asked twice in the same words. */
@Service
public class OrderFigures {
  public record Sales(int category, long orders, BigDecimal revenue) {}

  public record Summary(long orders, BigDecimal cheapest, BigDecimal dearest) {}

  private final JdbcTemplate jdbc;
  private final Orders orders;

  OrderFigures(JdbcTemplate jdbc, Orders orders) {
    this.jdbc = jdbc;
    this.orders = orders;
  }

  public List<Sales> salesFrom(int lowestPrice) {
    return jdbc.query(
        """
        select p.category_id as category, count(*) as orders, sum(o.quantity * o.price) as revenue
        from shop_order o join shop_product p on p.id = o.product_id
        where o.price >= ?
        group by p.category_id
        order by category""",
        new DataClassRowMapper<>(Sales.class),
        lowestPrice);
  }

  public Summary summary() {
    return jdbc.queryForObject(
        "select count(*) as orders, min(price) as cheapest, max(price) as dearest from shop_order",
        new DataClassRowMapper<>(Summary.class));
  }

  /** Hibernate spells this one. */
  public long count() {
    return orders.count();
  }
}
