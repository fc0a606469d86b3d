package dev.firn.history.report;

import dev.firn.model.ServerUsage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the server told of one execution. No text in it may hold a literal or a bind value.
 *
 * @param tier the value of {@code firn.server.tier}
 * @param cachedShare how much of what it read came from the server's cache, from 0 to 1
 * @param usage null except on Snowflake
 */
public record ServerProfile(
    @Nullable String tier,
    @Nullable Figure cachedShare,
    @Nullable Step plan,
    List<Spill> spills,
    List<ExplodingJoin> explodingJoins,
    @Nullable ServerUsage usage) {

  /** A number that the server measured, or else its or Firn's estimate. */
  public record Figure(double value, boolean estimated) {}

  /**
   * A node of the plan.
   *
   * @param operation such as {@code Hash Join}
   * @param subject the table or index that it works on
   * @param costShare its own part of the whole plan's cost, from 0 to 1
   */
  public record Step(
      String operation,
      @Nullable String subject,
      @Nullable Figure rows,
      @Nullable Figure costShare,
      List<Step> inputs) {}

  /**
   * Work that did not fit in the server's memory.
   *
   * @param operation such as {@code Sort}
   * @param setting the server's setting that limits that memory
   */
  public record Spill(
      String operation, @Nullable Figure bytes, boolean estimated, @Nullable String setting) {}

  /** A join that puts out far more rows than it takes in. */
  public record ExplodingJoin(
      String operation, List<String> tables, Figure rowsIn, Figure rowsOut) {}
}
