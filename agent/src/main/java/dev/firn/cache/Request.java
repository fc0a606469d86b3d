package dev.firn.cache;

import dev.firn.model.Execution;
import dev.firn.model.Reason;
import dev.firn.sql.Sql;
import dev.firn.vendor.Parameters;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/**
 * One execution of one statement, as the application asked for it.
 *
 * @param returnsResult false for {@code execute}, which only says that there is one
 * @param parameters null if they cannot be part of a key
 * @param refusal why the way it was called rules caching out, if it does
 */
public record Request(
    Statement statement,
    boolean returnsResult,
    Sql sql,
    @Nullable Parameters parameters,
    @Nullable Reason refusal,
    Execution execution) {

  /** Why it cannot be cached, whatever the database says. */
  public @Nullable Reason obviousRefusal() {
    return obviousRefusal(sql, refusal, parameters != null);
  }

  public static @Nullable Reason obviousRefusal(
      Sql sql, @Nullable Reason refusal, boolean knowsParameters) {
    if (sql.shape().refusal() != null) {
      return sql.shape().refusal();
    }
    if (refusal != null) {
      return refusal;
    }
    if (sql.hint() == Sql.Hint.NO_CACHE) {
      return Reason.HINT;
    }
    return knowsParameters ? null : Reason.PARAMETER;
  }
}
