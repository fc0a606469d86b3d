package dev.firn.it.compat;

import static dev.firn.it.harness.Vendor.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Command;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Firn attaches while a pooled connection is in the middle of its work. */
@EnabledOnOs(OS.LINUX)
class LateArrivalIT {
  private static Connection pooled;
  private static PreparedStatement first;
  private static PreparedStatement second;
  private static PreparedStatement bump;

  /** The role has a table of its own by the same name. */
  @On(POSTGRES)
  void findsARoleAnUncommittedWriteAndBoundStatements(Database db) throws Exception {
    String role = db.newUser().user();
    Counter.create(db);
    db.asAdmin()
        .outside(
            "grant " + role + " to " + db.user(),
            "create schema authorization " + role + " create table counter (id int, n int)",
            "insert into " + role + ".counter values (1, 10), (2, 20)");
    try (Jvm jvm = Launch.withoutAgent().libraries("").start()) {
      jvm.run(
          () -> {
            pooled = Pool.hikari(db).source().getConnection();
            Sql.run(pooled, "set role " + role);
            pooled.setAutoCommit(false);
            first = Sql.bind(pooled.prepareStatement(Counter.READ), 1);
            second = Sql.bind(pooled.prepareStatement(Counter.READ), 2);
            bump = Sql.bind(pooled.prepareStatement(Counter.BUMP), 1);
            bump.executeUpdate();
          });
      Command.run("attach", jvm.pid(), Counter.CACHE, Counter.ALL_QUERIES, "cache.staleness=1h")
          .succeeds();
      jvm.run(() -> carryOn(db, role));
    }
  }

  private static void carryOn(Database db, String role) throws Exception {
    Connection owner = db.connect();
    Connection peer = db.connect();
    Sql.run(peer, "set role " + role);
    Counter.hitsWith(() -> Counter.read(owner), 1);
    Counter.hitsWith(() -> Counter.read(peer), 10);
    assertThat(Metrics.during(() -> oldStatementsRead(11)).hits()).isZero();
    Counter.hitsWith(() -> Counter.read(peer), 10);

    pooled.commit();
    Counter.hitsWith(() -> Counter.read(peer), 11);
    oldStatementsRead(11);

    assertThat(Metrics.during(bump::executeUpdate).executions()).isOne();
    pooled.commit();
    Counter.hitsWith(() -> Counter.read(peer), 12);
    Counter.hitsWith(() -> Counter.read(pooled), 12);
    Counter.hitsWith(() -> Counter.read(owner), 1);
    oldStatementsRead(12);
    assertThat(Metrics.scrape().faults()).isEmpty();
  }

  /** The two differ only in a parameter that Firn never saw bound. */
  private static void oldStatementsRead(int expected) throws SQLException {
    for (int i = 0; i < 3; i++) {
      assertThat(Sql.rows(first.executeQuery())).containsExactly(String.valueOf(expected));
      assertThat(Sql.rows(second.executeQuery())).containsExactly("20");
    }
  }
}
