package dev.firn.it.cache;

import static dev.firn.it.harness.Vendor.HSQLDB;

import dev.firn.it.harness.Database;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Portably;
import dev.firn.it.harness.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.List;

@Portably(
    tests = {
      "plainWrites",
      "theVendorsOwnWrites",
      "triggersAndViews",
      "eachRunOfOnePreparedWrite",
      "aBatchOnSeveralTables",
      "aBatchThatFailsHalfWay",
      "aWriteThatReturnsKeys"
    })
class PortableWritesIT extends OwnWritesIT {
  @On
  void aWriteEndsOnlyItsDependants() throws Exception {
    read("select n from u").cached().follows(() -> own("update u set n = 2"));
    read(ALL).survives(() -> own("update u set n = 3"));
    writer.setAutoCommit(false);
    read(ALL).survives(() -> own("insert into u values (2, 2)", "update u set n = 4"));
    read(ALL).survives(writer::commit);
  }

  @On
  void aDeleteCascades() throws Exception {
    own(
        "create table child (id int primary key, t int references t on delete cascade)",
        "create table grandchild (child int references child on delete set null)",
        "insert into child values (1, 1), (2, 2)",
        "insert into grandchild values (1), (2)");
    read("select count(child) from grandchild")
        .cached()
        .follows(() -> own("delete from t where id = 2"));
  }

  @On
  void viewsSynonymsAndOtherSchemas() throws Exception {
    String schema = reader.getSchema();
    own("create view v as select n from t", "create synonym s for t");
    read("select * from v").cached().follows(() -> own(BUMP));
    read("select n from s").cached().follows(() -> own(BUMP));
    read(ALL).cached().follows(() -> own("update s set n = 0"));
    read(ALL).cached().follows(() -> own("update " + schema + ".\"T\" set n = 1"));
    read("select * from v").cached().follows(() -> own("drop view v"));
  }

  @On
  void aTableInAnyClause() throws Exception {
    String u = "(select max(n) from u)";
    for (String query :
        List.of(
            "select " + u + " from t",
            "select id from t where id = " + u,
            "select id from t group by id having id = " + u,
            "select id from t union all select n from u",
            "select x.n from t, u x",
            "select x.n from (t cross join u x)",
            "select x.n from t a join t b on a.id = b.id, u x",
            "select x.n from (select n from t) y, u as x")) {
      read(query).cached().follows(() -> own("update u set n = 3 - n"));
    }
  }

  @On
  void aRowWrittenThroughItsResult() throws Exception {
    for (boolean autoCommit : List.of(true, false)) {
      Connection connection = db.connect();
      connection.setAutoCommit(autoCommit);
      Read all = read(ALL).cached();
      all.follows(
          () -> {
            try (Statement statement =
                connection.createStatement(
                    ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_UPDATABLE)) {
              ResultSet row = statement.executeQuery("select id, n from t where id = 1");
              row.next();
              row.updateInt(2, row.getInt(2) + 1);
              row.updateRow();
            }
            connection.setAutoCommit(true);
          });
    }
  }

  @On(HSQLDB)
  void aProcedureOrAUserWhoCannotSeeTheTriggers() throws Exception {
    own(
        "create procedure bump() modifies sql data " + BUMP,
        "create trigger g after update on u for each row " + BUMP);
    read(ALL).cached().follows(() -> own("call bump()"));
    Database guest = db.newUser();
    own("grant all on u to " + guest.user());
    Connection connection = guest.connect();
    read(ALL).cached().follows(() -> Sql.run(connection, "update u set n = 2"));
  }
}
