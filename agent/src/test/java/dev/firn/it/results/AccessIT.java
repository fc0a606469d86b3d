package dev.firn.it.results;

import static dev.firn.it.harness.Vendor.POSTGRES;
import static dev.firn.it.harness.Vendor.SQLITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.it.harness.Database;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;

/** Which results are kept, and for whom. */
class AccessIT extends ResultsCase {
  private static final String NOT_YOURS = "has expired, or is not from this user";

  @On
  void onlyEligibleResultsAreKept() throws Exception {
    isRefused(reader, idOf(reader, "select n, current_timestamp from t"), "volatile");
    isRefused(reader, idOf(reader, ALL + " /* firn:no-cache */"), "hint");
    isRefused(reader, idOf(reader, "select 1"), "no_table");
    Sql.update(reader, BUMP);
    isRefused(reader, Sql.value(reader, "select last_query_id()"), "write");
    assertThatThrownBy(() -> Sql.rows(reader, "select nothing_such from t"))
        .isInstanceOf(SQLException.class);
    isRefused(reader, Sql.value(reader, "select last_query_id()"), "the statement failed");
    isRefused(reader, UUID.randomUUID().toString(), NOT_YOURS);
  }

  @On
  void uncommittedRowsAreNotKept() throws Exception {
    reader.setAutoCommit(false);
    Sql.update(reader, BUMP);
    String id = idOf(reader, ALL);
    reader.rollback();
    isRefused(reader, id, "transaction_wrote");
  }

  @On(except = SQLITE)
  void anotherUserIsRefusedEvenWithTheSameRights() throws Exception {
    Connection guest = connect(guestWhoMayRead());
    String id = idOf(reader, ALL);
    isRefused(guest, id, NOT_YOURS);
    assertThat(Sql.rows(reader, SCAN, id)).hasSize(2);
  }

  @On(except = SQLITE)
  void aResultGoesWithTheGrant() throws Exception {
    Database user = guestWhoMayRead();
    Connection guest = connect(user);
    String id = idOf(guest, ALL);
    assertThat(Sql.rows(guest, SCAN, id)).hasSize(2);
    db.asAdmin().outside("revoke select on t from " + user.user());
    isRefused(guest, id, "is gone|has expired");
    db.asAdmin().outside("grant select on t to " + user.user());
    isRefused(guest, id, NOT_YOURS);
    assertThat(Sql.rows(guest, SCAN, idOf(guest, ALL))).hasSize(2);
  }

  @On(POSTGRES)
  void theRoleAndTheSettingsCount() throws Exception {
    String guest = guestWhoMayRead().user();
    Connection admin = db.asAdmin().connect();
    String id = idOf(admin, ALL);
    for (String change :
        List.of("set role " + guest, "set search_path = ''", "set timezone = 'Asia/Tokyo'")) {
      Sql.run(admin, change);
      isRefused(admin, id, NOT_YOURS);
      Sql.run(admin, "reset all", "reset role");
      assertThat(Sql.rows(admin, SCAN, id)).hasSize(2);
    }
  }

  @On(POSTGRES)
  void rowSecurityAndTheClockKeepAResultOut() throws Exception {
    isRefused(reader, idOf(reader, "select ?::date from t", "today"), "volatile");
    own("alter table t enable row level security");
    isRefused(reader, idOf(reader, ALL), "row_security");
  }

  @On(POSTGRES)
  void aResultOutlivesTemporaryTablesAndOwnWrites() throws Exception {
    reader.setAutoCommit(false);
    String id = idOf(reader, ALL);
    db.outside("create temporary table scratch (n int)", "create index on t (n)");
    Sql.update(reader, BUMP);
    assertThat(Sql.rows(reader, SCAN, id)).containsExactly("1|10", "2|20");
  }

  @On(POSTGRES)
  void everyWayOfLosingAccessEndsAResult() throws Exception {
    Database user = db.newUser();
    String group = db.newUser().user();
    Connection guest = connect(user);
    for (String loss :
        List.of(
            "revoke " + group + " from " + user.user(),
            "alter user " + user.user() + " noinherit",
            "revoke select (n) on t from " + group,
            "alter table t enable row level security",
            "revoke usage on schema public from public")) {
      db.asAdmin()
          .outside(
              "alter user " + user.user() + " inherit",
              "grant " + group + " to " + user.user(),
              "grant select (id, n) on t to " + group,
              "alter table t disable row level security");
      String id = idOf(guest, ALL);
      assertThat(Sql.rows(guest, SCAN, id)).hasSize(2);
      db.asAdmin().outside(loss);
      isRefused(guest, id, "is gone|has expired");
    }
  }

  @On(POSTGRES)
  void anOldSnapshotIsRefusedAndItsTransactionGoesOn() throws Exception {
    String id = idOf(reader, ALL);
    reader.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
    reader.setAutoCommit(false);
    Sql.update(reader, BUMP);
    isRefused(reader, id, "cannot check the grants");
    reader.commit();
    assertThat(db.outsideRows(ALL)).containsExactly("1|11", "2|21");
  }

  private Database guestWhoMayRead() throws Exception {
    Database guest = db.newUser();
    db.asAdmin().outside("grant select on t to " + guest.user());
    return guest;
  }
}
