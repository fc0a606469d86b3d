package dev.firn.it.compat;

import static dev.firn.it.harness.Vendor.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.feed.Feeds;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.On;
import java.sql.Connection;

class OldPgjdbcIT {
  @On(POSTGRES)
  void cachesAndFollowsTheFeed(Database db) throws Exception {
    Counter.create(db);
    Feeds.allow(db);
    try (Jvm jvm =
        Launch.underFirn(Counter.CACHE, Counter.ALL_QUERIES, Feeds.FEED).oldDrivers().start()) {
      jvm.run(
          () -> {
            Connection connection = db.connect();
            assertThat(connection.getMetaData().getDriverVersion()).isEqualTo("42.7.1");
            Feeds.follow(db, connection);
            Counter.check(db, connection);
          });
    }
  }
}
