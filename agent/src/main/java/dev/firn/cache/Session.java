package dev.firn.cache;

import dev.firn.model.Reason;
import dev.firn.model.Source;
import dev.firn.vendor.SessionState;
import dev.firn.vendor.Transaction;
import dev.firn.vendor.Wire;
import dev.firn.vendor.Witness;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** What the cache knows of one connection. Its lock is held for the length of a {@link Turn}. */
public final class Session {
  private static final long REST_AFTER_FAULT = Duration.ofSeconds(1).toNanos();
  private static final long LONGEST_SILENCE = Duration.ofMillis(100).toNanos();
  private static final long PATIENCE = Duration.ofSeconds(1).toNanos();
  private static final long PATIENCE_WITH_ESCORT = Duration.ofMinutes(1).toNanos();

  public final Witness witness;
  final ResultCache cache;

  private final Source source;
  private final ReentrantLock lock = new ReentrantLock();

  /** Set without the lock when something happened that Firn could not follow; so also at first. */
  private volatile boolean disturbed = true;

  /** Whether two threads have ever used the connection at once. */
  private volatile boolean shared;

  private volatile boolean escorting;

  private Transaction transaction = Transaction.NONE;
  private @Nullable Writes writes;
  private @Nullable SessionState state;
  private @Nullable Context context;
  private @Nullable Trail trail;
  private long stateReadAt = Moment.NEVER;
  private long plansForgottenAt = Moment.NEVER;
  private long nextSignOfLife = Moment.NEVER;
  private boolean stateChangedInTransaction;
  private boolean hasLocks = true;
  private long lastSynchronised = Moment.NEVER;
  private long restsUntil = Moment.NEVER;

  /** Whether a hit left unbegun a transaction that the application believes has begun. */
  boolean owesBegin;

  /** What the witness says against the statement of this turn. */
  @Nullable Reason objection;

  Session(ResultCache cache, Source source, Witness witness) {
    this.witness = witness;
    this.cache = cache;
    this.source = source;
  }

  public boolean belongsTo(ResultCache other) {
    return cache == other;
  }

  /** Something ran on this connection outside any turn. */
  public void disturb() {
    disturbed = true;
  }

  boolean lock() {
    return lock.tryLock() || awaitLock();
  }

  /**
   * Gives up in the end, since the holder may be waiting for a lock of the driver's that this
   * thread holds. Like a driver, it is deaf to interrupts.
   */
  private boolean awaitLock() {
    shared = true;
    long start = System.nanoTime();
    boolean interrupted = false;
    boolean locked = false;
    do {
      try {
        locked = lock.tryLock(PATIENCE, TimeUnit.NANOSECONDS);
      } catch (InterruptedException e) {
        interrupted = true;
      }
    } while (!locked && System.nanoTime() - start < (escorting ? PATIENCE_WITH_ESCORT : PATIENCE));
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    return locked;
  }

  /**
   * Whether this turn may have a transaction of Firn's own. Another thread's statement that fell
   * into it would share its fate.
   */
  boolean reserveForEscort() {
    escorting = true; // First, so that a thread that comes after the check below will see it.
    if (shared) {
      escorting = false;
    }
    return escorting;
  }

  void unlock() {
    if (escorting) {
      escorting = false;
    }
    lock.unlock();
  }

  /** Takes in what happened since the last turn. */
  void catchUp(Wire wire) throws SQLException {
    transaction = wire.transaction();
    objection = null;
    if (disturbed) {
      disturbed = false;
      lostTrack();
    }
    if (!transaction.isUnderWay() && (writes != null || stateChangedInTransaction)) {
      transactionEnded(true, false);
    }
  }

  boolean wasDisturbed() {
    return disturbed;
  }

  void ranAnything() {
    witness.ranAnything();
    stateMayHaveChanged();
  }

  void lostTrack() {
    ranAnything();
    if (transaction.isUnderWay()) {
      writes().addOpaque(null, false);
    }
  }

  void faulted() {
    restsUntil = System.nanoTime() + REST_AFTER_FAULT;
  }

  Transaction transaction() {
    return transaction;
  }

  /** Why Firn must send no SQL of its own now, if so. */
  @Nullable Reason whyHandsOff(long now) {
    if (!transaction.isUsable()) {
      return Reason.CONNECTION_STATE;
    }
    if (writes != null && writes.isOpaque()) {
      return Reason.TRANSACTION_WROTE;
    }
    if (objection != null) {
      return objection;
    }
    if (now < restsUntil) {
      return Reason.FAULT;
    }
    return isStateCurrent() || cache.budget.allowsWork() ? null : Reason.CONNECTION_STATE;
  }

  /** Why no result may be served or stored now, if so. The state must have been read. */
  @Nullable Reason whyNotServed() {
    if (writes != null) {
      return Reason.TRANSACTION_WROTE;
    }
    boolean seesCommits = transaction == Transaction.NONE || state().readsCommitted();
    return seesCommits || state().obstacle() != null ? state().obstacle() : Reason.ISOLATION_LEVEL;
  }

  boolean seesCurrentCatalog() {
    return state().obstacle() == null
        && (transaction != Transaction.OPEN || state().readsCommitted())
        && (writes == null || !writes.isOpaque());
  }

  boolean mayProbe() {
    return writes == null && seesCurrentCatalog();
  }

  /** Reads the state first, unless it is known. */
  Context context(Wire wire) throws SQLException {
    if (context == null || !isStateCurrent()) {
      long now = System.nanoTime();
      state = wire.driver().vendor().readState(wire, state);
      context = cache.databases.contextOf(wire.driver().vendor(), source, state);
      if (state.obstacle() == null
          && !context.database.ledger.schemaChanged.isBefore(plansForgottenAt)) {
        wire.driver().vendor().forgetPlans(wire);
        plansForgottenAt = now;
      }
      stateReadAt = now;
      hasLocks = state.hasLocks();
      cache.budget.spendSince(now);
      // A transaction may have settings of its own, which end with it.
      stateChangedInTransaction |= transaction == Transaction.OPEN;
    }
    return context;
  }

  /** A server may end a transaction that looks idle, as one with nothing but hits would. */
  boolean takeSignOfLife(long now) {
    if (transaction != Transaction.OPEN || now < nextSignOfLife) {
      return false;
    }
    nextSignOfLife = now + LONGEST_SILENCE;
    return true;
  }

  boolean isStateCurrent() {
    return context != null && context.database.ledger.schemaChanged.isBefore(stateReadAt);
  }

  SessionState state() {
    return Objects.requireNonNull(state);
  }

  Database database() {
    return Objects.requireNonNull(context).database;
  }

  /** A failover can put another database behind a connection, so this is only a good guess. */
  @Nullable Database lastDatabase() {
    return context == null ? null : context.database;
  }

  void stateMayHaveChanged() {
    stateReadAt = Moment.NEVER;
    stateChangedInTransaction = true;
    synchronised();
  }

  /** The connection may have taken a lock, and must now see all that its last holder did. */
  void synchronised() {
    lastSynchronised = System.nanoTime();
  }

  long lastSynchronised() {
    return hasLocks ? lastSynchronised : Moment.NEVER;
  }

  /** Only on a database that can scan them, where each statement joins the trail before it runs. */
  boolean keepsResults() {
    return trail != null;
  }

  Trail trail() {
    if (trail == null) {
      trail = new Trail();
    }
    return trail;
  }

  @Nullable Writes pendingWrites() {
    return writes;
  }

  Writes writes() {
    if (writes == null) {
      writes = new Writes();
    }
    return writes;
  }

  void transactionEnded(boolean mayHaveCommitted, boolean surelyCommitted) {
    if (writes != null && mayHaveCommitted) {
      writes.publish(cache.databases, surelyCommitted);
      if (surelyCommitted && !disturbed) {
        writes.committed();
      }
    }
    writes = null;
    if (stateChangedInTransaction) {
      stateChangedInTransaction = false;
      stateReadAt = Moment.NEVER;
    }
  }
}
