package dev.firn.it.cache;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Portably;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.UnderFirn;
import java.sql.PreparedStatement;
import java.sql.SQLException;

@Portably(tests = {"aReusedStatementKeepsAndReplacesItsParameters", "theStatementsLimitsCount"})
@UnderFirn(
    value = {
      "firn.mode=cache",
      "firn.cache.min-cost=0",
      "firn.cache.staleness-for=table:*=1h",
      "derby.stream.error.field=java.lang.System.err"
    },
    libraries = {"/hsqldb/", "/derby/"})
class PortableParametersIT extends ParametersIT {
  @On
  void aMissingValueIsTheDriversToRefuse() throws Exception {
    PreparedStatement statement = reader.prepareStatement("select n from t where id = ?");
    statement.setInt(1, 1);
    Metrics.untilHit(() -> Sql.rows(statement.executeQuery()));
    statement.clearParameters();
    assertThatThrownBy(statement::executeQuery).isInstanceOf(SQLException.class);
  }
}
