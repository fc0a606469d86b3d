package dev.firn.it.fleet;

import static dev.firn.it.fleet.SharedIT.OTHER_WRITE;
import static dev.firn.it.fleet.SharedIT.SUM;
import static dev.firn.it.harness.Vendor.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.feed.Feeds;
import dev.firn.it.harness.Await;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Redis;
import java.util.List;

/** One JVM reads the feed for the fleet. */
class ElectionIT {
  @On(POSTGRES)
  void oneSlotExplainsOutsideWritesToAllAndOutlivesItsReader(Database db) throws Exception {
    Feeds.allow(db);
    db.outside(SharedIT.TABLES);
    db.outside("create unlogged table quiet as select generate_series(1, 2000) as n");
    try (Redis redis = Redis.start();
        Member leader = new Member(Member.launch(redis, Feeds.FEED));
        Member follower = new Member(Member.launch(redis, Feeds.FEED))) {
      leader.keepsDespite(db, SUM, () -> db.outside(OTHER_WRITE));
      follower.keepsDespite(db, SUM, () -> db.outside(OTHER_WRITE));
      follower.keepsDespite(db, SUM, () -> db.outside("begin; savepoint s", OTHER_WRITE, "commit"));
      leader.servesDespite(follower, db, SUM, () -> db.outside(OTHER_WRITE));
      for (String table : List.of("big", "quiet")) {
        String sql = SUM.replace("big", table);
        int known = leader.serves(follower, db, sql);
        int unread = leader.store(db, sql);
        db.outside("insert into " + table + " values (1)");
        assertThat(follower.read(db, sql, known)).isEqualTo(db.outsideRows(sql, known));
        assertThat(follower.read(db, sql, unread)).isEqualTo(db.outsideRows(sql, unread));
      }
      Await.until("one slot", () -> Feeds.slots(db).size() == 1);

      leader.kill();
      follower.keepsDespite(db, SUM, () -> db.outside(OTHER_WRITE));
      assertThat(Feeds.slots(db)).hasSize(1);
      assertThat(follower.metrics().faults()).isEmpty();
    }
  }
}
