package dev.firn.it.warehouse;

import static dev.firn.it.harness.Vendor.POSTGRES;
import static dev.firn.it.warehouse.Copies.SALES;
import static dev.firn.it.warehouse.Copies.TOTAL;
import static dev.firn.it.warehouse.Copies.ask;
import static dev.firn.it.warehouse.Copies.assertServed;
import static dev.firn.it.warehouse.Copies.outcomeOf;
import static dev.firn.it.warehouse.Copies.untilServed;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Database;
import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.Threads;
import dev.firn.it.harness.UnderFirn;
import java.sql.Connection;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;

/** A changed table is not served until its copy is current. */
@UnderFirn({Copies.CACHE, Copies.AT_ANY_COST, Copies.DIRECTORY})
class ChangesIT {
  @On(POSTGRES)
  void everyWriteIsSeenAtOnceAndThenServedAgain(Database db) throws Exception {
    db.outside(SALES);
    Connection connection = db.connect();
    assertServed(db, connection, TOTAL);
    for (String write :
        List.of(
            "update sales set amount = amount + 1",
            "alter table sales alter amount type numeric(12, 3)",
            "delete from sales where id = (select max(id) from sales)")) {
      db.outside(write);
      assertServed(db, connection, TOTAL);
      Sql.run(connection, write);
      assertServed(db, connection, TOTAL);
    }
    db.outside("truncate sales");
    assertServed(db, connection, TOTAL);
  }

  @On(POSTGRES)
  void aWriteToAPartitionOrByACascadeEndsTheCopy(Database db) throws Exception {
    db.outside(
        "create table owners as select generate_series(1, 3) id",
        "alter table owners add primary key (id)",
        "create table pets (id int references owners on delete cascade) partition by list (id)",
        "create table some_pets partition of pets default",
        "insert into pets values (1), (2), (3)");
    Connection connection = db.connect();
    String query = "select sum(id) from pets where id <> ?";
    assertServed(db, connection, query);

    Sql.update(connection, "insert into some_pets values (3)");
    assertServed(db, connection, query);
    Sql.update(connection, "delete from owners where id = 3");
    assertServed(db, connection, query);
  }

  @On(POSTGRES)
  void aWriteToAnotherTableSparesTheCopy(Database db) throws Exception {
    db.outside(SALES);
    db.outside("create table other (id int)");
    Connection connection = db.connect();
    untilServed(connection, TOTAL);

    Sql.update(connection, "insert into other values (1)");
    assertThat(outcomeOf(() -> ask(connection, TOTAL))).isEqualTo("served");
  }

  @On(POSTGRES)
  void aTransactionSeesItsOwnWriteAndNobodyElseDoes(Database db) throws Exception {
    db.outside(SALES);
    Connection writer = db.connect();
    Connection reader = db.connect();
    writer.setAutoCommit(false);
    Sql.update(writer, "update sales set amount = 1");
    assertServed(db, reader, TOTAL);
    assertThat(ask(writer, TOTAL)).containsExactly("10.00");

    writer.commit();
    assertThat(ask(reader, TOTAL)).containsExactly("10.00");
  }

  /** A fault in the engine's native code would end the JVM. */
  @On(POSTGRES)
  void copiesAreDeletedUnderTheirReaders(Database db) throws Exception {
    db.outside("create table n as select generate_series(1, 500) id");
    String query = "select count(*) from n a, n b where a.id + b.id <> ?";
    Connection connection = db.connect();
    Connection reader = db.connect();
    AtomicBoolean done = new AtomicBoolean();
    Future<?> reading =
        Threads.start(
            () -> {
              while (!done.get()) {
                assertThat(ask(reader, query)).containsExactly("250000");
              }
              return null;
            });
    try {
      for (int i = 0; i < 4; i++) {
        Sql.update(connection, "update n set id = id where id = 1");
        untilServed(connection, query);
      }
    } finally {
      done.set(true);
    }
    reading.get();
    assertThat(Metrics.scrape(Metrics.FAULTS).faults()).isEmpty();
  }

  /** Each transfer keeps the sum of two tables, whose copies are made at different times. */
  @On(POSTGRES)
  void copiesMadeAmidWritesNeverShowAStaleOrTornState(Database db) throws Exception {
    db.outside("create table a as select 0 id", "create table b as select 0 id");
    Connection connection = db.connect();
    String query = "select a.id, a.id + b.id from a, b where a.id <> ?";
    Random random = new Random(1);
    for (int moved = 1; moved <= 12; moved++) {
      db.outside("update a set id = id + 1; update b set id = id - 1");
      for (int reads = random.nextInt(40); reads >= 0; reads--) {
        assertThat(ask(connection, query)).containsExactly(moved + "|0");
      }
    }
    assertServed(db, connection, query);
  }
}
