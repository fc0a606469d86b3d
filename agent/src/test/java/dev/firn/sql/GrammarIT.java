package dev.firn.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Database;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.Random;

/** The fuzzer's idea of a literal and of a comment is that of the real database. */
class GrammarIT {
  @On
  void theDatabaseReadsEachFormAsTheFuzzerMeansIt(Database db) throws Exception {
    Grammar grammar =
        switch (db.vendor()) {
          case POSTGRES -> Grammar.POSTGRES;
          case MARIADB, MYSQL -> Grammar.MYSQL;
          case H2, H2_SERVER -> Grammar.H2;
          case HSQLDB, DERBY -> throw new AssertionError("It has no dialect of its own");
          case SQLITE -> Grammar.SQLITE;
        };
    Random random = new Random(1);
    try (Connection connection = db.open();
        Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      for (Form form : grammar.forms.stream().filter(each -> !each.isName()).toList()) {
        for (int i = 0; i < 40; i++) {
          String text = "x" + trap(random) + trap(random) + "x" + trap(random);
          String sql = "select " + form.of(text) + (form.isComment() ? " 1" : "");
          List<String> rows = Sql.rows(statement.executeQuery(sql));
          assertThat(rows).as(sql).singleElement().asString().matches(meaning(form));
        }
      }
    }
  }

  private static String meaning(Form form) {
    return form.isComment() ? "1" : "(?s)x.+x.+";
  }

  private static String trap(Random random) {
    return Grammar.TRAPS.get(random.nextInt(Grammar.TRAPS.size()));
  }
}
