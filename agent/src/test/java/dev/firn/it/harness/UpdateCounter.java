package dev.firn.it.harness;

import java.sql.Connection;
import java.sql.SQLException;
import org.h2.api.Trigger;

/** A trigger that counts the updated rows of table {@code x} in {@code x_log.n}, on any vendor. */
public final class UpdateCounter implements Trigger {
  private String table;

  public static String[] ddl(Vendor vendor, String table) {
    String trigger = "create trigger %1$s_counter after update on %1$s for each row ";
    String definition =
        switch (vendor) {
          case POSTGRES ->
              "create function %1$s_count() returns trigger language plpgsql"
                  + " as $$ begin %2$s; return null; end $$; "
                  + trigger
                  + "execute function %1$s_count()";
          case MARIADB, MYSQL, HSQLDB, DERBY -> trigger + "%2$s";
          case SQLITE -> trigger + "begin %2$s; end";
          case H2, H2_SERVER -> trigger + "call '" + UpdateCounter.class.getName() + "'";
        };
    return new String[] {
      "create table " + table + "_log (n int)",
      "insert into " + table + "_log values (0)",
      definition.formatted(table, count(table))
    };
  }

  private static String count(String table) {
    return "update " + table + "_log set n = n + 1";
  }

  @Override
  public void init(
      Connection connection, String schema, String name, String table, boolean before, int type) {
    // H2 rebuilds an altered table under a passing name, so the trigger's own is the safer one.
    this.table = name.replaceFirst("(?i)_counter$", "");
  }

  @Override
  public void fire(Connection connection, Object[] oldRow, Object[] newRow) throws SQLException {
    Sql.run(connection, count(table));
  }
}
