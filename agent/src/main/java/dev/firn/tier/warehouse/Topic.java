package dev.firn.tier.warehouse;

import dev.firn.model.Labelled;
import dev.firn.tier.warehouse.sql.Overloads;
import dev.firn.tier.warehouse.sql.SessionSettings;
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

  final long madeAt = System.nanoTime();
  final SessionSettings settings;

  /** Whether an operator, function or type in the query may not be the built-in one. */
  final boolean overloaded;

  /** By their names in the query. */
  final Map<String, Relation> relations;

  /** What the planner expects the query to take; negative until it has been asked. */
  volatile long estimatedNanos = -1;

  /** The tables that it last lacked, each with its part of a scan's time. */
  volatile Map<Stock, Double> lacking = Map.of();

  private @Nullable Labelled restingFor;
  private long restsUntil;
  private int losses;

  Topic(Inquiry inquiry, Set<String> names, Set<String> calls) throws SQLException {
    settings = SessionSettings.of(inquiry.askCatalog(SessionSettings.SQL).get(0));
    overloaded = !inquiry.ask(Overloads.SQL, calls).isEmpty();
    relations = Relation.resolve(inquiry, names);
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
