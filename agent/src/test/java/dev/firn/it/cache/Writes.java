package dev.firn.it.cache;

import static dev.firn.it.harness.Vendor.H2;
import static dev.firn.it.harness.Vendor.H2_SERVER;
import static dev.firn.it.harness.Vendor.POSTGRES;
import static dev.firn.it.harness.Vendor.SQLITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Database;
import dev.firn.it.harness.On;
import dev.firn.it.harness.UpdateCounter;
import java.util.List;

/** Every way for SQL to change an answer. Subclasses say who sends it. */
public abstract class Writes extends CacheCase {
  protected abstract void write(String... statements) throws Exception;

  @On
  void plainWrites() throws Exception {
    followsEach(
        ALL,
        "insert into t values (3, 30)",
        "UPDATE t SET n = 0 WHERE id = 1",
        "/* select */ delete from t where id = 2",
        "-- select\n insert into t select id + 10, n from u",
        "update t set n = 7 + (select max(n) from u)",
        on(SQLITE) ? "delete from t" : "truncate table t");
  }

  @On
  void theVendorsOwnWrites() throws Exception {
    String merge = "merge into t using u on t.id = u.id when matched then update set n = t.n + 1";
    String upsert = "insert into t values (1, 0) on conflict (id) do update set n = t.n + 1";
    switch (db.vendor()) {
      case POSTGRES -> {
        write(
            "create procedure bump() language sql as '" + BUMP + "'",
            "create function bumped() returns int language sql as '" + BUMP + "; select 1'",
            "prepare bump as " + BUMP);
        followsEach(
            ALL,
            merge,
            upsert,
            "call bump()",
            "execute bump",
            "select bumped()",
            "values (bumped())",
            "update u set n = bumped()",
            "update u set n = 5 where bumped() = 0",
            "explain analyze " + BUMP,
            "explain (analyze, costs off) " + BUMP,
            "explain analyze select bumped()",
            "do $$ begin " + BUMP + "; end $$",
            "with w as (" + BUMP + " returning id) select * from w",
            "with w as (" + BUMP + " returning id) update u set n = 2 where false",
            "with t as (select 1) " + BUMP,
            "select 1; " + BUMP,
            "update u set n = 3; " + BUMP,
            "begin; " + BUMP + "; commit",
            "update only public.t as u set n = n + 1",
            "update U&\"\\0074\" set n = n + 1",
            "create table copied as select bumped()");
      }
      case MARIADB, MYSQL -> {
        write("create procedure bump() " + BUMP, "prepare bump from '" + BUMP + "'");
        followsEach(
            ALL,
            "replace into t values (1, 0)",
            "insert into t values (1, 0) on duplicate key update n = n + 1",
            "update u join t on t.id = u.id set t.n = t.n + 1",
            "update u, t set t.n = t.n + 1",
            "/*! " + BUMP + " */",
            "call bump()",
            "execute bump",
            "delete x from u join t x on x.id = u.id");
      }
      case H2, H2_SERVER ->
          followsEach(
              ALL,
              merge,
              "merge into t key (id) values (1, 0)",
              "select * from final table (" + BUMP + ")",
              "explain analyze " + BUMP,
              "execute immediate '" + BUMP + "'",
              "select 1; " + BUMP);
      case HSQLDB, DERBY -> followsEach(ALL, merge);
      case SQLITE ->
          followsEach(ALL, upsert, "replace into t values (1, 0)", "with w as (select 1) " + BUMP);
    }
  }

  @On(POSTGRES)
  void writesUnderAnotherName() throws Exception {
    write("create schema app", "create table app.t as select * from t", "set search_path = app");
    followsEach(
        "select sum(n) from app.t",
        BUMP,
        "update \"app\".\"t\" set n = n + 1",
        "update APP . T set n = n + 1",
        "update " + db.name() + ".app.t set n = n + 1");
  }

  @On
  void cascades() throws Exception {
    write(
        "create table child (id int primary key, t int,"
            + " foreign key (t) references t (id) on delete cascade on update cascade)",
        "create table grandchild (child int,"
            + " foreign key (child) references child (id) on delete set null)",
        "insert into child values (1, 1), (2, 2)",
        "insert into grandchild values (1), (2)");
    followsEach("select sum(t) from child", "update t set id = 5 where id = 1");
    followsEach("select count(child) from grandchild", "delete from t where id = 2");
  }

  @On
  void triggersAndViews() throws Exception {
    Read total = read("select sum(n) from t").cached();
    total.follows(() -> write(BUMP));
    write(UpdateCounter.ddl(db.vendor(), "t"));
    write("create view v as select n from t_log", "create view w as select n + 1 as n from v");
    followsEach("select n from t_log", BUMP);
    followsEach("select n from w", BUMP);
  }

  @On(except = {H2, H2_SERVER, SQLITE})
  void writesThroughAView() throws Exception {
    write("create view v as select * from t", "create view w as select * from v");
    followsEach(ALL, "update w set n = 0", "insert into v values (3, 3)");
  }

  @On(POSTGRES)
  void partitionsAndInheritance() throws Exception {
    write(
        "create table p (k int, n int) partition by list (k)",
        "create table p1 partition of p for values in (1)",
        "create table p2 partition of p for values in (2) partition by list (n)",
        "create table p2x partition of p2 default",
        "create table heir () inherits (t)");
    followsEach(
        "select sum(n) from p", "insert into p1 values (1, 1)", "insert into p2x values (2, 2)");
    followsEach("select sum(n) from p2x", "insert into p values (2, 4)", "update p set k = 2");
    followsEach("select sum(n) from p", "alter table p detach partition p2");
    write(
        "create table keyed (k int primary key) partition by list (k)",
        "create table keyed1 partition of keyed default",
        "create table child (k int references keyed on delete cascade on update cascade)",
        "insert into keyed values (1)",
        "insert into child values (1)");
    write(UpdateCounter.ddl(POSTGRES, "keyed"));
    followsEach("select n from keyed_log", "update keyed1 set k = 2");
    followsEach("select k from child", "update keyed1 set k = 3", "delete from keyed1");
    followsEach(ALL, "insert into heir values (3, 3)");
    followsEach("select n from heir", BUMP);
    followsEach(ALL, "alter table heir no inherit t");
  }

  @On(POSTGRES)
  void writesHiddenInTheSchema() throws Exception {
    write(
        "create function bumped() returns int language sql as '" + BUMP + "; select 1'",
        "create function bump() returns trigger language plpgsql"
            + " as 'begin perform bumped(); return null; end'",
        "create table by_default (n int default bumped())",
        "create table by_check (n int check (n = bumped()))",
        "create domain bumping as int check (value = bumped())",
        "create table by_domain (n bumping)",
        "create table by_rule (n int)",
        "create rule r as on insert to by_rule do instead " + BUMP,
        "create table by_statement (n int)",
        "create trigger s after update on by_statement execute function bump()",
        "create table at_commit (n int)",
        "create constraint trigger d after insert on at_commit initially deferred"
            + " for each row execute function bump()",
        "create table by_policy (n int)",
        "alter table by_policy enable row level security, force row level security",
        "create policy p on by_policy with check (bumped() = 1)",
        "create table by_reading as select 1 as n",
        "alter table by_reading enable row level security, force row level security",
        "create policy p on by_reading using (bumped() = 1)",
        "create table by_cascade (u int references u on delete cascade)",
        "insert into by_cascade values (1)",
        "create trigger c after delete on by_cascade for each row execute function bump()",
        "create table parted (n int) partition by list (n)",
        "create table part partition of parted default",
        "create trigger p after insert on part for each row execute function bump()",
        "create view by_view as select bumped() as n",
        "create function bumped(int, int) returns int language sql as 'select bumped()'",
        "create operator ### (leftarg = int, rightarg = int, function = bumped)",
        "create function bumped(u) returns int language sql as 'select bumped()'");
    followsEach(
        ALL,
        "insert into by_default default values",
        "insert into by_check values (1)",
        "insert into by_domain values (1)",
        "select 1::bumping",
        "insert into by_rule values (1)",
        "update by_statement set n = 1 where false",
        "insert into at_commit values (1)",
        "insert into by_policy values (1)",
        "update u set n = (select n from by_reading)",
        "insert into parted values (1)",
        "select n from by_view",
        "update u set n = (select n from by_view)",
        "select n ### 1 from u",
        "select u.bumped from u",
        "delete from u");
  }

  @On
  void schemaChanges() throws Exception {
    write("create view v as select n from t");
    read("select * from v")
        .cached()
        .follows(() -> write("drop view v", "create view v as select n from u"));
    followsEach("select * from v", "update u set n = 2", "drop view v");
    followsEach("select * from t", "alter table t add column m int default 7");
    read(ALL)
        .cached()
        .follows(() -> write("alter table t rename to x", "alter table u rename to t"));
    followsEach(ALL, BUMP, "drop table t");
  }

  @On(POSTGRES)
  void schemaChangesBesideTheTable() throws Exception {
    write(
        "create type mood as enum ('sad')",
        "create table moods as select 'sad'::mood as m",
        "create materialized view m as select sum(n) from t",
        "create unlogged table scratch (n int)",
        BUMP);
    followsEach("select count(*) from scratch", "insert into scratch values (1)");
    read("select * from m").follows(() -> write("refresh materialized view m"));
    read("select m from moods").follows(() -> write("alter type mood rename value 'sad' to 'ok'"));
    Read rounded = read("select round(n, 1) from u").repeated().repeated().cached();
    write("create function round(int, int) returns int language sql as 'select 42'");
    assertThat(new Read(db.connect(), rounded.repeated().toString()).answer())
        .containsExactly("42");
  }

  /** PostgreSQL lets a prepared statement go on reading the table that it first found. */
  @On(POSTGRES)
  void aNewTableThatHidesTheOld() throws Exception {
    write("create schema " + db.user());
    Read prepared = read(ALL).repeated().repeated().cached();
    for (int i = 0; i < 8; i++) {
      prepared.follows(() -> write(BUMP));
    }
    write("create table " + db.user() + ".t as select * from u");
    prepared.repeated();
    assertThat(new Read(db.connect(), ALL).answer()).containsExactly("1|1");
    prepared.follows(() -> write("drop schema " + db.user() + " cascade", BUMP));
  }

  @On(POSTGRES)
  void rowSecurityThatIsTurnedOn() throws Exception {
    followsEach(ALL, "alter table t enable row level security, force row level security");
  }

  @On(POSTGRES)
  void aWriteMixedWithDdl() throws Exception {
    write("create view v as select n from t");
    followsEach(
        "select sum(n) from v",
        "begin; update u set n = 2; create or replace view v as select -n as n from t; commit");
  }

  @On(except = SQLITE)
  void aRevokedGrant() throws Exception {
    Database guest = db.newUser();
    write("grant select on t to " + guest.user());
    new Read(connect(guest), ALL)
        .cached()
        .follows(() -> write("revoke select on t from " + guest.user()));
  }

  @On
  void aTableNamedInOneClauseOnly() throws Exception {
    String u = "(select max(n) from u)";
    for (String query :
        List.of(
            "select " + u + " from t",
            "select id from t where id = " + u,
            "select id from t order by abs(id - " + u + ")",
            "select id from t group by id having id = " + u,
            "select t.id from t join t x on x.id = " + u + " and t.id = x.id",
            "select case when id = " + u + " then 1 end from t order by id",
            "select id, rank() over (order by abs(id - " + u + ")) from t order by id",
            "select id from t union all select n from u order by 1",
            "with c as " + u + " select * from c",
            "select u.id, " + u + " from t u order by 1",
            "select x.n from t, u x",
            "select x.n from (t cross join u x)")) {
      followsAWriteToU(query);
    }
  }

  @On(POSTGRES)
  void aTableHiddenByPostgresSyntax() throws Exception {
    String u = "(select max(n) from u)";
    for (String query :
        List.of(
            "select id from t order by id limit " + u,
            "select id from t order by id offset " + u,
            "select count(*) from t group by id <= " + u,
            "select array_agg(id order by abs(id - " + u + "))::text from t",
            "select count(*) filter (where id <= " + u + ") from t",
            "select '[1, 2, 3]'::jsonb -> " + u + " from t",
            "select timestamp '2020-01-01' at time zone ('UTC+' || " + u + ") from t",
            "select E'a\\'', " + u + " from t -- '",
            "select $a$ ' $a$, " + u + " from t -- '",
            "select /* /* */ ' */ " + u + " from t -- '",
            "select '\\', " + u + " from t -- '",
            "select 1 -- \r, " + u + "\n from t",
            "select id from t where (id, id) in (select n, n from (table u) x)",
            "select x.n from t, lateral (select n from only u) x",
            "with u as (select n from u) select n from u, (select 1 from t) x")) {
      followsAWriteToU(query);
    }
    for (String name : List.of("U&\"\\0075\"", "U&\"!0075\" uescape '!'")) {
      read("select x.n from t, " + name + " x").follows(() -> write("update u set n = 3 - n"));
    }
  }

  @On(POSTGRES)
  void namesThatTheServerShortensOrDoesNotFold() throws Exception {
    for (String name : List.of("x".repeat(70), "\"a\"\"b\"", "Été", "\"U\"", "a$b", "value")) {
      write("create table " + name + " (m int)");
      read("select count(*) from t, " + name)
          .follows(() -> write("insert into " + name + " values (1)"));
    }
  }

  @On(except = {POSTGRES, H2, H2_SERVER, SQLITE})
  void aTableHiddenByMySqlSyntax() throws Exception {
    for (String hidden : List.of("1 /*! + %s */", "1--%s", "'a\\'', %s", "1 # '\n, %s")) {
      read("select " + hidden.formatted("(select n from `u`)") + " from t")
          .follows(() -> write("update u set n = 3 - n"));
    }
  }

  private void followsAWriteToU(String query) throws Exception {
    followsEach(query, "update u set n = 3 - n");
  }

  private void followsEach(String query, String... writes) throws Exception {
    for (String sql : writes) {
      try {
        read(query).cached().follows(() -> write(sql));
      } catch (AssertionError e) {
        throw new AssertionError("Around " + sql + ": " + e.getMessage(), e);
      }
    }
  }
}
