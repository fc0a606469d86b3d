package dev.firn.it.cache;

import static dev.firn.it.cache.Read.NO_CACHE;
import static dev.firn.it.harness.Vendor.DERBY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.On;
import dev.firn.it.harness.Portably;
import java.sql.PreparedStatement;
import java.sql.ResultSet;

@Portably(
    tests = {
      "executeAndItsFollowUps",
      "aHitReplacesWhatItsStatementHeld",
      "aHitClosesWithItsOwners",
      "nothingIsAnsweredOnceClosed",
      "callsThatTheDriverRefusesAreStillRefused",
      "resultsOfOneEntryAreIndependent",
      "randomCallsOnAScrollingCursor"
    })
class PortableCursorsIT extends CursorsIT {
  @On
  void aHitBelongsToItsStatementAndUnwraps() throws Exception {
    Class<?> driversClass = reader.createStatement().executeQuery(NO_CACHE + ALL).getClass();
    read(ALL).cached();
    PreparedStatement statement = reader.prepareStatement(ALL);
    ResultSet result = statement.executeQuery();
    if (on(DERBY)) {
      assertThat(result).isInstanceOf(org.apache.derby.iapi.jdbc.EngineResultSet.class);
    }
    assertThat(result.getStatement()).isSameAs(statement);
    result.next();
    ResultSet inner = (ResultSet) result.unwrap(driversClass);
    assertThat(inner.getInt(1)).isOne();
    inner.next();
    assertThat(result.getInt(1)).isEqualTo(2);
  }
}
