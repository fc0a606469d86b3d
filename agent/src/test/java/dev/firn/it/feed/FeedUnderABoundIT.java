package dev.firn.it.feed;

import static dev.firn.it.harness.Vendor.POSTGRES;

import dev.firn.it.cache.CacheCase;
import dev.firn.it.cache.Read;
import dev.firn.it.harness.Await;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import dev.firn.it.harness.UnderFirn;
import java.time.Duration;

/** Under a staleness bound, much can happen between two probes. */
@UnderFirn({Feeds.CACHE, Feeds.ALL_QUERIES, Feeds.FEED, "firn.cache.staleness=1s"})
class FeedUnderABoundIT extends CacheCase {
  @On(POSTGRES)
  void aResultEndsWithARoleThatWasGrantedOnlyBriefly() throws Exception {
    Feeds.allow(db);
    Database guest = db.newUser();
    Read big = Feeds.follow(db, reader);
    Read borrowed = new Read(guest.connect(), big.toString());
    Await.until(
        "a probe that the feed has helped",
        () -> {
          db.outside(Feeds.OTHER_WRITE);
          return Metrics.during(big::cached).invalidations().containsKey("outside_write");
        });
    db.asAdmin().outside("grant " + db.user() + " to " + guest.user());
    Object granted = borrowed.cached().answer();
    db.asAdmin().outside("revoke " + db.user() + " from " + guest.user());
    Await.until("the refusal", Duration.ofSeconds(20), () -> !borrowed.answer().equals(granted));
  }
}
