package dev.firn.it.cache;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Portably;
import dev.firn.it.harness.Sql;
import java.sql.PreparedStatement;
import java.sql.SQLException;

@Portably(tests = {"aReusedStatementKeepsAndReplacesItsParameters", "theStatementsLimitsCount"})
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
