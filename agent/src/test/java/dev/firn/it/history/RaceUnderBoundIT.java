package dev.firn.it.history;

import dev.firn.it.harness.Database;
import dev.firn.it.harness.On;
import dev.firn.it.harness.UnderFirn;

@UnderFirn({"firn.mode=cache", "firn.cache.min-cost=0", "firn.cache.staleness=1h"})
class RaceUnderBoundIT {
  @On
  void seesEachCommitOfThisJvm(Database db) throws Exception {
    Race.on(db).againstOwnWriter();
  }
}
