package dev.firn.jdbc;

import dev.firn.log.Faults;
import dev.firn.model.Execution;
import dev.firn.profile.Profile;
import dev.firn.profile.Survey;
import dev.firn.profile.Visit;
import dev.firn.queue.Client;
import dev.firn.queue.Queue;
import dev.firn.queue.Ticket;
import dev.firn.sql.Kind;
import dev.firn.vendor.CachingDriver;
import dev.firn.vendor.Profiler;
import dev.firn.vendor.Profiler.Subject;
import dev.firn.vendor.Surveyor;
import dev.firn.vendor.Wire;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An execution while the queue limit or the profile is on. Others pay nothing for either. */
class SupervisedCall extends ExecuteCall {
  private final @Nullable Queue queue;
  private @Nullable Ticket ticket;
  private @Nullable Visit visit;
  private @Nullable Survey survey;

  SupervisedCall(Parts parts, Place place, String method) {
    super(parts, place, method);
    queue = parts.queue;
  }

  @Override
  ExecuteCall begin(@Nullable String text, @Nullable Object keys) throws SQLException {
    super.begin(text, keys);
    try {
      skipsDriver = skipsDriver || !opens();
      if (refusal() != null && method.endsWith("Batch")) {
        statement.clearBatch(); // As after any batch that fails.
      }
      if (!skipsDriver) {
        beginVisit();
      }
    } catch (Throwable e) {
      Faults.report(JdbcHooks.COMPONENT, e);
    }
    return this;
  }

  @Override
  public boolean opens() {
    Client client = ticket == null ? ConnectionState.client(parts, queue, place) : null;
    if (client != null) {
      Connection open = Objects.requireNonNull(place.connection());
      ticket = new Ticket(client, place.driver(), open, statement, Objects.requireNonNull(sql));
      ticket.await(isNested(), execution);
    }
    return refusal() == null;
  }

  private void beginVisit() throws SQLException {
    Profile profile = parts.profile;
    Connection open = place.connection();
    if (profile == null
        || open == null
        || sql == null
        || execution == null
        || !(place.driver() instanceof CachingDriver driver)) {
      return;
    }
    Profiler profiler = driver.vendor().profiler();
    if (profiler == null) {
      return;
    }
    ConnectionState state = parts.registry.connection(place.session());
    boolean followsSetting = state.afterSetting;
    state.afterSetting = sql.kind() == Kind.SESSION || sql.kind() == Kind.UNKNOWN;
    boolean isQuery = sql.kind() == Kind.SELECT && execution.batchSize == 0;
    Subject subject = new Subject(new Wire(driver, open), statement, sql);
    visit = new Visit(profile, profiler, subject, execution, isQuery);
    visit.before(followsSetting);
  }

  /** An asynchronous query has not ended, and so has no statistics. */
  private void survey() {
    takeServerId(false);
    Profile profile = parts.profile;
    Connection open = place.connection();
    if (profile != null
        && open != null
        && sql != null
        && execution != null
        && execution.serverQuery != null
        && sql.shape().usesTables()
        && !method.contains("Async")
        && place.driver() instanceof CachingDriver driver) {
      Surveyor surveyor = Objects.requireNonNull(driver.vendor().surveyor());
      survey = new Survey(profile, surveyor, new Wire(driver, open), execution);
    }
  }

  private boolean isNested() {
    for (Frame outer = place.outer(); outer != null; outer = outer.place.outer()) {
      if (!outer.mayBeWrapper() || (outer instanceof SupervisedCall call && call.ticket != null)) {
        return true;
      }
    }
    return false;
  }

  @Override
  void startExecution(boolean sentAsText) {
    super.startExecution(sentAsText);
    if (ticket != null && execution != null) {
      ticket.describe(execution);
    }
  }

  @Override
  void conclude(@Nullable Object result, @Nullable Throwable thrown) {
    Throwable failure = thrown == null ? refusal() : thrown;
    try {
      try {
        if (visit != null) {
          visit.after(failure == null);
        } else if (failure == null && !skipsDriver) {
          survey();
        }
      } finally {
        super.conclude(result, failure);
      }
    } finally {
      if (ticket != null) {
        ticket.end(failure != null, cursorOf(result));
      }
    }
    if (visit != null) {
      visit.publish();
    } else if (survey != null) {
      survey.publish(parts.recorder);
    }
    if (queue != null && mayBeWrapper() && failure == null && place.connection() != null) {
      queue.learn(place.connection(), superseded);
    }
  }

  private @Nullable ResultSet cursorOf(@Nullable Object result) {
    boolean whole = execution != null && execution.rowsReturned != Execution.UNKNOWN_ROWS;
    return !whole && result instanceof ResultSet rows ? rows : null;
  }

  @Override
  @Nullable Throwable outcome(@Nullable Throwable thrown) {
    return super.outcome(thrown == null ? refusal() : thrown);
  }

  private @Nullable SQLException refusal() {
    return ticket == null ? null : ticket.refusal();
  }
}
