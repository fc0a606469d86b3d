package dev.firn.it.cache;

import static dev.firn.it.harness.Vendor.DERBY;
import static dev.firn.it.harness.Vendor.HSQLDB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.On;
import dev.firn.it.harness.Portably;
import java.sql.ResultSet;

@Portably(tests = {"runTimeFunctions", "anErrorIsRaisedEachTimeAndEndsWithItsCause"})
class PortableLookalikesIT extends LookalikesIT {
  @On
  void whatIsNoPlainReadOfATable() throws Exception {
    own("create sequence s", "create table texts (c clob)", "insert into texts values ('a')");
    read("select next value for s from t").bypasses("volatile");
    read("select c from texts").bypasses("unsupported_result", "not_cached");
    read("select count(*) from " + (on(DERBY) ? "sys.systables" : "information_schema.tables"))
        .bypasses("untracked_table");
    read("select n from t for update").bypasses("locking_read");
  }

  @On(DERBY)
  void isolationClausesHealthChecksAndWarnings() throws Exception {
    read("select n from t with rs").bypasses("locking_read");
    read("select 1 from sysibm.sysdummy1").bypasses("no_table");
    own("insert into t values (3, null)");
    read("select sum(n) from t").repeated().bypasses("unsupported_result");
    ResultSet result = reader.createStatement().executeQuery("select sum(n) from t");
    result.next();
    assertThat((Throwable) result.getWarnings()).hasMessageContaining("Null values");
  }

  @On(HSQLDB)
  void aFunctionOfTheUser() throws Exception {
    own("create function luck(x int) returns double return rand()");
    read("select luck(n) from t").bypasses("user_function");
  }
}
