package dev.firn.testapp.orders;

import java.math.BigDecimal;
import java.util.List;
import org.springframework.jdbc.core.DataClassRowMapper;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.stereotype.Service;

/** The slow query: it reads every order ever placed. */
@Service
public class SalesReport {
  public record Line(String category, long orders, long customers, BigDecimal revenue) {}

  private static final RowMapper<Line> LINE = new DataClassRowMapper<>(Line.class);

  private final JdbcTemplate jdbc;

  SalesReport(JdbcTemplate jdbc) {
    this.jdbc = jdbc;
  }

  public List<Line> byCategory() {
    return jdbc.query(
        """
        select c.name as category, count(*) as orders, count(distinct o.customer_id) as customers,
               sum(o.quantity * o.price) as revenue
        from shop_order o
        join shop_product p on p.id = o.product_id
        join shop_category c on c.id = p.category_id
        group by c.name
        order by revenue desc, category""",
        LINE);
  }
}
