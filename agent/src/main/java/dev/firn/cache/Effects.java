package dev.firn.cache;

import dev.firn.model.Reason;
import dev.firn.sql.Kind;
import dev.firn.sql.Shape;
import dev.firn.sql.Sql;
import dev.firn.vendor.Proof.Escort;
import dev.firn.vendor.Wire;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Enters in the session what the statements of one call have done, or may have. */
final class Effects {
  private static final long SCHEMA_KNOWN_FOR = Duration.ofSeconds(1).toNanos();

  private final Session session;
  final List<Sql> statements;

  /** Null until all are known: whatever was not foreseen may have done anything. */
  private @Nullable List<Plan> plans;

  Effects(Session session, List<Sql> statements) {
    this.session = session;
    this.statements = statements;
  }

  /** A batch is followed only as far as it holds plain DML. */
  void foresee(Wire wire, long now, boolean isBatch) throws SQLException {
    List<Plan> found = new ArrayList<>(statements.size());
    for (Sql sql : statements) {
      if (needsPlan(sql.shape())) {
        boolean mayAsk = session.whyHandsOff(now) == null;
        if (mayAsk && sql.kind() == Kind.WRITE) {
          keepUpWithFleet(wire, now);
        }
        Plan plan = mayAsk ? session.cache.planner.current(session, wire, sql) : null;
        if (plan == null) {
          return;
        }
        found.add(plan);
      } else if (isBatch && sql.kind() != Kind.SELECT) {
        return;
      }
    }
    plans = found;
  }

  /** Other JVMs believe only an analysis of the current schema, and this one may never read. */
  private void keepUpWithFleet(Wire wire, long now) throws SQLException {
    if (session.context(wire).database.owesClaims() && session.mayProbe()) {
      session.cache.freshness.proveSince(now - SCHEMA_KNOWN_FOR, session, wire, 0);
    }
  }

  private static boolean needsPlan(Shape shape) {
    // Any name beside the verb may be a function, or a type whose check calls one.
    boolean constant = shape.refusal() == Reason.NO_TABLE && shape.mentions().names().size() == 1;
    return shape.kind() == Kind.WRITE || (shape.kind() == Kind.SELECT && !constant);
  }

  /** Lets the proof attribute a write that commits by itself. */
  @Nullable Escort escort(Wire wire, Statement statement) throws SQLException {
    if (plans == null
        || plans.get(0).effects().opaque()
        || !session.cache.takeClaim(session.database())
        || !session.reserveForEscort()) {
      return null;
    }
    Writes writes = session.writes();
    session.cache.spendOnClaim(session.database(), 2 * session.database().probeNanos());
    return session.database().proof.escortWrite(wire, session.state(), statement, writes);
  }

  void happened(boolean failed, long rowsChanged, boolean ranUnseen) {
    boolean unknown = ranUnseen;
    for (Sql sql : statements) {
      unknown |= sql.kind() == Kind.UNKNOWN;
    }
    if (unknown || plans == null) {
      session.writes().addOpaque(session.lastDatabase(), unknown);
      session.ranAnything();
      return;
    }
    boolean changedRows = failed || rowsChanged != 0 || !isCounted(statements);
    for (Plan plan : plans) {
      if (!plan.effects().areNone()) {
        session.writes().add(plan, changedRows);
      }
      if (plan.effects().opaque()) {
        session.ranAnything();
      } else if (plan.effects().beyondTables()) {
        session.synchronised();
      }
    }
  }

  /** A statement's count leaves out the rows that its {@code WITH} clause changes. */
  private static boolean isCounted(List<Sql> statements) {
    return statements.stream()
        .allMatch(
            sql -> sql.kind() == Kind.WRITE && !sql.shape().mentions().names().contains("with"));
  }
}
