package dev.firn.it.warehouse;

import static dev.firn.it.harness.Vendor.POSTGRES;
import static dev.firn.it.warehouse.Copies.ask;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.it.harness.Database;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.Task;
import dev.firn.it.harness.UnderFirn;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;

/** A staleness bound allows an earlier state of the database, but not one that never was. */
@UnderFirn({Copies.CACHE, Copies.AT_ANY_COST, Copies.DIRECTORY, "firn.cache.staleness=1h"})
class UnderBoundIT {
  @On(POSTGRES)
  void copiesFromEitherSideOfACommitAreNeverJoined(Database db) throws Exception {
    db.outside("create table a as select 0 id", "create table b as select 0 id");
    Connection connection = db.connect();
    Copies.untilServed(connection, "select id from a where id <> ?");

    db.outside("update a set id = 1; update b set id = -1");
    String sum = "select a.id + b.id from a, b where a.id <> ?";
    Copies.until("served", () -> assertThat(ask(connection, sum)).containsExactly("0"));

    Sql.update(connection, "update b set id = 5");
    assertThat(ask(connection, sum)).containsExactly("6");
  }

  @On(POSTGRES)
  void aRoleThatCameAndWentBetweenTwoProbesLeavesNoAccess(Database db) throws Exception {
    Database guest = db.newUser();
    db.outside(Copies.SALES);
    Connection owner = db.connect();
    Connection borrower = guest.connect();
    assertThatThrownBy(() -> ask(borrower, Copies.TOTAL)).isInstanceOf(SQLException.class);
    Copies.untilServed(owner, Copies.TOTAL);

    db.asAdmin().outside("grant " + db.user() + " to " + guest.user());
    Copies.untilServed(borrower, Copies.TOTAL);
    db.asAdmin().outside("revoke " + db.user() + " from " + guest.user());
    Sql.run(owner, "set work_mem = '5MB'"); // No bound applies to its next query.
    Copies.untilServed(owner, Copies.TOTAL);

    assertThatThrownBy(() -> ask(borrower, Copies.TOTAL))
        .hasFieldOrPropertyWithValue("SQLState", "42501");
  }

  @On(POSTGRES)
  void answersDoNotMakeABusyTransactionLookIdle(Database db) throws Exception {
    db.outside(Copies.SALES);
    Connection connection = db.connect();
    Copies.untilServed(connection, Copies.TOTAL);

    Sql.run(connection, "set idle_in_transaction_session_timeout = 1500", "begin");
    long end = System.nanoTime() + Duration.ofSeconds(2).toNanos();
    Task busy =
        () -> {
          while (System.nanoTime() < end) {
            assertThat(ask(connection, Copies.TOTAL)).containsExactly("68.75");
            Thread.sleep(20);
          }
          Sql.run(connection, "commit");
        };
    assertThat(Copies.outcomeOf(busy)).isEqualTo("served");
  }
}
