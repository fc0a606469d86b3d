package dev.firn.tier.warehouse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.firn.sql.Sql;
import dev.firn.tier.warehouse.sql.Parameter;
import dev.firn.tier.warehouse.sql.Query;
import dev.firn.vendor.postgres.Inquiry;
import dev.firn.vendor.postgres.PgRows;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/**
 * What has been found out about statements' texts. A shape would not do: a literal or a parameter's
 * type can change a result's type, or make the query invalid.
 */
final class Texts {
  private static final int MAX_CHARACTERS = 200_000;
  private static final int OVERHEAD = 100;

  private record Described(Topic topic, String text, List<Integer> parameterTypes) {}

  private final Cache<Sql, Query> parsed =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_CHARACTERS)
          .weigher((Sql sql, Query query) -> OVERHEAD + sql.text().length())
          .build();
  private final Cache<Described, List<PgRows.Column>> described =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_CHARACTERS)
          .weigher((Described key, List<PgRows.Column> columns) -> OVERHEAD + key.text.length())
          .build();

  Query parse(Sql sql) {
    return parsed.get(sql, unused -> Query.parse(sql.tokens()));
  }

  /** The result's columns, as the server describes them to a user who may run the query. */
  List<PgRows.Column> describe(
      Topic topic, Sql sql, List<Parameter> parameters, Statement statement, Inquiry inquiry)
      throws SQLException {
    Described key =
        new Described(topic, sql.text(), parameters.stream().map(Parameter::type).toList());
    List<PgRows.Column> columns = described.getIfPresent(key);
    if (columns == null) {
      columns = inquiry.describe(statement, withoutSemicolon(sql));
      described.put(key, columns);
    }
    return columns;
  }

  static String withoutSemicolon(Sql sql) {
    String text = sql.text().stripTrailing();
    return text.endsWith(";") ? text.substring(0, text.length() - 1) : text;
  }

  void clear() {
    parsed.invalidateAll();
    described.invalidateAll();
  }
}
