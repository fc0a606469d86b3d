package dev.firn.telemetry.spans;

import dev.firn.model.Execution;
import dev.firn.model.Labelled;
import dev.firn.model.Outcome;
import dev.firn.model.Reason;
import dev.firn.model.ServerTier;
import dev.firn.model.Source;
import dev.firn.model.Tier;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a span says of an execution, whichever SDK makes it. */
@SuppressWarnings("EnumOrdinal") // Only to index its own tables.
final class Description {
  static final String SCOPE = "dev.firn";

  private static final String[] TIERS = labels(Tier.values());
  private static final String[] OUTCOMES = labels(Outcome.values());
  private static final String[] REASONS = labels(Reason.values());

  /** Receives attributes, and skips those without a value. */
  interface Sink {
    void text(Attribute attribute, @Nullable String value);

    void number(Attribute attribute, long value);
  }

  private Description() {}

  /** Such as {@code SELECT orders}; where the statement is not understood, the database. */
  static String name(Execution execution) {
    String operation = operation(execution);
    String table = execution.query.table();
    if (operation == null) {
      return Objects.requireNonNullElse(execution.source.database(), execution.source.system());
    }
    return table == null ? operation : operation + " " + table;
  }

  /** What is known before the statement runs. */
  static void request(Execution execution, String name, Sink sink) {
    Source source = execution.source;
    String operation = operation(execution);
    sink.text(Attribute.SYSTEM, source.system());
    sink.text(Attribute.NAMESPACE, source.database());
    sink.text(Attribute.SERVER_ADDRESS, source.host());
    if (source.port() > 0) {
      sink.number(Attribute.SERVER_PORT, source.port());
    }
    sink.text(Attribute.TEXT, execution.query.text());
    sink.text(Attribute.SUMMARY, operation == null ? null : name);
    sink.text(Attribute.OPERATION, operation);
    sink.text(Attribute.TABLE, execution.query.table());
    if (execution.batchSize > 1) {
      sink.number(Attribute.BATCH_SIZE, execution.batchSize);
    }
  }

  /** What Firn knows and no other instrumentation does. The span's id serves as the execution's. */
  static void answer(Execution execution, String spanId, Sink sink) {
    Reason reason = execution.reason;
    sink.text(Attribute.EXECUTION_ID, spanId);
    sink.text(Attribute.FINGERPRINT, execution.query.id());
    sink.text(Attribute.TIER, TIERS[execution.tier.ordinal()]);
    sink.text(Attribute.OUTCOME, OUTCOMES[reason.outcome().ordinal()]);
    sink.text(Attribute.REASON, reason == Reason.NONE ? null : REASONS[reason.ordinal()]);
    ServerTier serverTier = execution.serverTier();
    sink.text(Attribute.SERVER_TIER, serverTier == null ? null : serverTier.label());
    if (execution.rowsReturned >= 0) {
      sink.number(Attribute.ROWS_RETURNED, execution.rowsReturned);
    }
    if (execution.rowsChanged >= 0) {
      sink.number(Attribute.ROWS_CHANGED, execution.rowsChanged);
    }
  }

  static void failure(Source source, Execution.Failure failure, Sink sink) {
    // The conventions ask for the SQLState, except where errors are known by their number.
    boolean numbered =
        switch (source.system()) {
          case "mysql", "mariadb", "microsoft.sql_server" -> failure.vendorCode() != 0;
          default -> false;
        };
    String code = numbered ? Integer.toString(failure.vendorCode()) : failure.sqlState();
    sink.text(Attribute.STATUS_CODE, code);
    sink.text(Attribute.ERROR_TYPE, failure.type());
  }

  private static @Nullable String operation(Execution execution) {
    String operation = execution.query.operation();
    if (execution.batchSize > 1) {
      return operation == null ? "BATCH" : "BATCH " + operation;
    }
    return operation;
  }

  private static String[] labels(Labelled[] constants) {
    return Stream.of(constants).map(Labelled::label).toArray(String[]::new);
  }
}
