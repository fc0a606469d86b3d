package dev.firn.it.mysql;

import static dev.firn.it.harness.Vendor.MARIADB;
import static dev.firn.it.harness.Vendor.MYSQL;

import dev.firn.it.cache.CacheCase;
import dev.firn.it.cache.Read;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.UnderFirn;
import java.sql.Connection;
import java.util.List;

/** What a user may not see in the catalog still happens. */
@UnderFirn({"firn.mode=cache", "firn.cache.min-cost=0", "firn.cache.staleness=1h"})
class HiddenSchemaIT extends CacheCase {
  @On({MARIADB, MYSQL})
  void aTriggerThatTheWriterCannotSee() throws Exception {
    own("create trigger g after update on u for each row " + BUMP);
    for (String rights : List.of("select, update", "select, update, trigger")) {
      Connection guest = guestWith(rights + " on u");
      read(ALL).cached().follows(() -> Sql.run(guest, "update u set n = n + 1"));
    }
  }

  @On({MARIADB, MYSQL})
  void aGlobalPrivilegeThatTheSessionIsTooOldFor() throws Exception {
    own("create trigger g after update on u for each row " + BUMP);
    Database guest = db.newUser();
    own("grant select, update on u to " + guest.user());
    Connection early = connect(guest);
    new Read(early, "select n from u").cached();
    db.asAdmin().outside("grant trigger on *.* to " + guest.user());
    Read all = read(ALL).follows(() -> own("insert into t values (3, 3)", "do 0"));
    all.cached().follows(() -> Sql.run(early, "update u set n = n + 1"));
  }

  @On({MARIADB, MYSQL})
  void aCascadeThroughTablesThatNeitherSideCanSee() throws Exception {
    own(
        "create table child (id int primary key, t int,"
            + " foreign key (t) references t (id) on delete cascade)",
        "create table grandchild (child int,"
            + " foreign key (child) references child (id) on delete cascade)",
        "insert into child values (1, 1), (2, 2)",
        "insert into grandchild values (1), (2)");
    Connection deleter = guestWith("select, delete, trigger on t");
    new Read(guestWith("select on grandchild"), "select count(*) from grandchild")
        .cached()
        .follows(() -> Sql.run(deleter, "delete from t where id = 1"));
  }

  @On({MARIADB, MYSQL})
  void aViewOverATableThatTheReaderCannotSee() throws Exception {
    own("create view v as select t.n + u.n as n from t, u");
    for (Connection guest :
        List.of(guestWith("select on v"), guestWith("select, show view on v", "select on u"))) {
      new Read(guest, "select n from v").follows(() -> own(BUMP)).bypasses("untracked_table");
    }
  }

  @On({MARIADB, MYSQL})
  void aGrantOnOneColumn() throws Exception {
    new Read(guestWith("select (n) on t"), "select n from t").follows(() -> own(BUMP));
  }

  @On({MARIADB, MYSQL})
  void otherEnginesAndSystemTables() throws Exception {
    own("create table m (n int) engine = MyISAM");
    read("select n from m").bypasses("untracked_table");
    read("select count(*) from t, INFORMATION_SCHEMA.ENGINES").bypasses("untracked_table");
  }

  @On({MARIADB, MYSQL})
  void aStoredFunctionNamedLikeTheOtherServersBuiltIn() throws Exception {
    String name = on(MARIADB) ? "any_value" : "nvl";
    own("create function " + name + "(x int) returns int return (select max(n) from u)");
    read("select " + name + "(n) from t").bypasses("user_function");
  }

  @On(MARIADB)
  void aVirtualColumnThatReadsTheClock() throws Exception {
    own("alter table t add at datetime(6) as (now(6)) virtual");
    read("select * from t").bypasses("volatile");
  }

  private Connection guestWith(String... rights) throws Exception {
    Database guest = db.newUser();
    for (String right : rights) {
      own("grant " + right + " to " + guest.user());
    }
    return connect(guest);
  }
}
