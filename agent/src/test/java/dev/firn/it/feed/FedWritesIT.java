package dev.firn.it.feed;

import static dev.firn.it.harness.Vendor.POSTGRES;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.firn.it.cache.Writes;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.UnderFirn;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Every kind of outside write is still seen when the feed explains it. */
@UnderFirn({Feeds.CACHE, Feeds.ALL_QUERIES, Feeds.FEED})
class FedWritesIT extends Writes {
  @Override
  @BeforeEach
  protected void createTables(Database database) throws Exception {
    assumeTrue(database.vendor() == POSTGRES);
    Feeds.allow(database);
    super.createTables(database);
    Feeds.follow(database, reader);
  }

  @Override
  @AfterEach
  protected void countedNoFault() throws Exception {
    if (db != null) {
      super.countedNoFault();
    }
  }

  @Override
  protected void write(String... statements) throws Exception {
    db.outside(statements);
  }
}
