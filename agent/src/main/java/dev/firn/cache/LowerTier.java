package dev.firn.cache;

import dev.firn.model.Tier;
import dev.firn.sql.Sql;
import dev.firn.vendor.Proof;
import dev.firn.vendor.Rows;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * A tier between the result cache and the database. It sees only eligible queries, on the
 * application's thread, and many at once. Whatever it throws sends the query to the database.
 */
public interface LowerTier {
  /**
   * Rows for the driver to replay.
   *
   * @param savedNanos what the database would have taken
   * @param ageNanos how long ago their query ran
   */
  record Answer(Rows rows, long savedNanos, long ageNanos) {
    public Answer(Rows rows, long savedNanos) {
      this(rows, savedNanos, 0);
    }
  }

  Tier tier();

  /** A database has come up for the first time, and has not been probed yet. */
  default void meet(Proof proof) {}

  /**
   * Every miss comes here, so a no must be quick. An answer must rest on data for which {@link
   * Miss#holds} was true in this call. If the query keeps coming, the result cache takes it over.
   */
  @Nullable Answer answer(Miss miss) throws SQLException;

  /**
   * A text that reads and costs the same, to analyse in the place of all its spellings. Null if the
   * tier knows none. It is asked of any statement that has no plan yet.
   */
  default @Nullable Sql plainForm(Sql sql) {
    return null;
  }

  /** Whether to store the database's result although the query has not come before. */
  default boolean wants(Miss miss) {
    return false;
  }

  /** The query is about to be sent, and its result is to be stored. A proof has just been made. */
  default void filling(Miss miss) throws SQLException {}

  /** The database has answered, and the application has yet to read the result: send no SQL. */
  default void ran(Miss miss, long costNanos) {}

  /** The result cache has stored what the database answered. */
  default void stored(Miss miss, Rows rows, Basis basis) throws SQLException {}

  /** A tier that is asked after this one has answered. */
  default void answeredBelow(Miss miss, Rows rows, Basis basis) throws SQLException {}

  /** The application cancels a statement, which this tier may be working on. */
  default void cancel(Object statement) {}

  /** A database seems to be gone, and nothing from it is alive: let go of what refers to it. */
  default void forget(Proof proof) {}

  default void flush() {}

  /** Tells other JVMs to flush, and returns whether that order is on its way. */
  default boolean flushOthers() {
    return false;
  }

  /** Whether such an order has come since the last call. */
  default boolean takeFlushOrder() {
    return false;
  }

  /** Called by one thread, about once a second. */
  default void keepHouse() {}

  default void close() {}
}
