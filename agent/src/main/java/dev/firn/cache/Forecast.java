package dev.firn.cache;

import dev.firn.model.Cause;
import dev.firn.model.Execution;
import dev.firn.model.Invalidation;
import dev.firn.model.Reason;
import dev.firn.sql.Kind;
import dev.firn.sql.Sql;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Says in {@code observe} mode what the cache might have done, from the text and this JVM's writes
 * alone. It keeps hashes and times, and no rows, text or values.
 */
public final class Forecast {
  /** The lowest bit of a query's time says whether it had been seen before that. */
  private static final long REPEATED = 1;

  private final Sightings queries = new Sightings(65_536);
  private final Sightings writtenTables = new Sightings(4_096);
  private final Moment lastWrite = new Moment();
  private final Moment lastUnknownStatement = new Moment();

  /** For a query that nothing in its text or its call rules out. */
  public Reason reasonFor(Execution execution, Sql sql, int parametersHash) {
    int hash = execution.source.hashCode() * 31 + sql.key().hashCode();
    hash = hash * 0x01000193 + parametersHash;
    long seen = queries.noted(hash);
    queries.note(hash, (execution.startNanos & ~REPEATED) | (seen == Moment.NEVER ? 0 : REPEATED));
    if (seen == Moment.NEVER) {
      return Reason.NOT_CACHED;
    }
    execution.firstRepeat = (seen & REPEATED) == 0;
    execution.invalidation = changeSince(seen, sql);
    return execution.invalidation == null ? Reason.OBSERVE_MODE : Reason.INVALIDATED;
  }

  public void note(Sql sql, long now) {
    String table = sql.shape().query().table();
    if (sql.kind() == Kind.UNKNOWN) {
      lastUnknownStatement.advanceTo(now);
    } else if (sql.kind() == Kind.WRITE && table != null) {
      writtenTables.note(hashOf(table), now);
      lastWrite.advanceTo(now);
    }
  }

  private @Nullable Invalidation changeSince(long time, Sql query) {
    if (lastWrite.isAfter(time)) {
      for (String name : query.shape().mentions().names()) {
        if (writtenTables.noted(hashOf(name)) > time) {
          return new Invalidation(Cause.OWN_WRITE, name);
        }
      }
    }
    return lastUnknownStatement.isAfter(time)
        ? new Invalidation(Cause.UNKNOWN_STATEMENT, null)
        : null;
  }

  private static int hashOf(String name) {
    return name.toLowerCase(Locale.ROOT).hashCode();
  }
}
