package dev.firn.cache;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.firn.config.CacheSettings;
import dev.firn.config.Subject;
import dev.firn.model.HotKeys;
import dev.firn.model.Reason;
import dev.firn.sql.Shape;
import dev.firn.sql.Sql;
import dev.firn.vendor.Vendor;
import dev.firn.vendor.Wire;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Analyses each statement shape once per context, and again when the schema changes. */
final class Planner {
  private static final int MAX_WEIGHT = 400_000;
  private static final int MAX_TABLES_WITH_CHECKSUMS = 8;

  private static final int MAX_SHARED_STUDIES = 1_000;

  private record Topic(Context context, Shape shape) {}

  /** The part of a plan that all shapes with one {@link LowerTier#plainForm} have in common. */
  private record Study(Analysis analysis, long since, Account account) {}

  private final Cache<Topic, Plan> plans =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_WEIGHT)
          .weigher(Planner::weigh)
          .build();
  private final Cache<Topic, Study> sharedStudies =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_SHARED_STUDIES).build();
  private final CacheSettings settings;
  private final Budget budget;
  private final Freshness freshness;

  Planner(CacheSettings settings, Budget budget, Freshness freshness) {
    this.settings = settings;
    this.budget = budget;
    this.freshness = freshness;
  }

  /** The last plan that was made, which may be out of date. */
  @Nullable Plan known(Context context, Shape shape) {
    return HotKeys.find(plans, new Topic(context, shape));
  }

  void forget(Database database) {
    plans.asMap().keySet().removeIf(topic -> topic.context().database == database);
    sharedStudies.asMap().keySet().removeIf(topic -> topic.context().database == database);
  }

  /** Hands over every plan that is still alive, with its query's id. */
  void forEach(BiConsumer<String, Plan> action) {
    plans
        .asMap()
        .forEach(
            (topic, plan) -> {
              if (plan.isAlive()) {
                action.accept(topic.shape().query().id(), plan);
              }
            });
  }

  /** Null when the catalog cannot be trusted on this connection now, or is not worth asking. */
  @Nullable Plan current(Session session, Wire wire, Sql sql) throws SQLException {
    Context context = session.context(wire);
    Ledger ledger = context.database.ledger;
    Plan old = known(context, sql.shape());
    if (old != null && old.isCurrent()) {
      return old;
    }
    if (!session.seesCurrentCatalog()) {
      return null;
    }
    Vendor vendor = wire.driver().vendor();
    Sql plain = plainForm(session, sql);
    Sql studied = plain == null ? sql : plain;
    Study shared =
        plain == null ? null : sharedStudies.getIfPresent(new Topic(context, plain.shape()));
    if (shared != null && ledger.isSchemaAsAt(shared.since())) {
      return keepPlan(context, sql, shared, vendor);
    }
    if (!budget.allowsAnalysis(studied.shape().firstSighting())) {
      return null;
    }
    // What is about to be noticed anyway would void the new plan at once.
    if (session.mayProbe() && !ledger.proven.isAfter(ledger.revoked.get())) {
      freshness.probe(session, wire, 0);
      context = session.context(wire);
    }
    if (!context.database.ledger.hasBaseline()) {
      return null;
    }
    long since = System.nanoTime();
    try {
      Analysis analysis = new Analysis(studied, vendor.catalog(wire, session.state()));
      Account account =
          shared != null ? shared.account() : old != null ? old.account() : new Account();
      Study study = new Study(analysis, since, account);
      if (plain != null) {
        sharedStudies.put(new Topic(context, plain.shape()), study);
      }
      return keepPlan(context, sql, study, vendor);
    } finally {
      budget.spendSince(since);
    }
  }

  private static @Nullable Sql plainForm(Session session, Sql sql) {
    for (LowerTier tier : session.cache.lowerTiers) {
      Sql plain = tier.plainForm(sql);
      if (plain != null) {
        return plain;
      }
    }
    return null;
  }

  private Plan keepPlan(Context context, Sql sql, Study study, Vendor vendor) {
    Plan plan = plan(context, sql, study, vendor);
    plans.put(new Topic(context, sql.shape()), plan);
    return plan;
  }

  private Plan plan(Context context, Sql sql, Study study, Vendor vendor) {
    Analysis analysis = study.analysis();
    Set<String> named = new HashSet<>(analysis.tables.keySet());
    named.addAll(analysis.views);
    Subject subject = new Subject(context.source, context.user, named, sql.shape().query().id());
    Duration bound =
        context.database.proof.isInProcess()
            ? Duration.ZERO
            : settings.rules().staleness(subject, settings.staleness());
    bound = bound.compareTo(vendor.longestBound()) < 0 ? bound : vendor.longestBound();
    Reason refusal = analysis.refusal();
    if (refusal == null && vendor.needsListing() && !settings.rules().lists(subject)) {
      refusal = Reason.NOT_LISTED;
    }
    if (refusal == null && bound.isZero()) {
      refusal = context.database.proof.obstacle();
    }
    List<Table> reads = new ArrayList<>();
    List<String> checksumNames = new ArrayList<>();
    analysis.tables.forEach(
        (table, checksumName) -> {
          reads.add(context.database.ledger.table(table));
          if (checksumName != null) {
            checksumNames.add(checksumName);
          }
        });
    analysis.signals.forEach(signal -> reads.add(context.database.ledger.table(signal)));
    boolean small =
        checksumNames.size() == reads.size() && reads.size() <= MAX_TABLES_WITH_CHECKSUMS;
    return new Plan(
        context,
        study.since(),
        refusal,
        reads,
        small ? checksumNames : List.of(),
        analysis.effects(),
        settings.rules().admits(subject, false),
        settings.rules().admits(subject, true),
        Math.min(bound.toSeconds(), Integer.MAX_VALUE) * 1_000_000_000 + bound.toNanosPart(),
        study.account());
  }

  private static int weigh(Topic topic, Plan plan) {
    int names = topic.shape().mentions().names().size();
    return 20 + names + plan.reads().size() + plan.effects().writes().size();
  }
}
