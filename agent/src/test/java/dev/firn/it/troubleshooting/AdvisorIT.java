package dev.firn.it.troubleshooting;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.history.report.Advice;
import dev.firn.history.report.ShapeSummary.Invalidated;
import dev.firn.history.report.Verdict;
import dev.firn.it.harness.Command;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.Sql;
import dev.firn.model.Cause;
import dev.firn.model.Reason;
import java.sql.Connection;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Follows one workload from {@code observe} to a dry run. */
class AdvisorIT extends HistoryCase {
  private static final String QUIET = "select n, s from quiet where n <= 100";
  private static final String OWN = "select n from own";
  private static final String OUTSIDE = "select n from outside";
  private static final String CLOCK = "select at from clock";
  private static final int ROUNDS = 20;

  @Test
  void aDryRunSeesWhatObservingCannot() throws Exception {
    Database db = start(Launch.underFirn("firn.cache.min-cost=0"));
    db.outside(
        "create table quiet as select n, 'name ' || n s from generate_series(1, 100) n",
        "create table own as select 1 n",
        "create table outside as select 1 n",
        "create view clock as select now() at from quiet limit 1");

    jvm.run(() -> work(db));
    Advice.Item projected = shape(QUIET.substring(0, 22)).advice();
    assertThat(projected.hitRatio()).isEqualTo((ROUNDS - 1.0) / ROUNDS);
    assertThat(projected.saved()).isPositive().isLessThan(projected.time());
    assertThat(obstacles(OUTSIDE, CLOCK, OWN)).containsExactly(null, null, Reason.INVALIDATED);
    assertThat(shape(OWN).summary().invalidations())
        .containsExactly(new Invalidated(Cause.OWN_WRITE, "own", ROUNDS - 1));
    assertThat(reports.explain(CLOCK))
        .matches(v -> v.cacheable() && v.basis() == Verdict.Basis.TEXT);
    assertThat(reports.explain(OWN + " for update").reason()).isEqualTo(Reason.LOCKING_READ);
    assertThat(reports.explain("'").cacheable()).isFalse();

    Command.run("set", jvm.pid(), "mode=cache", "cache.verify=1").succeeds();
    jvm.run(() -> work(db));
    assertThat(reports.advice().basis()).isEqualTo(Advice.Basis.DRY_RUN);
    Advice.Item measured = shape(QUIET.substring(0, 22)).advice();
    assertThat(measured.executions()).isEqualTo(ROUNDS);
    assertThat(measured.hitRatio()).isEqualTo(projected.hitRatio());
    assertThat(projected.bytes()).isBetween(measured.bytes() / 2, measured.bytes() * 2);
    assertThat(obstacles(OUTSIDE, CLOCK, OWN))
        .containsExactly(Reason.INVALIDATED, Reason.VOLATILE, Reason.INVALIDATED);
    assertThat(shape(OUTSIDE).summary().invalidations().get(0).cause())
        .isEqualTo(Cause.UNEXPLAINED);

    long executions = reports.overview().executions();
    assertThat(reports.explain(CLOCK))
        .matches(v -> v.reason() == Reason.VOLATILE && v.basis() == Verdict.Basis.CATALOG);
    assertThat(reports.explain(QUIET.replace("100", "7")))
        .matches(v -> v.cacheable() && v.basis() == Verdict.Basis.CATALOG)
        .matches(v -> v.tables().toString().contains("quiet"));
    assertThat(reports.overview().executions()).isEqualTo(executions);
  }

  private static List<Reason> obstacles(String... queries) {
    return Stream.of(queries).map(sql -> shape(sql).advice().obstacle()).toList();
  }

  private static void work(Database db) throws Exception {
    try (Connection connection = db.open()) {
      for (int i = 0; i < ROUNDS; i++) {
        Sql.rows(connection, OUTSIDE);
        db.outside("update outside set n = n + 1");
      }
      for (int i = 0; i < ROUNDS; i++) {
        Sql.rows(connection, QUIET);
        Sql.rows(connection, CLOCK);
        Sql.rows(connection, OWN);
        Sql.update(connection, "update own set n = n + 1");
      }
    }
  }
}
