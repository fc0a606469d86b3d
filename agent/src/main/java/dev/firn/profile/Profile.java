package dev.firn.profile;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.firn.config.ProfileSettings;
import dev.firn.history.Allowance;
import dev.firn.history.History;
import dev.firn.model.Execution;
import dev.firn.model.Source;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Picks the executions that are worth the server's time, for as long as the profile is on. */
public final class Profile {
  private static final long BETWEEN_SAMPLES = Duration.ofSeconds(10).toNanos();
  private static final int SHARE_OF_TIME = 100;
  private static final int MAX_SHAPES = 1_000;
  private static final Duration BETWEEN_SURVEYS = Duration.ofSeconds(30);
  private static final int SURVEYS_AT_ONCE = 10;

  public final ProfileSettings settings;
  final History history;
  final LockWatch locks;

  /** Two seconds of work can be saved up, for the burst of slow queries that an incident brings. */
  private final Allowance budget = new Allowance(Duration.ofSeconds(2L * SHARE_OF_TIME));

  /** The shapes that were slow when last looked at, and when each may be watched again. */
  private final Map<String, Long> dueAt =
      Caffeine.newBuilder()
          .maximumSize(MAX_SHAPES)
          .executor(Runnable::run)
          .<String, Long>build()
          .asMap();

  /** By the server's address. */
  private final Map<String, Allowance> surveys = new ConcurrentHashMap<>();

  public Profile(ProfileSettings settings, History history) {
    this.settings = settings;
    this.history = history;
    this.locks = new LockWatch(history);
  }

  /** Called by one thread, about once a second. */
  public void keepHouse() {
    locks.findSuspects();
  }

  /** A survey's requests are paid for, so they are counted and not timed. */
  boolean takeSample(Source source) {
    Allowance left =
        surveys.computeIfAbsent(
            source.host() + ":" + source.port(),
            unused -> new Allowance(BETWEEN_SURVEYS.multipliedBy(SURVEYS_AT_ONCE - 1)));
    synchronized (left) {
      long now = System.nanoTime();
      if (!left.isLeft(now)) {
        return false;
      }
      left.spend(now, BETWEEN_SURVEYS.toNanos());
      return true;
    }
  }

  boolean takeWatch(Execution execution, long now) {
    String shape = execution.query.id();
    Long due = dueAt.get(shape);
    return due != null
        && now - due >= 0
        && isAffordable(now)
        && dueAt.replace(shape, due, now + BETWEEN_SAMPLES);
  }

  /** Returns whether that is news. */
  boolean wasSlow(Execution execution, long now) {
    return dueAt.putIfAbsent(execution.query.id(), now) == null;
  }

  void wasQuick(Execution execution) {
    dueAt.remove(execution.query.id());
  }

  boolean isAffordable(long now) {
    return budget.isLeft(now);
  }

  void spendSince(long start) {
    long now = System.nanoTime();
    budget.spend(now, (now - start) * SHARE_OF_TIME);
  }
}
