package dev.firn.tier.metadata;

import dev.firn.sql.Token;
import dev.firn.tier.metadata.AggregateQuery.Item;
import dev.firn.tier.metadata.AggregateQuery.Label;
import dev.firn.tier.metadata.AggregateQuery.Name;
import dev.firn.vendor.Aggregates;
import dev.firn.vendor.Aggregates.Place;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One item of a query, with its names as the database understands them.
 *
 * @param alias null if it has none
 */
record Question(Topic topic, Item item, @Nullable String alias) {
  /** Null if any name of the query may be wrong. */
  static @Nullable List<Question> allOf(AggregateQuery query, Object context, Aggregates vendor) {
    return new Resolver(query, vendor).questions(context);
  }

  private static final class Resolver {
    private final AggregateQuery query;
    private final Aggregates vendor;
    private boolean failed;

    Resolver(AggregateQuery query, Aggregates vendor) {
      this.query = query;
      this.vendor = vendor;
    }

    @Nullable List<Question> questions(Object context) {
      Token qualifier = query.table().qualifier();
      String schema = qualifier == null ? vendor.schema() : name(qualifier, Place.TABLE);
      String table = name(query.table().last(), Place.TABLE);
      Token tableAlias = query.tableAlias();
      String visibleName = tableAlias == null ? table : name(tableAlias, Place.TABLE);
      List<Question> questions = new ArrayList<>();
      for (Item item : query.items()) {
        String column = column(item.aggregate().column(), visibleName);
        Topic topic = new Topic(context, schema, table, item.aggregate().measure(), column);
        questions.add(new Question(topic, item, alias(item.label())));
      }
      return failed ? null : questions;
    }

    private @Nullable String column(@Nullable Name column, String table) {
      if (column == null) {
        return null;
      }
      Token qualifier = column.qualifier();
      failed |= qualifier != null && !name(qualifier, Place.TABLE).equals(table);
      return name(column.last(), Place.COLUMN);
    }

    private @Nullable String alias(@Nullable Label label) {
      return label == null
          ? null
          : name(label.token(), label.afterAs() ? Place.LABEL : Place.LABEL_WITHOUT_AS);
    }

    private String name(Token token, Place place) {
      String name = vendor.name(token, place);
      failed |= name == null;
      return Objects.requireNonNullElse(name, "");
    }
  }
}
