package dev.firn.history.report;

import dev.firn.model.Cause;
import dev.firn.model.Reason;

/** The closed lists in plain words. */
public final class Wording {
  private Wording() {}

  /** A sentence about a statement. */
  public static String of(Reason reason) {
    return switch (reason) {
      case NONE -> "The cache answered it.";
      case OBSERVE_MODE -> "It is a repeat that the cache might have answered.";
      case NOT_CACHED -> "It has not come with the same values often enough to be stored.";
      case INVALIDATED -> "Its result went out of date before it was asked for again.";
      case UNPROVEN -> "Its freshness could not be shown in the time that it was worth.";
      case VERIFY -> "It would have hit, and was compared with the database's answer.";
      case WRITE -> "It writes.";
      case NOT_A_QUERY -> "It is not a query.";
      case UNKNOWN_STATEMENT -> "It is DDL, a call, several statements or unreadable SQL.";
      case SQL_TOO_LONG -> "Its text is over 100,000 characters long.";
      case NO_TABLE -> "It reads no table.";
      case LOCKING_READ -> "It takes a lock, which a hit would not.";
      case VOLATILE -> "It reads the clock, a random number, a sequence or the server's state.";
      case USER_FUNCTION -> "It calls a function that did not come with the database.";
      case TEMPORARY_TABLE -> "It reads a temporary table.";
      case ROW_SECURITY -> "It reads a table that has row security.";
      case UNTRACKED_TABLE -> "It reads something whose changes Firn cannot see.";
      case RESULT_SCAN -> "It works on earlier results, or asks for the id of one.";
      case PARAMETER -> "A value is a stream, very large, or of a class that Firn cannot compare.";
      case STATEMENT_OPTIONS -> "It is callable or updatable, wants keys, or has JDBC escapes.";
      case STREAMED -> "Its result arrives in parts, by its fetch size.";
      case TOO_LARGE -> "Its result is too large for firn.cache.max-size.";
      case UNSUPPORTED_RESULT -> "Its result has warnings, or values that live on the server.";
      case TRANSACTION_WROTE -> "It runs in a transaction that has already written or locked.";
      case ISOLATION_LEVEL -> "It runs in a transaction that is not READ COMMITTED.";
      case CONNECTION_STATE -> "Its connection is in a state that Firn does not know.";
      case EXCLUDED -> "A rule in the settings leaves it out.";
      case HINT -> "A firn:no-cache comment leaves it out.";
      case SESSION_OPT_OUT -> "Its session has turned USE_CACHED_RESULT off.";
      case TOO_CHEAP -> "It takes less than firn.cache.min-cost, so a hit would gain nothing.";
      case NOT_PAYING -> "Its results go out of date before they have paid for themselves.";
      case UNSUPPORTED_DRIVER -> "Firn only observes its driver or its server.";
      case NEEDS_STALENESS -> "Its database offers no proof: set firn.cache.staleness.";
      case NOT_LISTED -> "List each of its tables, with a bound, in firn.cache.staleness-for.";
      case NEEDS_BINARY_LOG -> "Turn the server's binary log on, or set firn.cache.staleness.";
      case NEEDS_GTID -> "Set the server's gtid_mode=ON, or set firn.cache.staleness.";
      case FAULT -> "Firn failed: see its log.";
    };
  }

  /** A phrase that can follow "invalidated by". */
  public static String of(Cause cause) {
    return switch (cause) {
      case OWN_WRITE -> "this JVM's write";
      case UNKNOWN_STATEMENT -> "DDL or another statement that may write anywhere";
      case OUTSIDE_WRITE -> "another process's write";
      case UNEXPLAINED -> "a change that nothing traces to a table, such as another process's";
      case SCHEMA_CHANGE -> "a change of schema, grants or settings";
      case MISMATCH -> "a verified result that differed";
      case FLUSH -> "a flush";
    };
  }
}
