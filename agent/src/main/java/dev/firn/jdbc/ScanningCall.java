package dev.firn.jdbc;

import dev.firn.cache.EarlierResults;
import dev.firn.cache.Request;
import dev.firn.cache.Turn;
import dev.firn.log.Faults;
import dev.firn.model.Reason;
import dev.firn.scan.ScanQuery;
import dev.firn.scan.Scans;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** An execution while results are kept for {@code RESULT_SCAN}. Others pay nothing for that. */
final class ScanningCall extends SupervisedCall {
  private final Scans scans;
  private @Nullable EarlierResults results;
  private @Nullable SQLException failure;

  ScanningCall(Parts parts, Place place, String method, Scans scans) {
    super(parts, place, method);
    this.scans = scans;
  }

  @Override
  @Nullable Turn takeTurn(ConnectionState state) {
    Turn taken = super.takeTurn(state);
    if (taken != null && execution != null) {
      results = taken.count(execution);
    }
    return taken;
  }

  @Override
  void offerToCache(Turn taken, Request request, boolean sentAsText) {
    ScanQuery query =
        results == null || request.refusal() == Reason.STATEMENT_OPTIONS
            ? null
            : ScanQuery.of(request.sql(), statement instanceof PreparedStatement);
    if (query == null || results == null) {
      super.offerToCache(taken, request, sentAsText);
      return;
    }
    taken.beforeStatement(
        new Request(
            statement, true, query.outline(), null, Reason.RESULT_SCAN, request.execution()),
        this);
    request.execution().reason = Reason.RESULT_SCAN;
    if (taken.failure() != null || !opens()) {
      return;
    }
    try {
      ResultSet rows = scans.run(query, request, results);
      answer = request.returnsResult() ? rows : (Object) true;
    } catch (SQLException e) {
      failure = e;
    } catch (RuntimeException | LinkageError e) {
      Faults.report("scan", e);
      failure = new SQLException("Firn failed to run a query on earlier results", "XX000", e);
    }
  }

  @Override
  void conclude(@Nullable Object result, @Nullable Throwable thrown) {
    super.conclude(result, thrown == null ? failure : thrown);
  }

  @Override
  @Nullable Throwable outcome(@Nullable Throwable thrown) {
    return super.outcome(thrown == null ? failure : thrown);
  }
}
