package dev.firn.tier.metadata;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.firn.cache.Basis;
import dev.firn.cache.LowerTier;
import dev.firn.cache.Miss;
import dev.firn.config.CacheSettings;
import dev.firn.model.Tier;
import dev.firn.sql.Sql;
import dev.firn.tier.metadata.AggregateQuery.Aggregate;
import dev.firn.tier.metadata.AggregateQuery.Item;
import dev.firn.vendor.Aggregates;
import dev.firn.vendor.Aggregates.Column;
import dev.firn.vendor.Aggregates.Count;
import dev.firn.vendor.Aggregates.Output;
import dev.firn.vendor.Aggregates.Value;
import dev.firn.vendor.Proof;
import dev.firn.vendor.Rows;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Answers counts, minima and maxima of whole tables from what earlier queries found. */
public final class MetadataTier implements LowerTier {
  private final Facts facts;
  private final Cache<Object, Aggregates> vendorsByContext =
      Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();

  public MetadataTier(CacheSettings settings) {
    facts = new Facts(settings);
  }

  @Override
  public Tier tier() {
    return Tier.METADATA;
  }

  @Override
  public @Nullable Sql plainForm(Sql sql) {
    return Parser.withoutLabels(sql);
  }

  /** Wanting costs a probe, which is wasted on a query that turns out too cheap to store. */
  @Override
  public boolean wants(Miss miss) {
    return miss.seemsCostly() && Parser.parse(miss.request().sql()) != null;
  }

  @Override
  public void stored(Miss miss, Rows rows, Basis basis) throws SQLException {
    AggregateQuery query = rows.count() == 1 ? Parser.parse(miss.request().sql()) : null;
    Aggregates vendor = query == null ? null : openVendor(miss);
    List<Question> questions = questions(miss, query, vendor);
    if (vendor == null || questions == null) {
      return;
    }
    Fact.Origin origin = new Fact.Origin(basis, rows.bytes(), questions.size());
    for (int i = 0; i < questions.size(); i++) {
      Aggregate aggregate = questions.get(i).item().aggregate();
      Value value =
          aggregate.measure().isExtreme()
              ? vendor.extremeAt(rows, i)
              : vendor.countAt(miss.wire(), rows, i);
      if (value != null) {
        facts.learn(questions.get(i).topic(), new Fact(value, aggregate.testsNull(), origin));
      }
    }
  }

  @Override
  public void answeredBelow(Miss miss, Rows rows, Basis basis) throws SQLException {
    stored(miss, rows, basis);
  }

  @Override
  public @Nullable Answer answer(Miss miss) throws SQLException {
    AggregateQuery query = Parser.parse(miss.request().sql());
    Aggregates vendor = query == null ? null : vendorsByContext.getIfPresent(miss.context());
    List<Question> questions = questions(miss, query, vendor);
    if (vendor == null || questions == null) {
      return null;
    }
    List<List<Fact>> evidence = questions.stream().map(q -> facts.about(q.topic())).toList();
    if (evidence.contains(List.<Fact>of())) {
      return null;
    }
    List<Fact.Origin> origins = evidence.stream().flatMap(List::stream).map(Fact::origin).toList();
    if (!holdTogether(miss, origins)) {
      return null;
    }
    List<Output> outputs = new ArrayList<>();
    for (int i = 0; i < questions.size(); i++) {
      Question question = questions.get(i);
      if (!isExact(miss, vendor, question, evidence.get(i))) {
        return null;
      }
      Item item = question.item();
      Value value = valueOf(evidence.get(i));
      outputs.add(new Output(value, item.function(), question.alias(), item.written()));
    }
    Rows rows = vendor.compose(miss.wire(), miss.request().sql(), miss.options(), outputs);
    long savedNanos = origins.stream().mapToLong(origin -> origin.nanosEach).sum();
    long ageNanos =
        origins.stream().mapToLong(origin -> origin.basis.ageNanos()).max().orElseThrow();
    return rows == null ? null : new Answer(rows, savedNanos, ageNanos);
  }

  @Override
  public void flush() {
    facts.clear();
  }

  @Override
  public void forget(Proof proof) {
    facts.removeDead();
  }

  @Override
  public void keepHouse() {
    facts.removeExpired();
  }

  @Override
  public void close() {
    facts.clear();
  }

  private @Nullable Aggregates openVendor(Miss miss) throws SQLException {
    Aggregates vendor = vendorsByContext.getIfPresent(miss.context());
    if (vendor == null) {
      vendor = miss.wire().driver().vendor().aggregates(miss.wire(), miss.state());
      if (vendor != null) {
        vendorsByContext.put(miss.context(), vendor);
      }
    }
    return vendor;
  }

  private static @Nullable List<Question> questions(
      Miss miss, @Nullable AggregateQuery query, @Nullable Aggregates vendor) {
    return query == null || vendor == null || !vendor.accepts(miss.request().sql(), miss.options())
        ? null
        : Question.allOf(query, miss.context(), vendor);
  }

  /** Even under a staleness bound, a row must not mix what was true at different times. */
  private static boolean holdTogether(Miss miss, List<Fact.Origin> origins) throws SQLException {
    List<Basis> bases = origins.stream().map(origin -> origin.basis).distinct().toList();
    long latest = origins.stream().mapToLong(origin -> origin.learntAt).max().orElseThrow();
    for (Basis basis : bases) {
      if (!(bases.size() == 1 ? miss.holds(basis) : miss.holdsAfter(basis, latest))) {
        return false;
      }
    }
    // A checksum shows that a table is back as it was, and not that it stayed so in between.
    return bases.size() == 1 || bases.stream().allMatch(Basis::isBeyondDoubt);
  }

  private static boolean isExact(
      Miss miss, Aggregates vendor, Question question, List<Fact> evidence) throws SQLException {
    Topic topic = question.topic();
    if (topic.column() == null) {
      return true;
    }
    Fact aboutColumn = evidence.get(evidence.size() - 1);
    Column column = aboutColumn.origin().column(topic, vendor, miss.wire());
    boolean testsNull = aboutColumn.testsNull() || question.item().aggregate().testsNull();
    return column != null
        && (column.plainNulls() || !testsNull)
        && (column.exactExtremes() || !topic.measure().isExtreme());
  }

  private static Value valueOf(List<Fact> evidence) {
    Value first = evidence.get(0).value();
    return evidence.size() == 1
        ? first
        : new Count(((Count) first).number() - ((Count) evidence.get(1).value()).number());
  }
}
