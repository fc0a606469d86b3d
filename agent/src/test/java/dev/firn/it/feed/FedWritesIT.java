package dev.firn.it.feed;

import static dev.firn.it.harness.Vendor.POSTGRES;

import dev.firn.it.cache.Writes;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.OnlyOn;
import dev.firn.it.harness.UnderFirn;
import org.junit.jupiter.api.BeforeEach;

/** Every kind of outside write is still seen when the feed explains it. */
@OnlyOn(POSTGRES)
@UnderFirn({Feeds.CACHE, Feeds.ALL_QUERIES, Feeds.FEED})
class FedWritesIT extends Writes {
  @Override
  @BeforeEach
  protected void createTables(Database database) throws Exception {
    Feeds.allow(database);
    super.createTables(database);
    Feeds.follow(database, reader);
  }

  @Override
  protected void write(String... statements) throws Exception {
    db.outside(statements);
  }
}
