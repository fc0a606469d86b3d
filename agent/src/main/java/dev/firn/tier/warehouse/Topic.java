package dev.firn.tier.warehouse;

import static java.util.stream.Collectors.toMap;

import dev.firn.model.Labelled;
import dev.firn.tier.warehouse.sql.SessionSettings;
import dev.firn.tier.warehouse.sql.Table;
import dev.firn.vendor.postgres.Inquiry;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What is known of one query shape in one context, until the schema or the grants change. */
final class Topic {
  private static final int LOSSES_BEFORE_REST = 3;
  private static final long REST = Duration.ofMinutes(1).toNanos();

  private static final String IDLE_LIMIT =
      "select date_part('epoch', current_setting('idle_in_transaction_session_timeout')::interval)";

  final SessionSettings settings;

  /** How long the server lets a transaction wait for its next statement; 0 is for ever. */
  final long idleLimitNanos;

  /** By their names in the query, as are the relations. */
  final Map<String, Table> tables;

  /** What the planner expects the query to take; negative until it has been asked. */
  volatile long estimatedNanos = -1;

  /** The tables that it last lacked, each with its part of a scan's time. */
  volatile Map<Stock, Double> lacking = Map.of();

  private final Map<String, Relation> relations;
  private @Nullable Labelled restingFor;
  private long restsUntil;
  private int losses;

  Topic(Inquiry inquiry, Set<String> names) throws SQLException {
    var rows = inquiry.askCatalog(SessionSettings.SQL + ";\n" + IDLE_LIMIT);
    settings = SessionSettings.of(rows.get(0));
    idleLimitNanos = (long) (Double.parseDouble(rows.get(1)[0]) * 1e9);
    relations = Relation.resolve(inquiry, names);
    tables =
        relations.keySet().stream()
            .collect(toMap(name -> name, name -> new Table(name, relation(name).columns())));
  }

  Relation relation(String name) {
    return Objects.requireNonNull(relations.get(name));
  }

  /** Why it is left to the database for now, if it is. */
  synchronized @Nullable Labelled restingFor() {
    return System.nanoTime() - restsUntil < 0 ? restingFor : null;
  }

  synchronized void won() {
    losses = 0;
  }

  /** The warehouse took time, and saved none. */
  synchronized void lost(Labelled reason) {
    if (++losses >= LOSSES_BEFORE_REST) {
      losses = 0;
      restingFor = reason;
      restsUntil = System.nanoTime() + REST;
    }
  }
}
