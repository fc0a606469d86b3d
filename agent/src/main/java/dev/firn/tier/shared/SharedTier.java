package dev.firn.tier.shared;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.firn.cache.Basis;
import dev.firn.cache.LowerTier;
import dev.firn.cache.Miss;
import dev.firn.config.CacheSettings;
import dev.firn.config.RedisUrl;
import dev.firn.config.Settings;
import dev.firn.log.Log;
import dev.firn.model.SharedStats;
import dev.firn.model.SharedStats.Event;
import dev.firn.model.Tier;
import dev.firn.tier.shared.Shelf.Entry;
import dev.firn.vendor.Options;
import dev.firn.vendor.Proof;
import dev.firn.vendor.Rows;
import dev.firn.vendor.SessionState;
import dev.firn.vendor.Sharing;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TimeZone;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Answers with results that other JVMs have stored, and stores this one's for them. */
public final class SharedTier implements LowerTier {
  /** In round trips to Redis: what a query must cost to be looked up and stored at all. */
  private static final int WORTH_SHARING = 4;

  /** And to be stored although it may never come again. */
  private static final int WORTH_A_GAMBLE = 20;

  /** A connection's state is far longer than most queries, so it is hashed once. */
  private final Cache<Object, String> contexts =
      Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();

  private final @Nullable Duration minCost;
  private final long maxAgeNanos;
  private final SharedStats stats;
  private final Seal seal;
  private final Redis redis;
  private final Keeper keeper;
  private final Shelf shelf;

  private SharedTier(Settings settings, RedisUrl url, String secret, SharedStats stats) {
    CacheSettings cache = settings.cache();
    seal = new Seal(secret);
    this.minCost = cache.minCost();
    this.maxAgeNanos = TimeUnit.NANOSECONDS.convert(cache.maxAge());
    this.stats = stats;
    redis = new Redis(url, settings.shared().password(), stats);
    keeper = new Keeper(redis, seal, stats, url.tls());
    shelf = new Shelf(redis, seal, stats, Collections.min(List.of(cache.idle(), cache.maxAge())));
    stats.open.incrementAndGet();
    keeper.start();
  }

  public static Optional<LowerTier> open(Settings settings, RedisUrl url, SharedStats stats) {
    String secret = settings.shared().secret();
    if (secret == null) {
      Log.line("the shared tier stays off: firn.shared.url needs firn.shared.secret");
      return Optional.empty();
    }
    return Optional.of(new SharedTier(settings, url, secret, stats));
  }

  @Override
  public Tier tier() {
    return Tier.SHARED;
  }

  @Override
  public void meet(Proof proof) {
    proof.join(keeper);
    keeper.used();
  }

  @Override
  public @Nullable Answer answer(Miss miss) throws SQLException {
    Sharing sharing = miss.proof().sharing();
    if (sharing == null || !isWorth(miss.lastCostNanos(), WORTH_SHARING)) {
      return null;
    }
    if (!redis.isPrompt()) {
      stats.add(Event.UNAVAILABLE, 1);
      return null;
    }
    Entry entry = fetchWhileProving(miss, sharing);
    if (entry == null || entry.rows().bytes() > miss.maxResultBytes()) {
      return null;
    }
    long age = entry.ageNanos();
    boolean holds = age < maxAgeNanos && holds(entry, miss, sharing);
    stats.add(holds ? Event.HIT : Event.OUTDATED, 1);
    return holds ? new Answer(entry.rows(), entry.costNanos(), age) : null;
  }

  /** The two round trips overlap, and the probe serves the database's result as well. */
  private @Nullable Entry fetchWhileProving(Miss miss, Sharing sharing) throws SQLException {
    Shelf.Fetch fetch = shelf.fetch(questionOf(miss));
    if (fetch == null) {
      return null;
    }
    boolean proven;
    try {
      proven = miss.prove();
    } catch (SQLException | RuntimeException | Error e) {
      fetch.abandon();
      throw e;
    }
    Entry entry = fetch.await(sharing);
    return proven ? entry : null;
  }

  /**
   * This JVM knows only when it noticed a change, which may have been long after the entry's query
   * saw it. A second probe puts all that it has noticed before the proof.
   */
  private static boolean holds(Entry entry, Miss miss, Sharing sharing) throws SQLException {
    List<String> tables = miss.tables();
    for (boolean first = true; first || miss.proveAgain(); first = false) {
      OptionalLong since = sharing.vouch(miss.wire(), miss.state(), entry.token(), tables);
      if (since.isEmpty()) {
        return false;
      }
      boolean holds = miss.holds(miss.basis(tables, since.getAsLong(), entry.costNanos()));
      if (holds || !first) {
        return holds;
      }
    }
    return false;
  }

  @Override
  public boolean wants(Miss miss) {
    return redis.isPrompt()
        && miss.proof().sharing() != null
        && isWorth(miss.lastCostNanos(), WORTH_A_GAMBLE);
  }

  /** Only a probe after the query shows that neither settings nor schema changed under it. */
  @Override
  public void stored(Miss miss, Rows rows, Basis basis) throws SQLException {
    Sharing sharing = miss.proof().sharing();
    if (sharing == null || !redis.isPrompt() || !isWorth(basis.costNanos(), WORTH_SHARING)) {
      return;
    }
    Object question = questionOf(miss);
    String token = Shelf.mayFit(rows) && miss.proveAgain() ? sharing.token() : null;
    if (token != null && basis.isBeyondDoubt()) {
      long ranAt = System.currentTimeMillis() - TimeUnit.NANOSECONDS.toMillis(basis.ageNanos());
      shelf.store(question, new Entry(token, basis.costNanos(), ranAt, rows), sharing);
    } else {
      stats.add(Event.NOT_STORED, 1);
    }
  }

  private boolean isWorth(long costNanos, int roundTrips) {
    return costNanos >= (minCost == null ? roundTrips * redis.roundTripNanos() : minCost.toNanos());
  }

  /** All that an answer depends on but the data. A driver binds some values in the JVM's zone. */
  private Object questionOf(Miss miss) {
    Options options = miss.options();
    return List.of(
        keeper.generation.value(),
        keeper.flushes.value(),
        contexts.get(miss.context(), unused -> nameOf(miss.state())),
        miss.request().sql().key(),
        miss.parameters().slots(),
        List.of(options.maxRows(), options.maxFieldSize(), options.fetchSize(), options.flags()),
        TimeZone.getDefault().getID());
  }

  private String nameOf(SessionState state) {
    return new String(seal.name("context", List.of(state.database(), state.key())), US_ASCII);
  }

  /** What was flushed must not come back from Redis. */
  @Override
  public void flush() {
    keeper.renew(keeper.generation);
  }

  @Override
  public boolean flushOthers() {
    keeper.renew(keeper.flushes);
    return keeper.awaitSent();
  }

  @Override
  public boolean takeFlushOrder() {
    return keeper.flushes.takeReplaced();
  }

  @Override
  public void close() {
    keeper.close();
    shelf.close();
    stats.open.decrementAndGet();
  }
}
