package dev.firn.jdbc;

import static dev.firn.model.Execution.UNKNOWN_ROWS;

import dev.firn.model.Execution;
import dev.firn.vendor.CachingDriver;
import dev.firn.vendor.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Reads the number of rows from whatever an {@code execute} method returned. */
final class RowCounts {
  private RowCounts() {}

  /** Returns false if the number shows only in the application's further calls. */
  static boolean enter(
      Execution execution, Driver driver, Statement statement, @Nullable Object result)
      throws SQLException {
    if (result instanceof Number count) {
      execution.rowsChanged = Math.max(count.longValue(), UNKNOWN_ROWS);
    } else if (result instanceof int[] counts) {
      execution.rowsChanged = sum(Arrays.stream(counts).asLongStream());
    } else if (result instanceof long[] counts) {
      execution.rowsChanged = sum(Arrays.stream(counts));
    } else if (Boolean.FALSE.equals(result)) {
      execution.rowsChanged = Math.max(driver.updateCount(statement), UNKNOWN_ROWS);
      return execution.rowsChanged != UNKNOWN_ROWS;
    } else {
      ResultSet rows =
          result instanceof Boolean ? driver.currentResult(statement) : (ResultSet) result;
      execution.rowsReturned = rows == null ? UNKNOWN_ROWS : driver.rowCount(rows);
      return execution.rowsReturned != UNKNOWN_ROWS;
    }
    return true;
  }

  /** 0 unless the driver is one that is known to tell without asking the server. */
  static int columns(Driver driver, Statement statement, @Nullable ResultSet returned) {
    try {
      ResultSet rows = returned == null ? driver.currentResult(statement) : returned;
      return rows != null && driver instanceof CachingDriver
          ? rows.getMetaData().getColumnCount()
          : 0;
    } catch (SQLException | RuntimeException e) {
      return 0;
    }
  }

  /** How many statements a batch had. */
  static int lengthOf(@Nullable Object counts) {
    return counts instanceof int[] ints ? ints.length : counts instanceof long[] l ? l.length : 0;
  }

  private static long sum(LongStream counts) {
    return counts.reduce(0, (sum, count) -> sum < 0 || count < 0 ? UNKNOWN_ROWS : sum + count);
  }
}
