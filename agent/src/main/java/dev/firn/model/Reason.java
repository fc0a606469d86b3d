package dev.firn.model;

import static dev.firn.model.Outcome.BYPASS;
import static dev.firn.model.Outcome.HIT;
import static dev.firn.model.Outcome.MISS;
import static dev.firn.model.Outcome.WOULD_HIT;

/** Why an execution was not a hit. The list is closed, and {@code docs/cache.md} explains it. */
public enum Reason implements Labelled {
  NONE(HIT),
  OBSERVE_MODE(WOULD_HIT),

  NOT_CACHED(MISS),
  INVALIDATED(MISS),
  UNPROVEN(MISS),
  VERIFY(MISS),

  // The statement
  WRITE(BYPASS),
  NOT_A_QUERY(BYPASS),
  UNKNOWN_STATEMENT(BYPASS),
  SQL_TOO_LONG(BYPASS),
  NO_TABLE(BYPASS),
  LOCKING_READ(BYPASS),
  VOLATILE(BYPASS),
  USER_FUNCTION(BYPASS),
  TEMPORARY_TABLE(BYPASS),
  ROW_SECURITY(BYPASS),
  UNTRACKED_TABLE(BYPASS),
  RESULT_SCAN(BYPASS),

  // The call and its result
  PARAMETER(BYPASS),
  STATEMENT_OPTIONS(BYPASS),
  STREAMED(BYPASS),
  TOO_LARGE(BYPASS),
  UNSUPPORTED_RESULT(BYPASS),

  // The connection
  TRANSACTION_WROTE(BYPASS),
  ISOLATION_LEVEL(BYPASS),
  CONNECTION_STATE(BYPASS),

  // The user's choices
  EXCLUDED(BYPASS),
  HINT(BYPASS),
  SESSION_OPT_OUT(BYPASS),
  TOO_CHEAP(BYPASS),
  NOT_PAYING(BYPASS),

  // The database and Firn itself
  UNSUPPORTED_DRIVER(BYPASS),
  NEEDS_STALENESS(BYPASS),
  NOT_LISTED(BYPASS),
  NEEDS_BINARY_LOG(BYPASS),
  NEEDS_GTID(BYPASS),
  FAULT(BYPASS);

  private final Outcome outcome;

  Reason(Outcome outcome) {
    this.outcome = outcome;
  }

  public Outcome outcome() {
    return outcome;
  }
}
