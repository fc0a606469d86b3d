package dev.firn.it.feed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.cache.Read;
import dev.firn.it.harness.Await;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.Task;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;

/** What the feed's tests have in common. */
public final class Feeds {
  static final String CACHE = "firn.mode=cache";
  static final String ALL_QUERIES = "firn.cache.min-cost=0";
  public static final String FEED = "firn.postgres.feed=true";
  static final String OTHER_WRITE = "update other set n = n + 1";

  private Feeds() {}

  public static void allow(Database db) throws Exception {
    db.asAdmin().outside("alter user " + db.user() + " replication");
  }

  /** A query of a table too large for a checksum, whose result only the feed can keep alive. */
  static Read bigRead(Database db, Connection connection) throws Exception {
    db.outside(
        "create table if not exists big as select generate_series(1, 2000) as n",
        "create table if not exists other as select 1 as n");
    return new Read(connection, "select max(n) from big");
  }

  /** Returns the cached {@link #bigRead}, once the feed has explained a write. */
  public static Read follow(Database db, Connection connection) throws Exception {
    Read big = bigRead(db, connection);
    Await.until(
        "the feed",
        Duration.ofSeconds(30),
        () -> missesAfter(big, () -> db.outside(OTHER_WRITE)).isEmpty() && slots(db).size() == 1);
    return big;
  }

  /** Why the result missed before it hit again, besides the feed being late. */
  static List<String> missesAfter(Read read, Task event) throws Exception {
    read.cached();
    event.run();
    return Metrics.during(read::cached).reasons().keySet().stream()
        .filter(reason -> !reason.equals(Read.HIT) && !reason.equals("unproven"))
        .toList();
  }

  static void signal(String name, Object pid) throws Exception {
    Process kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid).start();
    assertThat(kill.waitFor()).isZero();
  }

  /** The process of each of the database's slots. */
  public static List<String> slots(Database db) throws Exception {
    return db.outsideRows(
        "select active_pid from pg_replication_slots where database = ?", db.name());
  }
}
