package dev.firn.testapp.problems;

import java.util.List;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Service;

/** Queries that make the server work far harder than it need. */
@Service
class Statistics {
  private final JdbcTemplate jdbc;

  Statistics(JdbcTemplate jdbc) {
    this.jdbc = jdbc;
  }

  /** An exploding join: it lacks the condition that both reviews are of one product. */
  List<Long> reviewsThatAgree() {
    return jdbc.queryForList(
        "select count(*) from shop_review a join shop_review b on b.stars = a.stars", Long.class);
  }

  /** A spilling sort: it ranks every order, which does not fit in a server's default memory. */
  List<Long> lowestRank() {
    return jdbc.queryForList(
        """
        select max(place) from (
          select rank() over (order by quantity * price desc, customer_id, product_id) as place
          from shop_order) ranked""",
        Long.class);
  }
}
