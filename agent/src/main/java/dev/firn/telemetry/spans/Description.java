package dev.firn.telemetry.spans;

import dev.firn.model.Execution;
import dev.firn.model.Labelled;
import dev.firn.model.Outcome;
import dev.firn.model.Reason;
import dev.firn.model.ServerTier;
import dev.firn.model.Source;
import dev.firn.model.Tier;
import dev.firn.model.WarehouseVisit;
import java.util.Locale;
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
    if (operation == null) {
      return nameOf(execution.source);
    }
    String target = execution.mixedBatch ? null : execution.query.target();
    return target == null ? operation : operation + " " + target;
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
    if (!execution.mixedBatch) {
      sink.text(Attribute.TABLE, execution.query.table());
      sink.text(Attribute.PROCEDURE, execution.query.procedure());
    }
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
    if (execution.warehouse != null) {
      warehouse(execution.warehouse, sink);
    }
    if (execution.serverQuery != null) {
      sink.text(Attribute.SNOWFLAKE_QUERY_ID, execution.serverQuery.id());
      sink.text(Attribute.SNOWFLAKE_WAREHOUSE, execution.serverQuery.warehouse());
    }
    if (execution.rowsReturned >= 0) {
      sink.number(Attribute.ROWS_RETURNED, execution.rowsReturned);
    }
    if (execution.rowsChanged >= 0) {
      sink.number(Attribute.ROWS_CHANGED, execution.rowsChanged);
    }
  }

  private static void warehouse(WarehouseVisit visit, Sink sink) {
    if (visit.reason() != null) {
      sink.text(Attribute.WAREHOUSE_REASON, visit.reason().label());
    } else {
      sink.number(Attribute.WAREHOUSE_PERCENT_SCANNED, visit.percentScanned());
      sink.number(Attribute.WAREHOUSE_BLOCKS, visit.blocks());
      sink.number(Attribute.WAREHOUSE_BLOCKS_PRUNED, visit.blocksPruned());
    }
  }

  static void failure(Source source, Execution.Failure failure, Sink sink) {
    sink.text(Attribute.STATUS_CODE, statusCode(source, failure));
    sink.text(Attribute.ERROR_TYPE, failure.type());
  }

  /** The conventions ask for the SQLState, except where errors are known by their number. */
  private static @Nullable String statusCode(Source source, Execution.Failure failure) {
    int number = failure.vendorCode();
    if (number == 0) {
      return failure.sqlState();
    }
    return switch (source.system()) {
      case "mysql", "mariadb", "microsoft.sql_server" -> Integer.toString(number);
      case "oracle.db" -> String.format(Locale.ROOT, "ORA-%05d", number);
      default -> Objects.requireNonNullElse(failure.sqlState(), Integer.toString(number));
    };
  }

  private static String nameOf(Source source) {
    if (source.database() != null) {
      return source.database();
    }
    if (source.host() == null) {
      return source.system();
    }
    return source.port() > 0 ? source.host() + ":" + source.port() : source.host();
  }

  private static @Nullable String operation(Execution execution) {
    String operation = execution.query.operation();
    if (execution.batchSize > 1) {
      return operation == null || execution.mixedBatch ? "BATCH" : "BATCH " + operation;
    }
    return operation;
  }

  private static String[] labels(Labelled[] constants) {
    return Stream.of(constants).map(Labelled::label).toArray(String[]::new);
  }
}
