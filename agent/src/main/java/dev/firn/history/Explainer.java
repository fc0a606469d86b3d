package dev.firn.history;

import dev.firn.cache.CatalogVerdict;
import dev.firn.cache.ResultCache;
import dev.firn.history.report.Verdict;
import dev.firn.history.report.Verdict.Basis;
import dev.firn.history.report.Wording;
import dev.firn.model.Query;
import dev.firn.model.Reason;
import dev.firn.sql.Dialect;
import dev.firn.sql.Sql;
import dev.firn.vendor.Vendor;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges one statement from its text and from what is known already. */
final class Explainer {
  private final Shapes shapes;
  private final Advisor advisor;
  private final List<Vendor> vendors;

  Explainer(Shapes shapes, Advisor advisor, List<Vendor> vendors) {
    this.shapes = shapes;
    this.advisor = advisor;
    this.vendors = vendors;
  }

  Verdict explain(String text) {
    Sql sql = read(text);
    Query query = sql.shape().query();
    ShapeLog seen = shapes.find(query.id());
    Reason refusal = refusalOf(sql, seen);
    ResultCache cache = advisor.cache();
    CatalogVerdict catalog = refusal != null || cache == null ? null : cache.verdictOn(sql);
    Reason reason = catalog == null ? refusal : catalog.refusal();
    return new Verdict(
        query,
        reason == null,
        reason,
        catalog == null ? Basis.TEXT : Basis.CATALOG,
        why(reason, catalog != null),
        catalog == null ? Stream.ofNullable(query.table()).toList() : catalog.tables(),
        seen == null ? null : advisor.itemOf(seen));
  }

  /** In the dialect in which it has run, or else in that of the database that was used last. */
  private Sql read(String text) {
    List<Sql> readings =
        shapes.all().stream()
            .map(shape -> Map.entry(shape.source.system(), shape.lastSeen()))
            .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
            .map(entry -> dialectOf(entry.getKey()))
            .distinct()
            .map(dialect -> dialect.read(text))
            .toList();
    return readings.stream()
        .filter(sql -> shapes.find(sql.shape().query().id()) != null)
        .findFirst()
        .orElseGet(() -> readings.isEmpty() ? Dialect.GENERIC.read(text) : readings.get(0));
  }

  private Dialect dialectOf(String system) {
    return vendors.stream()
        .filter(vendor -> vendor.system().equals(system))
        .map(Vendor::dialect)
        .findFirst()
        .orElse(Dialect.GENERIC);
  }

  private @Nullable Reason refusalOf(Sql sql, @Nullable ShapeLog seen) {
    if (sql.shape().refusal() != null) {
      return sql.shape().refusal();
    }
    if (sql.hint() == Sql.Hint.NO_CACHE) {
      return Reason.HINT;
    }
    Collection<ShapeLog> relevant = seen == null ? shapes.all() : List.of(seen);
    boolean supported =
        relevant.isEmpty() || relevant.stream().anyMatch(shape -> advisor.canCache(shape.source));
    return supported ? null : Reason.UNSUPPORTED_DRIVER;
  }

  private static String why(@Nullable Reason reason, boolean fromCatalog) {
    if (fromCatalog) {
      return (reason == null ? "It can be cached." : Wording.of(reason))
          + " This rests on the catalog, as it was read when the statement ran.";
    }
    return reason != null
        ? Wording.of(reason) + " This is known without the catalog."
        : "Nothing in its text rules caching out. The catalog or a rule still may, as for a view"
            + " that reads the clock; Firn asks once the statement runs in cache mode.";
  }
}
