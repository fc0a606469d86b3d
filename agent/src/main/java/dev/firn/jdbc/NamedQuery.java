package dev.firn.jdbc;

import dev.firn.log.Faults;
import dev.firn.model.Execution;
import dev.firn.sql.Sql;
import dev.firn.vendor.QueryIds;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** One execution on a server that has {@link QueryIds}. */
final class NamedQuery {
  private final QueryIds ids;
  private final Statement statement;
  private final Connection connection;
  private final Sql sql;
  private final Execution execution;
  private final boolean prepared;
  private @Nullable String replacement;

  private NamedQuery(
      QueryIds ids,
      Statement statement,
      Connection connection,
      Sql sql,
      Execution execution,
      boolean prepared) {
    this.ids = ids;
    this.statement = statement;
    this.connection = connection;
    this.sql = sql;
    this.execution = execution;
    this.prepared = prepared;
  }

  /** Null on any other server. */
  static @Nullable NamedQuery at(
      Frame.Place place, Sql sql, Execution execution, boolean prepared) {
    QueryIds ids = place.driver().queryIds();
    Connection open = place.connection();
    return ids == null || open == null
        ? null
        : new NamedQuery(ids, (Statement) place.target(), open, sql, execution, prepared);
  }

  /** Returns the text that must take the place of the call's argument, if any. */
  @Nullable String sending() {
    try {
      // The texts of a batch are sent as they were added.
      boolean replaceable = execution.batchSize == 0;
      replacement = ids.sending(connection, sql, replaceable);
      if (replacement != null && prepared) {
        ids.setText(statement, replacement);
      }
    } catch (SQLException | RuntimeException e) {
      Faults.report(JdbcHooks.COMPONENT, e);
    }
    return prepared ? null : replacement;
  }

  void returned(boolean failed) {
    try {
      if (replacement != null && prepared) {
        ids.setText(statement, sql.text());
      }
      ids.returned(statement, connection, sql, execution, failed);
    } catch (SQLException | RuntimeException e) {
      Faults.report(JdbcHooks.COMPONENT, e);
    }
  }
}
