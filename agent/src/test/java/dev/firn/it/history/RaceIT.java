package dev.firn.it.history;

import static dev.firn.it.harness.Vendor.H2;
import static dev.firn.it.harness.Vendor.H2_SERVER;
import static dev.firn.it.harness.Vendor.SQLITE;

import dev.firn.it.harness.Database;
import dev.firn.it.harness.On;
import dev.firn.it.harness.UnderFirn;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@UnderFirn({"firn.mode=cache", "firn.cache.min-cost=0"})
class RaceIT {
  @On
  void seesEachCommitOfThisJvm(Database db) throws Exception {
    Race.on(db).againstOwnWriter();
  }

  @On(except = H2)
  void seesEachCommitOfAnotherProcess(Database db) throws Exception {
    Race.on(db).againstOutsideWriter(false);
  }

  @On(except = {H2, H2_SERVER, SQLITE})
  void aCrowdThatSharesProbesSeesEachCommit(Database db) throws Exception {
    Race.on(db).withReaders(16).againstOutsideWriter(false);
  }

  @EnabledOnOs(OS.LINUX)
  @On(except = {H2, H2_SERVER, SQLITE})
  void seesEachCommitOfAServerThatIsInterrupted(Database db) throws Exception {
    Race.on(db).againstOutsideWriter(true);
  }
}
