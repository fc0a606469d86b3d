package dev.firn.it.history;

import static dev.firn.it.harness.Vendor.POSTGRES;

import dev.firn.it.feed.Feeds;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.On;
import dev.firn.it.harness.UnderFirn;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@UnderFirn({"firn.mode=cache", "firn.cache.min-cost=0", Feeds.FEED})
class RaceWithFeedIT {
  /** The feed then delivers commits that readers cannot see yet. */
  @EnabledOnOs(OS.LINUX)
  @On(POSTGRES)
  void seesEachCommitOfAServerThatIsInterrupted(Database db) throws Exception {
    Feeds.allow(db);
    Feeds.follow(db, db.connect());
    Race.on(db).againstOutsideWriter(true);
  }
}
