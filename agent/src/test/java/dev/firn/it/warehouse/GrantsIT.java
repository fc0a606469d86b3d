package dev.firn.it.warehouse;

import static dev.firn.it.harness.Vendor.POSTGRES;
import static dev.firn.it.warehouse.AnswersIT.failureOf;
import static dev.firn.it.warehouse.Copies.SALES;
import static dev.firn.it.warehouse.Copies.TOTAL;
import static dev.firn.it.warehouse.Copies.ask;
import static dev.firn.it.warehouse.Copies.assertServed;
import static dev.firn.it.warehouse.Copies.outcomeOf;
import static dev.firn.it.warehouse.Copies.untilServed;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Database;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.UnderFirn;
import java.sql.Connection;

/** One copy serves every user who may read it, and no other. */
@UnderFirn({Copies.CACHE, Copies.AT_ANY_COST, Copies.DIRECTORY})
class GrantsIT {
  private static final String DENIED = "42501";
  private static final String ALL = "select sum(amount), sum(secret) from sales where id <> ?";

  @On(POSTGRES)
  void eachUserGetsWhatTheirGrantsAllow(Database db) throws Exception {
    Database clerk = db.newUser();
    Database stranger = db.newUser();
    db.outside(SALES);
    db.outside("grant select (id, amount) on sales to " + clerk.user());
    Connection limited = clerk.connect();
    untilServed(db.connect(), ALL);
    long copies = Copies.made();

    assertThat(outcomeOf(() -> ask(limited, TOTAL))).isEqualTo("served");
    assertThat(Copies.made()).isEqualTo(copies);
    assertThat(failureOf(() -> ask(limited, ALL))).isEqualTo(DENIED);
    assertThat(failureOf(() -> ask(stranger.connect(), TOTAL))).isEqualTo(DENIED);

    db.outside("revoke select on sales from " + clerk.user());
    assertThat(failureOf(() -> ask(limited, TOTAL))).isEqualTo(DENIED);
  }

  @On(POSTGRES)
  void aUserWithColumnGrantsHasACopyMadeOfThoseAlone(Database db) throws Exception {
    Database clerk = db.newUser();
    db.outside(SALES);
    db.outside("grant select (id, amount) on sales to " + clerk.user());
    ask(db.connect(), ALL);

    assertServed(db, clerk.connect(), TOTAL);
  }

  @On(POSTGRES)
  void theRoleCountsAndNotTheLogin(Database db) throws Exception {
    Database clerk = db.newUser();
    db.outside(SALES);
    db.asAdmin()
        .outside(
            "alter role " + clerk.user() + " noinherit",
            "grant " + db.user() + " to " + clerk.user());
    Connection connection = clerk.connect();
    Sql.run(connection, "set role " + db.user());
    assertServed(db, connection, TOTAL);

    Sql.run(connection, "reset role");
    assertThat(failureOf(() -> ask(connection, TOTAL))).isEqualTo(DENIED);
  }

  @On(POSTGRES)
  void aRevokedFunctionIsNotComputed(Database db) throws Exception {
    db.outside(SALES);
    db.asAdmin().outside("revoke execute on function sum(numeric) from public");
    untilServed(db.asAdmin().connect(), TOTAL);

    assertThat(failureOf(() -> ask(db.connect(), TOTAL))).isEqualTo(DENIED);
  }

  @On(POSTGRES)
  void theSearchPathPicksTheTable(Database db) throws Exception {
    db.outside(SALES);
    db.outside("create schema s", "create table s.sales as select * from sales where id = 1");
    Connection connection = db.connect();
    untilServed(connection, TOTAL);

    connection.setSchema("s");
    Copies.until("served", () -> assertThat(ask(connection, TOTAL)).containsExactly("1.25"));
  }

  @On(POSTGRES)
  void rowSecurityAndViewsAreLeftToTheDatabase(Database db) throws Exception {
    db.outside(SALES);
    db.outside("create view few as select * from sales where id = 1");
    Connection connection = db.connect();
    untilServed(connection, TOTAL);
    assertThat(outcomeOf(() -> ask(connection, "select sum(amount) from few where id <> ?")))
        .isEqualTo("relation");

    db.outside(
        "alter table sales enable row level security, force row level security",
        "create policy one on sales using (id = 1)");
    Copies.until("row_security", () -> assertThat(ask(connection, TOTAL)).containsExactly("1.25"));
  }
}
