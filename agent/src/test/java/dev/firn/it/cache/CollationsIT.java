package dev.firn.it.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;

/** Only the database says which texts are equal. */
class CollationsIT extends CacheCase {
  @On
  void aWriteThroughAnotherCaseShows() throws Exception {
    String type =
        switch (db.vendor()) {
          case POSTGRES -> {
            own(
                "create collation any_case"
                    + " (provider = icu, locale = 'und-u-ks-level2', deterministic = false)");
            yield "text collate any_case";
          }
          case MARIADB, MYSQL -> "varchar(9) character set utf8mb4 collate utf8mb4_general_ci";
          case H2, H2_SERVER, HSQLDB -> "varchar_ignorecase";
          case DERBY -> throw new AssertionError("Derby has one collation for each database");
          case SQLITE -> "text collate nocase";
        };
    own("create table people (name " + type + ", n int)", "insert into people values ('a', 1)");
    Read upper = read("select n, ? from people where name = ?", "A", "A").cached();
    Read lower = read("select n, ? from people where name = ?", "a", "a").cached();

    upper.follows(() -> Sql.update(writer, "update people set n = 2 where name = ?", "a"));
    assertThat(upper.answer()).containsExactly("2|A");
    assertThat(lower.answer()).containsExactly("2|a");
  }
}
