package dev.firn.telemetry.spans;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.model.Execution;
import dev.firn.model.Source;
import dev.firn.sql.Dialect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DescriptionTest {
  private static final class Attributes implements Description.Sink {
    final Map<String, Object> values = new HashMap<>();

    @Override
    public void text(Attribute attribute, String value) {
      values.put(attribute.key, value);
    }

    @Override
    public void number(Attribute attribute, long value) {
      values.put(attribute.key, value);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "select a from t, db, shop, SELECT t",
    "{call restock(?)}, db, shop, CALL restock",
    "checkpoint, db, shop, shop",
    "checkpoint, db, , db:5432",
    "checkpoint, , , postgresql"
  })
  void namesASpanByTheBestThatIsKnown(String sql, String host, String database, String name) {
    Source source = new Source("postgresql", host, 5432, database);
    Execution execution = new Execution(source, Dialect.GENERIC.read(sql).shape().query(), 0);
    assertThat(Description.name(execution)).isEqualTo(name);
  }

  @ParameterizedTest
  @CsvSource({
    "postgresql, 42P01, 0, 42P01",
    "h2database, 42S02, 42102, 42S02",
    "mysql, 42S02, 1146, 1146",
    "mysql, 08S01, 0, 08S01",
    "oracle.db, 42000, 942, ORA-00942",
    "sqlite, , 19, 19"
  })
  void givesTheStatusCodeByWhichAnErrorIsKnown(
      String system, String sqlState, int number, String code) {
    Attributes attributes = new Attributes();
    Description.failure(
        new Source(system, null, 0, null),
        new Execution.Failure("java.sql.SQLException", sqlState, number),
        attributes);
    assertThat(attributes.values).containsEntry("db.response.status_code", code);
  }

  @Test
  void everyAttributeIsDocumented() throws Exception {
    String page = Files.readString(Path.of("../docs/telemetry.md"));
    assertThat(Attribute.values()).allSatisfy(each -> assertThat(page).contains(each.key + "`"));
  }
}
