package dev.firn.tier.warehouse;

import dev.firn.cache.Basis;
import dev.firn.cache.Miss;
import dev.firn.model.Labelled;
import dev.firn.tier.warehouse.sql.Column;
import dev.firn.vendor.postgres.Inquiry;
import dev.firn.vendor.postgres.PgBulk;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One query's need of one table. */
record Demand(Relation relation, Stock stock, Set<Column> columns) {
  /** Whether a query that was refused for this reason counts towards a copy. */
  static boolean isUnmet(@Nullable Labelled reason) {
    return reason == Hindrance.NOT_COPIED
        || reason == Hindrance.TABLE_CHANGED
        || reason == Hindrance.COPYING;
  }

  /** Divides a query's time among its tables, by what each takes to copy. */
  static Map<Stock, Double> parts(List<Demand> demands) {
    double all = demands.stream().mapToLong(Demand::weight).sum();
    Map<Stock, Double> parts = new HashMap<>();
    demands.forEach(demand -> parts.merge(demand.stock, demand.weight() / all, Double::sum));
    return parts;
  }

  private long weight() {
    return 1 + relation.copyNanos(columns.size());
  }

  /** Orders a copy if one is due, and says why there is none yet. */
  Hindrance register(Warehouse warehouse, Miss miss, Inquiry inquiry) throws SQLException {
    if (!relation.readable().containsAll(columns) || relation.readable().isEmpty()) {
      return Hindrance.NOT_DESCRIBED;
    }
    List<Column> wanted = stock.want(relation, columns);
    Hindrance hindrance = stock.hindrance();
    if (hindrance != null) {
      return hindrance;
    }
    Basis quiet = stock.quiet;
    if (quiet == null || !miss.holds(quiet) || !quiet.isSettled()) {
      stock.countFrom(basisFromNow(miss));
      return quiet == null ? Hindrance.NOT_COPIED : Hindrance.TABLE_CHANGED;
    }
    if (!stock.takeOrder(relation.copyNanos(wanted.size()), warehouse.atAnyCost)) {
      return Hindrance.NOT_COPIED;
    }
    try {
      PgBulk driver = (PgBulk) miss.wire().driver();
      var login = driver.ownLogin(miss.wire().connection(), Export.APPLICATION_NAME);
      String role = miss.state().user();
      warehouse.order(
          stock, new Order(relation, wanted, basisFromNow(miss), login, role, inquiry.run()));
      return Hindrance.COPYING;
    } catch (Throwable e) {
      stock.finished(0, null);
      throw e;
    }
  }

  /** Changes that were noticed only afterwards would needlessly count against it. */
  private Basis basisFromNow(Miss miss) throws SQLException {
    Hindrance.UNPROVEN.unless(miss.proveSince(miss.request().execution().startNanos));
    return miss.basis(relation.family(), System.nanoTime(), miss.lastCostNanos());
  }
}
