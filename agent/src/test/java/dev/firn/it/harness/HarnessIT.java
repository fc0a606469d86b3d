package dev.firn.it.harness;

import static dev.firn.it.harness.Vendor.H2;
import static dev.firn.it.harness.Vendor.H2_SERVER;
import static dev.firn.it.harness.Vendor.MARIADB;
import static dev.firn.it.harness.Vendor.MYSQL;
import static dev.firn.it.harness.Vendor.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** The other tests mean nothing if the harness loses a failure or writes from the wrong JVM. */
class HarnessIT {
  @Test
  void bringsAFailureBackFromTheChild() throws Exception {
    long here = ProcessHandle.current().pid();
    try (Jvm jvm = Launch.withoutAgent().start()) {
      assertThatThrownBy(() -> jvm.run(() -> assertThat(1).isEqualTo(2)))
          .isInstanceOf(AssertionError.class);
      assertThat(jvm.call(() -> ProcessHandle.current().pid())).isEqualTo(jvm.pid());
      assertThat(jvm.call(() -> Outside.call(() -> ProcessHandle.current().pid()))).isEqualTo(here);
    }
  }

  @On({POSTGRES, MARIADB, MYSQL, H2, H2_SERVER})
  void givesANewUserNoRights(Database db) throws Exception {
    db.outside("create table t (n int)", "insert into t values (1)");
    assertThat(Sql.rows(db.connect(), "select n from t")).containsExactly("1");
    var stranger = db.newUser().connect();
    assertThatThrownBy(() -> Sql.rows(stranger, "select n from t"))
        .isInstanceOf(SQLException.class);
  }
}
