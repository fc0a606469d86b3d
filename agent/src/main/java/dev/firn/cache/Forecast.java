package dev.firn.cache;

import dev.firn.model.Execution;
import dev.firn.model.Reason;
import dev.firn.sql.Kind;
import dev.firn.sql.Sql;
import java.util.Locale;
import java.util.Objects;

/**
 * Says in {@code observe} mode what the cache might have done, from the text and this JVM's writes
 * alone. It keeps hashes and times, and no rows, text or values.
 */
public final class Forecast {
  private final Sightings queries = new Sightings();
  private final Sightings writtenTables = new Sightings();
  private final Moment lastWrite = new Moment();
  private final Moment lastUnknownStatement = new Moment();

  public Reason reasonFor(Request request) {
    Execution execution = request.execution();
    Reason refusal = request.obviousRefusal();
    if (refusal != null) {
      note(request.sql(), execution.startNanos);
      return refusal;
    }
    int hash = execution.source.hashCode() * 31 + request.sql().key().hashCode();
    hash = hash * 0x01000193 + Objects.hashCode(request.parameters());
    long seen = queries.lastSeen(hash);
    queries.note(hash, execution.startNanos);
    if (seen == Moment.NEVER) {
      return Reason.NOT_CACHED;
    }
    return isWrittenSince(seen, request.sql()) ? Reason.INVALIDATED : Reason.OBSERVE_MODE;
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

  private boolean isWrittenSince(long time, Sql query) {
    if (lastWrite.isAfter(time)) {
      for (String name : query.shape().mentions().names()) {
        if (writtenTables.lastSeen(hashOf(name)) > time) {
          return true;
        }
      }
    }
    return lastUnknownStatement.isAfter(time);
  }

  private static int hashOf(String name) {
    return name.toLowerCase(Locale.ROOT).hashCode();
  }
}
