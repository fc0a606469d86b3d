package dev.firn.it.cache;

import static dev.firn.it.harness.Vendor.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import java.sql.SQLException;
import java.util.concurrent.FutureTask;

/** Firn wraps a write in a transaction of its own, which no other thread's statement may join. */
class SharedConnectionIT extends CacheCase {
  private static final String SLOW_WRITE =
      "update t set n = 11 where id = 1 and pg_sleep(2) is not null";
  private static final String SLOW_FAILURE =
      "update t set n = 1 / (id - 1) where id = 1 and pg_sleep(2) is not null";

  @On(POSTGRES)
  void aFailureOnAnotherThreadDoesNotUndoAWrite() throws Exception {
    FutureTask<Void> write = startOnWriter(SLOW_WRITE);
    assertThatThrownBy(() -> own("select 1 / 0")).hasMessageContaining("division by zero");
    write.get();
    assertThat(Sql.rows(reader, "select n from t where id = 1")).containsExactly("11");
  }

  @On(POSTGRES)
  void aWriteThatFailsTakesNoOtherWithIt() throws Exception {
    FutureTask<Void> failure = startOnWriter(SLOW_FAILURE);
    own("update u set n = 2");
    assertThatThrownBy(failure::get).hasCauseInstanceOf(SQLException.class);
    assertThat(Sql.rows(reader, "select n from u")).containsExactly("2");
  }

  private FutureTask<Void> startOnWriter(String statement) throws Exception {
    Metrics.untilHit(() -> Sql.rows(reader, ALL));
    FutureTask<Void> task =
        new FutureTask<>(
            () -> {
              own(statement);
              return null;
            });
    new Thread(task).start();
    String sleepers =
        "select 1 from pg_stat_activity where wait_event = 'PgSleep' and datname = current_database()";
    while (!task.isDone() && Sql.rows(reader, sleepers).isEmpty()) {
      Thread.sleep(20);
    }
    return task;
  }
}
