package dev.firn.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.model.Source;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SourcesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          jdbc:postgresql://DB1:5432/shop?user=a@b&password=c    | db1   | 5432  | shop
          jdbc:postgresql://db1:5432,db2:5433/shop               | db1   | 5432  | shop
          jdbc:postgresql://[::1]/shop                           | [::1] | 0     | shop
          jdbc:postgresql:shop                                   |       | 0     | shop
          jdbc:mysql://user:pw@db1:3306/shop                     | db1   | 3306  | shop
          jdbc:mariadb:sequential://db1/                         | db1   | 0     |
          jdbc:sqlserver://db1:1433;databaseName=shop;password=x | db1   | 1433  | shop
          jdbc:oracle:thin:user/pw@db1:1521:shop                 | db1   | 1521  | shop
          jdbc:oracle:thin:@//db1:1521/shop                      | db1   | 1521  | shop
          jdbc:db2://db1:50000/shop:user=a;password=b;           | db1   | 50000 | shop
          jdbc:h2:tcp://db1:9092/mem:shop;PASSWORD=x             | db1   | 9092  | shop
          jdbc:h2:mem:shop;DB_CLOSE_DELAY=-1                     |       | 0     | shop
          jdbc:sqlite:/var/data/shop.db?mode=ro                  |       | 0     | shop.db
          """)
  void readsTheAddress(String url, String host, int port, String database) {
    assertThat(Sources.parse("x", url)).isEqualTo(new Source("x", host, port, database));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:x://user:secret@db1/shop",
        "jdbc:x://user:a@secret@db1/shop",
        "jdbc:x://user:a/secret@db1/shop",
        "jdbc:x://user:4711/secret?b@db1/shop",
        "jdbc:x://user:4711/secret?b=c@db1/shop",
        "jdbc:x://user:secret;b=c@db1/shop",
        "jdbc:x://db1/shop?password=a@secret",
        "jdbc:x://db1/shop?password=//secret/secret",
        "jdbc:x://db1;password={a;database=secret;}",
        "jdbc:x://db1/USER=a,PASSWORD=secret",
        "jdbc:x://address=(host=db1)(password=secret)/shop",
        "jdbc:x://(host=db1,password=secret)/shop",
        "jdbc:oracle:thin:user/secret@db1:1521:shop",
        "jdbc:oracle:thin:user/\"secret;a=b\"@db1:1521:shop",
        "jdbc:oracle:thin:user/secret(a=b@db1:1521:shop",
        "jdbc:oracle:thin:user/secret@(DESCRIPTION=(ADDRESS=(HOST=db1)))"
      })
  void showsNoPartOfAPassword(String url) {
    assertThat(Sources.parse("x", url).toString()).doesNotContain("secret", "4711");
  }
}
