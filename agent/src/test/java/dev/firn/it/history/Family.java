package dev.firn.it.history;

import dev.firn.it.harness.UpdateCounter;
import dev.firn.it.harness.Vendor;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * Tables tied by a cascade, a view and perhaps a trigger, with the SQL that reads and changes them.
 * Families share nothing, so transactions on different ones never wait for each other.
 */
final class Family {
  private static final int ROWS = 4;

  record Query(Family family, String sql, List<Object> parameters) {
    @Override
    public String toString() {
      return sql + " " + parameters;
    }
  }

  private final String name;
  private final boolean hasTrigger;
  private final List<Query> queries = new ArrayList<>();

  Family(String name, boolean hasTrigger) {
    this.name = name;
    this.hasTrigger = hasTrigger;
    query("select n from #_parent where id = ?", 0);
    query("select n from #_parent where id = ?", 1);
    query("select id, parent, n from #_child order by id");
    query("select total from #_view");
    query("select count(*), sum(n) from #_note");
    query("select id from #_parent p where exists (select 1 from #_note where n > p.n) order by 1");
    if (hasTrigger) {
      query("select n from #_parent_log");
    }
  }

  String name() {
    return name;
  }

  List<Query> queries() {
    return queries;
  }

  List<String> schema(Vendor vendor) {
    List<String> statements =
        new ArrayList<>(
            named(
                "create table #_parent (id int primary key, n int)",
                "create table #_child (id int primary key, parent int, n int,"
                    + " foreign key (parent) references #_parent (id) on delete cascade)",
                "create table #_note (n int)",
                "create table #_spare (n int)",
                "create view #_view as select sum(n) as total from #_child",
                "insert into #_parent values (0, 0), (1, 1)"));
    if (hasTrigger) {
      statements.addAll(List.of(UpdateCounter.ddl(vendor, name + "_parent")));
    }
    return statements;
  }

  /** Some writes match no row, and some break a constraint. */
  String write(Random random) {
    String template =
        switch (random.nextInt(12)) {
          case 0, 1, 2 -> "update #_parent set n = %3$d where id = %1$d";
          case 3, 4 -> "insert into #_parent values (%1$d, %3$d)";
          case 5 -> "delete from #_parent where id = %1$d";
          case 6, 7 -> "insert into #_child select %1$d, id, %3$d from #_parent where id = %2$d";
          case 8 -> "update #_child set n = %3$d where parent = %2$d";
          case 9, 10 -> "insert into #_note values (%3$d)";
          default -> "delete from #_note where n < %3$d";
        };
    return template
        .replace("#", name)
        .formatted(random.nextInt(ROWS), random.nextInt(ROWS), random.nextInt(1000));
  }

  /** A prepared write that takes a value and a key. */
  String preparedWrite(Random random) {
    return "update "
        + name
        + (random.nextBoolean() ? "_parent" : "_child")
        + " set n = ? where id = ?";
  }

  Object[] parameters(Random random) {
    return new Object[] {random.nextInt(1000), random.nextInt(ROWS)};
  }

  List<String> ddl(Random random, Vendor vendor) {
    return switch (random.nextInt(3)) {
      case 0 ->
          named(
              "drop view #_view",
              "create view #_view as select sum(n) + %d as total from %s"
                  .formatted(random.nextInt(1000), random.nextBoolean() ? "#_child" : "#_parent"));
      case 1 ->
          named(
              "alter table #_note rename to #_swap",
              "alter table #_spare rename to #_note",
              "alter table #_swap rename to #_spare");
      default -> named(vendor == Vendor.SQLITE ? "delete from #_note" : "truncate table #_note");
    };
  }

  private void query(String sql, Object... parameters) {
    queries.add(new Query(this, sql.replace("#", name), List.of(parameters)));
  }

  private List<String> named(String... statements) {
    return List.of(statements).stream().map(sql -> sql.replace("#", name)).toList();
  }
}
