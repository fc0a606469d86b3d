package dev.firn.history;

import dev.firn.history.report.Acceleration;
import dev.firn.history.report.Acceleration.Item;
import dev.firn.history.report.Wording;
import dev.firn.model.Counted;
import dev.firn.model.Labelled;
import dev.firn.model.Outcome;
import dev.firn.model.Reason;
import dev.firn.model.WarehouseStats;
import dev.firn.model.WarehouseStats.Verdict;
import dev.firn.sql.Tokens;
import dev.firn.tier.warehouse.Hindrance;
import dev.firn.tier.warehouse.Warehouse;
import dev.firn.tier.warehouse.sql.Obstacle;
import dev.firn.tier.warehouse.sql.Query;
import dev.firn.vendor.Vendor;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says which slow queries the warehouse tier would speed up, and why not the others. */
final class Accelerator {
  private static final int ASSUMED_SPEED_UP = 4;

  /** These pass by themselves. */
  private static final Set<Labelled> PASSING =
      Set.of(Hindrance.NOT_COPIED, Hindrance.COPYING, Hindrance.TABLE_CHANGED, Hindrance.UNPROVEN);

  private final List<Vendor> vendors;
  private final @Nullable WarehouseStats warehouse;

  /**
   * @param warehouse null if the tier is off
   */
  Accelerator(List<Vendor> vendors, @Nullable WarehouseStats warehouse) {
    this.vendors = vendors;
    this.warehouse = warehouse;
  }

  Acceleration of(Shapes shapes) {
    List<Item> all =
        vendors.stream()
            .filter(vendor -> vendor.system().equals("postgresql"))
            .flatMap(vendor -> shapes.all().stream().flatMap(shape -> itemOf(shape, vendor)))
            .sorted(Comparator.comparing(Accelerator::total).reversed())
            .toList();
    return new Acceleration(
        warehouse == null
            ? "The tier is off, so only the queries' text is judged: column types, collations and"
                + " writes may still rule one out. Set firn.mode=cache and firn.warehouse.dir."
            : "The tier is on. Times marked with ~ are estimates.",
        all.stream().filter(item -> item.obstacle() == null).toList(),
        all.stream().filter(item -> item.obstacle() != null).toList(),
        warehouse == null ? List.of() : warehouse.copies());
  }

  private static Duration total(Item item) {
    return item.inDatabase().multipliedBy(item.executions());
  }

  /** Empty unless it is a slow query on this vendor's database. */
  private Stream<Item> itemOf(ShapeLog shape, Vendor vendor) {
    Counted counted = shape.countedForAdvice();
    Verdict verdict = warehouse == null ? null : warehouse.verdictOn(shape.query.id());
    Verdict answer = verdict != null && verdict.reason() == null ? verdict : null;
    boolean measured = answer != null;
    long misses = counted.executions() - counted.executions(Outcome.HIT);
    long each = answer != null ? answer.databaseNanos() : counted.nanos() / Math.max(misses, 1);
    Labelled reason = verdict == null ? reasonAgainst(shape, counted, vendor) : verdict.reason();
    if (!vendor.system().equals(shape.source.system())
        || counted.executions() == 0
        || (each < Warehouse.SLOW.toNanos() && !measured)
        || reason == Reason.WRITE
        || reason == Reason.NOT_A_QUERY
        || reason == Reason.UNKNOWN_STATEMENT) {
      return Stream.empty();
    }
    String why = measured ? "The warehouse answers it." : "Its SQL can run in the warehouse.";
    return Stream.of(
        new Item(
            shape.query,
            counted.executions(),
            Duration.ofNanos(each),
            Duration.ofNanos(answer != null ? answer.warehouseNanos() : each / ASSUMED_SPEED_UP),
            measured,
            reason == null || PASSING.contains(reason) ? null : reason.label(),
            reason == null ? why : inWords(reason)));
  }

  /** For a shape that has not reached the tier. What the cache must leave alone never does. */
  private static @Nullable Labelled reasonAgainst(ShapeLog shape, Counted counted, Vendor vendor) {
    Reason commonest =
        counted.reasons().entrySet().stream()
            .max(Map.Entry.comparingByValue())
            .map(Map.Entry::getKey)
            .orElse(Reason.NONE);
    return commonest.outcome() == Outcome.BYPASS
        ? commonest
        : Query.obstacleIn(new Tokens(shape.query.text(), vendor.dialect()));
  }

  private static String inWords(Labelled reason) {
    if (reason instanceof Obstacle obstacle) {
      return inWords(obstacle);
    }
    return reason instanceof Hindrance hindrance ? inWords(hindrance) : Wording.of((Reason) reason);
  }

  private static String inWords(Hindrance hindrance) {
    return switch (hindrance) {
      case NOT_COPIED -> "Its tables will be copied once their scans have cost as much.";
      case COPYING -> "Its tables are being copied.";
      case TABLE_CHANGED -> "A table has changed, and is copied once it stays unchanged.";
      case UNPROVEN -> Wording.of(Reason.UNPROVEN);
      case COPY_FAILED -> "The last copy of a table failed: see the log.";
      case NO_ROOM -> "A table does not fit firn.warehouse.max-size or the disk.";
      case UNFIT_VALUE -> "A column holds a NaN, a minus zero or a year outside 1 to 9999.";
      case TOO_CHEAP -> "The planner expects it to be quick.";
      case NOT_FASTER -> "The database is faster.";
      case STATEMENT_OPTIONS ->
          "Its row limit, its fetch size or the driver's settings rule it out.";
      case OVERLOADED -> "The database has its own form of an operator, function, cast or type.";
      case NOT_DESCRIBED -> "The server refused to check it, for a grant, an error or a lock.";
      case ENGINE_ERROR -> "The engine failed on it, perhaps for lack of firn.warehouse.memory.";
      case TIMED_OUT -> "It ran too long in the warehouse.";
    };
  }

  private static String inWords(Obstacle obstacle) {
    return switch (obstacle) {
      case SYNTAX -> "It has SQL that the warehouse does not take.";
      case TOO_COMPLEX -> "It is too long or too deeply nested.";
      case RELATION -> "It reads a view, or something else that is not a table.";
      case COLUMN_TYPE -> "It reads a column of a type that is not copied.";
      case FUNCTION -> "It calls a function that the warehouse does not take.";
      case FLOATING_POINT -> "Its floating-point result could differ in the last digits.";
      case COLLATION -> "It orders text by a collation that the engine lacks.";
      case TIME_ZONE -> "It depends on a time zone other than UTC.";
      case MAY_FAIL -> "It could overflow or divide by zero on some row.";
      case TOO_LARGE -> Wording.of(Reason.TOO_LARGE);
      default -> "The engine's answer might differ from the database's.";
    };
  }
}
