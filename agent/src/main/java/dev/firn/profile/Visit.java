package dev.firn.profile;

import dev.firn.log.Faults;
import dev.firn.model.Execution;
import dev.firn.model.ServerTier;
import dev.firn.vendor.Evidence;
import dev.firn.vendor.Profiler;
import dev.firn.vendor.Profiler.Subject;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** One statement's visit to the server: {@link #before}, {@link #after}, then {@link #publish}. */
public final class Visit {
  private interface Question {
    void ask() throws SQLException;
  }

  private final Profile profile;
  private final Profiler profiler;
  private final Subject subject;
  private final Execution execution;
  private final boolean isQuery;

  private Profiler.@Nullable Watch watch;
  private @Nullable Evidence evidence;
  private long sentAt;
  private boolean slow;

  public Visit(
      Profile profile, Profiler profiler, Subject subject, Execution execution, boolean isQuery) {
    this.profile = profile;
    this.profiler = profiler;
    this.subject = subject;
    this.execution = execution;
    this.isQuery = isQuery;
  }

  /**
   * Called as the statement is about to go to the server.
   *
   * @param followsSetting a setting may be meant for the very next transaction, which must then not
   *     be Firn's
   */
  public void before(boolean followsSetting) throws SQLException {
    sentAt = System.nanoTime();
    if (!subject.wire().transaction().isUsable()) {
      return;
    }
    if (!followsSetting && profile.locks.hasSuspects(execution) && profile.isAffordable(sentAt)) {
      spend(() -> profile.locks.askVia(profiler, subject, execution.source));
    }
    if (!followsSetting && isQuery && profile.takeWatch(execution, sentAt)) {
      spend(() -> watch = profiler.watch(subject));
    }
    profile.locks.sent(execution, profiler.sessionId(subject.wire()));
    sentAt = System.nanoTime();
  }

  public void after(boolean succeeded) {
    long now = System.nanoTime();
    profile.locks.returned(execution);
    if (!succeeded || !isQuery) {
      return;
    }
    slow = now - sentAt >= profile.settings.minDuration().toNanos();
    Profiler.Watch watching = watch;
    if (watching != null) {
      spend(() -> evidence = watching.finish());
      if (!slow) {
        profile.wasQuick(execution);
      }
    } else if (slow && profile.wasSlow(execution, now) && profile.isAffordable(now)) {
      spend(() -> evidence = profiler.explain(subject));
    }
    ServerTier tier = evidence == null ? null : Reading.tierOf(evidence);
    if (tier != null) {
      execution.servedBy(tier);
    }
  }

  /**
   * The history must have the execution by now. What a quick query's plan foresees is no matter.
   */
  public void publish() {
    if (slow && evidence != null) {
      profile.history.attach(execution, Reading.of(evidence));
    }
  }

  private void spend(Question question) {
    long start = System.nanoTime();
    try {
      question.ask();
    } catch (Throwable e) { // A deep plan can overflow the stack, and the call must still end.
      Faults.report("profile", e);
    } finally {
      profile.spendSince(start);
    }
  }
}
