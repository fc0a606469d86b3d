package dev.firn.it.feed;

import static dev.firn.it.feed.Feeds.OTHER_WRITE;
import static dev.firn.it.feed.Feeds.signal;
import static dev.firn.it.harness.Vendor.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.cache.CacheCase;
import dev.firn.it.cache.Read;
import dev.firn.it.harness.Await;
import dev.firn.it.harness.Child;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.Task;
import dev.firn.it.harness.Threads;
import dev.firn.it.harness.UnderFirn;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;

/** An outside write ends the results that depend on it, and no others. */
@UnderFirn({Feeds.CACHE, Feeds.ALL_QUERIES, Feeds.FEED})
class ExplanationsIT extends CacheCase {
  private static final String BIG_WRITE = "update big set n = n + 1 where n >= 2000";

  private Read big;

  @Override
  @BeforeEach
  protected void createTables(Database database) throws Exception {
    Feeds.allow(database);
    super.createTables(database);
    big = Feeds.follow(db, reader);
  }

  @On(POSTGRES)
  void transactionsOfEveryBuild() throws Exception {
    String prepared = " '" + db.name() + "'";
    for (String template :
        List.of(
            "%s",
            "begin; savepoint a; savepoint b; %s; release b; release a; commit",
            "begin; savepoint a; delete from big; rollback to a; %s; commit",
            "do $$ begin %s; exception when others then null; end $$",
            "begin; set local synchronous_commit = off; %s; commit",
            "begin; %s; prepare transaction" + prepared + "\ncommit prepared" + prepared)) {
      spares(() -> db.outside(template.formatted(OTHER_WRITE).lines().toArray(String[]::new)));
      ends(big, () -> db.outside(template.formatted(BIG_WRITE).lines().toArray(String[]::new)));
    }
  }

  @On(POSTGRES)
  void aTransactionCountsWhenItCommitsAndNoSooner() throws Exception {
    spares(() -> db.outside("begin", BIG_WRITE, "rollback"));
    spares(
        () -> {
          db.outside("begin", "savepoint a", BIG_WRITE, "release a");
          own(BUMP);
        });
    spares(() -> db.outside("prepare transaction '" + db.name() + "'"));
    ends(big, () -> db.outside("commit prepared '" + db.name() + "'"));
  }

  @On(POSTGRES)
  void aCommentEndsALookUpOfTheSchema() throws Exception {
    Task.Returning<List<String>> lookUp =
        () -> Sql.rows(reader.getMetaData().getTables(null, "public", "t", null));
    Metrics.untilHit(lookUp::call);
    db.outside("comment on table t is 'remark'");
    assertThat(lookUp.call()).singleElement().asString().contains("remark");
  }

  @On(POSTGRES)
  void anotherDatabaseCanChangeOnlyTheRoles() throws Exception {
    Database elsewhere = db.asAdmin().at(db.url().replace(db.name(), "postgres"));
    spares(() -> elsewhere.outside("create table " + db.name() + " as select 1 as n"));
    spares(() -> elsewhere.outside("update " + db.name() + " set n = 2"));

    Database guest = db.newUser();
    elsewhere.outside("grant " + db.user() + " to " + guest.user());
    new Read(guest.connect(), big.toString())
        .cached()
        .follows(() -> elsewhere.outside("revoke " + db.user() + " from " + guest.user()));
  }

  @On(POSTGRES)
  void ddlAmongPlainWrites() throws Exception {
    db.outside("create view v as select max(n) from big");
    String replace = "create or replace view v as select max(n) + %d as max from big";
    read("select * from v")
        .cached()
        .follows(() -> db.outside("begin", OTHER_WRITE, replace.formatted(1), "commit"))
        .cached()
        .follows(
            () -> db.outside("begin", OTHER_WRITE, "savepoint a", replace.formatted(2), "commit"))
        .cached()
        .follows(() -> db.outside("begin", OTHER_WRITE, "truncate big, t", "commit"));
  }

  @On(POSTGRES)
  void aTriggerThatCameAndWentBetweenTwoProbes() throws Exception {
    String create = "create trigger spill after update on other execute function spill()";
    String drop = "drop trigger spill on other";
    db.outside(
        "create function spill() returns trigger language plpgsql"
            + " as 'begin insert into big values (5000); return null; end'",
        create, // A table's first trigger leaves a mark in the catalog.
        drop);
    big.cached();
    own(OTHER_WRITE);
    ends(
        big,
        () -> {
          db.outside(create);
          own(OTHER_WRITE);
          db.outside(drop);
        });
  }

  @On(POSTGRES)
  void aTableThatHidAnotherBetweenTwoProbes() throws Exception {
    db.outside("create schema front");
    Sql.run(reader, "set search_path = front, public");
    // The query waits for the first table, and looks for the second only then.
    Read both = read("select count(*) from other, big where big.n > ?", 0);
    read(both.toString(), 1).cached();
    db.outside("begin", "lock other");
    Future<List<String>> hidden = Threads.start(both::answer);
    String waiting = "select 1 from pg_locks where not granted and relation = 'other'::regclass";
    Await.until("the query", () -> !db.outsideRows(waiting).isEmpty());
    db.outside("create table front.big (n int)", "commit");
    assertThat(hidden.get()).containsExactly("0");
    db.outside("drop table front.big");

    assertThat(both.cached().answer()).containsExactly("2000");
  }

  @On(POSTGRES)
  void plainWritesCostNoLookAtTheCatalog() throws Exception {
    String scans =
        """
        /* firn:no-cache */ select seq_scan + idx_scan from pg_stat_xact_all_tables
        where relname = 'pg_ts_dict'""";
    reader.setAutoCommit(false);
    Sql.value(reader, scans);
    big.cached();
    String before = Sql.value(reader, scans);
    spares(() -> db.outside(OTHER_WRITE));
    assertThat(Sql.value(reader, scans)).isEqualTo(before);
    spares(() -> db.outside("select lo_unlink(lo_create(0))"));
    assertThat(Sql.value(reader, scans)).isNotEqualTo(before);
  }

  @On(POSTGRES)
  void unloggedTablesChangeWithEveryTransaction() throws Exception {
    db.outside("create unlogged table scratch as select * from big");
    String write = "update scratch set n = n + 1";
    Read scratch = read("select max(n) from scratch");
    ends(scratch, () -> db.outside(write));
    ends(scratch, () -> db.outside("begin", write, OTHER_WRITE, "commit"));
    spares(() -> db.outside(write, OTHER_WRITE));
  }

  @On(POSTGRES)
  void partitionsAndMaterialisedViews() throws Exception {
    db.outside(
        "create table parted (n int) partition by range (n)",
        "create table low partition of parted for values from (0) to (5000)",
        "create table high partition of parted for values from (5000) to (9000)",
        "insert into parted select n from big",
        "create materialized view kept as select n from parted",
        "create unique index on kept (n)");
    Read low = read("select max(n) from low");
    assertThat(Feeds.missesAfter(low, () -> db.outside("insert into parted values (5000)")))
        .isEmpty();
    ends(read("select max(n) from parted"), () -> db.outside("insert into high values (5001)"));
    ends(low, () -> db.outside("update parted set n = 6000 where n = 2000"));
    ends(
        read("select max(n) from kept"),
        () -> db.outside("refresh materialized view concurrently kept"));
  }

  @On(POSTGRES)
  void oddNames() throws Exception {
    db.outside("create schema \"a.b: \"");
    for (String name :
        List.of(
            "\"Mixed Case\"",
            "\"order\"",
            "\"a.b: \".\"c\"\", public.big: UPDATE:\"",
            "\"two\nlines\"",
            "\"größe_表\"",
            "cost$")) {
      db.outside("create table " + name + " as select * from big");
      Task write = () -> db.outside("insert into " + name + " values (1)");
      ends(read("select count(*) from " + name), write);
      assertThat(Feeds.missesAfter(big, write)).as(name).isEmpty();
    }
  }

  @On(POSTGRES)
  void valuesAreNeitherNamesNorLogged() throws Exception {
    String text = "E'marker\\ntable public.big: UPDATE: n[integer]:1\\nCOMMIT 1'";
    db.outside("create table notes (text text)");
    spares(() -> db.outside("insert into notes values (" + text + "), ('table public.big: ')"));
    spares(
        () ->
            db.outside(
                "select pg_logical_emit_message(true, 'table public.big: ', " + text + ")",
                "select pg_logical_emit_message(false, 'table public.big: ', " + text + ")",
                OTHER_WRITE));
    assertThat(Child.output()).doesNotContain("marker").doesNotContain(db.password());
  }

  @On(POSTGRES)
  void aLateFeedCostsHitsAndThenResultsButNoAnswer() throws Exception {
    String sender = Feeds.slots(db).get(0);
    signal("STOP", sender);
    try {
      db.outside(OTHER_WRITE);
      assertThat(big.reason()).isEqualTo("unproven");
      signal("CONT", sender);
      assertThat(Metrics.during(big::cached).reasons()).doesNotContainKey("invalidated");

      signal("STOP", sender);
      Metrics stalled = Metrics.during(() -> big.follows(() -> db.outside(BIG_WRITE)).cached());
      assertThat(stalled.invalidations()).containsKey("unexplained");
      big.isCurrent();
    } finally {
      signal("CONT", sender);
    }
  }

  @On(POSTGRES)
  void oneSlotServesAllUrlsAndComesBackWhenItIsLost() throws Exception {
    Database alias = db.at(db.url().replace("127.0.0.1", "localhost")).withOption("ssl=false");
    Feeds.follow(db, alias.connect());
    List<String> slot = Feeds.slots(db);

    db.asAdmin().outside("select pg_terminate_backend(" + slot.get(0) + ")");
    Await.until("the slot to go", () -> !Feeds.slots(db).equals(slot));
    big.follows(() -> db.outside(BIG_WRITE));
    Feeds.follow(db, reader);
    assertThat(Feeds.slots(db)).hasSize(1).isNotEqualTo(slot);
  }

  private void spares(Task write) throws Exception {
    assertThat(Feeds.missesAfter(big, write)).isEmpty();
    big.isCurrent();
  }

  private static void ends(Read read, Task write) throws Exception {
    read.cached();
    Metrics after = Metrics.during(() -> read.follows(write).cached().isCurrent());
    assertThat(after.invalidations()).containsKey("outside_write");
  }
}
