package dev.firn.profile;

import dev.firn.history.report.ServerProfile;
import dev.firn.history.report.ServerProfile.ExplodingJoin;
import dev.firn.history.report.ServerProfile.Figure;
import dev.firn.history.report.ServerProfile.Spill;
import dev.firn.history.report.ServerProfile.Step;
import dev.firn.model.ServerTier;
import dev.firn.vendor.Evidence;
import dev.firn.vendor.Evidence.Operator;
import dev.firn.vendor.Evidence.Overflow;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a server's evidence means, whichever server it is. */
final class Reading {
  /** A page from storage costs as much as a hundred from the cache. */
  private static final double LOCAL_SHARE = 0.99;

  private static final double EXPLOSION_FACTOR = 10;
  private static final double EXPLOSION_ROWS = 100_000;
  private static final int MAX_STEPS = 200;

  private int stepsLeft = MAX_STEPS;

  private final boolean measured;

  private Reading(boolean measured) {
    this.measured = measured;
  }

  static ServerProfile of(Evidence evidence) {
    ServerTier tier = tierOf(evidence);
    Operator plan = evidence.plan();
    Reading reading = new Reading(evidence.usage() != null);
    return new ServerProfile(
        tier == null ? null : tier.label(),
        cachedShare(evidence),
        plan == null ? null : reading.step(plan, plan.all().mapToDouble(Reading::cost).sum()),
        evidence.overflows().stream().map(Reading::spill).limit(MAX_STEPS).toList(),
        plan == null ? List.of() : reading.explodingJoins(plan),
        evidence.usage());
  }

  static @Nullable ServerTier tierOf(Evidence evidence) {
    Figure share = cachedShare(evidence);
    if (share == null) {
      return evidence.tier();
    }
    return share.value() >= LOCAL_SHARE ? ServerTier.LOCAL : ServerTier.REMOTE;
  }

  private static @Nullable Figure cachedShare(Evidence evidence) {
    Evidence.Reads reads = evidence.reads();
    if (reads == null || reads.asked() <= 0 || reads.missed() < 0) {
      return null;
    }
    return new Figure(Math.max(1 - (double) reads.missed() / reads.asked(), 0), reads.estimated());
  }

  private Step step(Operator operator, double totalCost) {
    stepsLeft--;
    return new Step(
        operator.name(),
        subjectOf(operator),
        figure(operator.rows()),
        totalCost > 0 ? figure(cost(operator) / totalCost) : null,
        operator.inputs().stream()
            .takeWhile(unused -> stepsLeft > 0)
            .map(input -> step(input, totalCost))
            .toList());
  }

  private static @Nullable String subjectOf(Operator operator) {
    if (operator.table() == null || operator.index() == null) {
      return operator.table() == null ? operator.index() : operator.table();
    }
    return operator.table() + " using " + operator.index();
  }

  /**
   * Its own. Under a limit, an operator costs less than its inputs would if they ran to the end.
   */
  private static double cost(Operator operator) {
    double ofInputs = operator.inputs().stream().mapToDouble(Operator::cost).sum();
    return Math.max(operator.cost() - ofInputs, 0);
  }

  private static Spill spill(Overflow overflow) {
    Figure bytes = overflow.bytes() > 0 ? new Figure(overflow.bytes(), overflow.estimated()) : null;
    return new Spill(overflow.operation(), bytes, overflow.estimated(), overflow.setting());
  }

  private List<ExplodingJoin> explodingJoins(Operator plan) {
    return plan.all()
        .filter(join -> join.rowsJoined() > 0 && join.rows() >= EXPLOSION_ROWS)
        .filter(join -> join.rows() >= EXPLOSION_FACTOR * join.rowsJoined())
        .map(
            join ->
                new ExplodingJoin(
                    join.name(), tablesOf(join), figure(join.rowsJoined()), figure(join.rows())))
        .limit(MAX_STEPS)
        .toList();
  }

  private static List<String> tablesOf(Operator join) {
    return join.all().map(Operator::table).filter(Objects::nonNull).distinct().limit(5).toList();
  }

  private Figure figure(double value) {
    return new Figure(value, !measured);
  }
}
