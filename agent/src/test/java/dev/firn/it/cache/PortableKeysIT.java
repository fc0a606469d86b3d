package dev.firn.it.cache;

import static dev.firn.it.cache.Read.NO_CACHE;
import static dev.firn.it.harness.Vendor.DERBY;
import static dev.firn.it.harness.Vendor.HSQLDB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Database;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Portably;
import dev.firn.it.harness.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;

@Portably(tests = {"databasesShareNone"})
class PortableKeysIT extends KeysIT {
  @On
  void connectionsThatWereOpenedAlikeShare() throws Exception {
    Connection second = db.connect();
    Connection other = db.at(db.url() + ";property=other").connect();
    new Read(second, "select n from u").cached(); // A new connection takes a new lease.
    new Read(other, "select n from u").cached();
    read(ALL).cached();
    assertThat(new Read(second, ALL).reason()).isEqualTo(Read.HIT);
    assertThat(new Read(other, ALL).reason()).isNotEqualTo(Read.HIT);
  }

  @On(HSQLDB)
  void usersAndGrants() throws Exception {
    Database guest = db.newUser();
    read(ALL).cached();
    Read theirs = new Read(guest.connect(), ALL);
    assertThat(theirs.answer()).containsExactly("error 42501");
    own("grant select on t to " + guest.user());
    theirs.cached().follows(() -> own("revoke select on t from " + guest.user() + " cascade"));
  }

  @On
  void theSchemaCountsAlsoForAStatementFromBeforeItChanged() throws Exception {
    String home = reader.getSchema();
    own(
        "create schema other",
        "create table other.t (id int, n int)",
        "insert into other.t values (7, 7)");
    PreparedStatement early = reader.prepareStatement(ALL);
    PreparedStatement uncached = reader.prepareStatement(NO_CACHE + ALL);
    read(ALL).cached().follows(() -> reader.setSchema("OTHER"));
    for (int i = 0; i < 3; i++) {
      assertThat(Sql.rows(early.executeQuery())).isEqualTo(Sql.rows(uncached.executeQuery()));
      assertThat(read(ALL).answer()).containsExactly("7|7");
    }
    read(ALL).cached().follows(() -> Sql.run(reader, "set schema " + home));
  }

  @On(HSQLDB)
  void whatASessionSetsStaysItsOwn() throws Exception {
    own("create table moments (m timestamp)", "insert into moments values ('2020-01-01 12:00:00')");
    String local = "select cast(m as timestamp with time zone) from moments";
    Connection second = db.connect();
    read(local)
        .repeated()
        .follows(() -> Sql.run(reader, "set time zone interval '5:00' hour to minute"));
    new Read(second, local).isCurrent();
  }

  @On
  void temporaryTablesAreNotCached() throws Exception {
    String name = on(HSQLDB) ? "scratch" : "session.scratch";
    Sql.run(
        reader,
        on(HSQLDB)
            ? "create global temporary table scratch (n int) on commit preserve rows"
            : "declare global temporary table scratch (n int) on commit preserve rows not logged");
    read("select n from " + name).bypasses("temporary_table");
  }

  @On
  void aDirtyReaderIsNotServed() throws Exception {
    read(ALL).cached();
    reader.setTransactionIsolation(Connection.TRANSACTION_READ_UNCOMMITTED);
    read(ALL).isCurrent();
    if (on(DERBY)) { // HSQLDB raises the level.
      read(ALL).bypasses("isolation_level");
    }
  }
}
