package dev.firn.it.mysql;

import static dev.firn.it.harness.Vendor.MYSQL;

import dev.firn.it.cache.CacheCase;
import dev.firn.it.cache.Read;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import java.sql.Connection;
import java.util.List;

/** On MySQL, strict results outlive this JVM's commits to other tables. */
class OwnCommitsIT extends CacheCase {
  private static final String OTHER = "update u set n = n + 1";

  @On(MYSQL)
  void ownWritesToOtherTables() throws Exception {
    own("create table child (t int, foreign key (t) references t (id) on delete cascade)");
    read("select count(*) from child").survives(() -> own("insert into t values (3, 3)", BUMP));
    Read all = read(ALL);
    all.survives(() -> own(OTHER, "insert into u values (2, 2)", "delete from u where id = 2"));
    all.survives(() -> own("begin", OTHER, OTHER, "commit"));
    all.survives(() -> own("begin", BUMP, "rollback", BUMP + " where id = 0"));
    writer.setAutoCommit(false);
    all.survives(() -> own(OTHER)).survives(writer::commit);
  }

  @On(MYSQL)
  void aChainedTransactionCountsOnlyItsOwnRows() throws Exception {
    own("set completion_type = 'CHAIN'");
    writer.setAutoCommit(false);
    own(OTHER);
    writer.rollback();
    Read all = read(ALL).cached();
    own("update u set n = n");
    writer.setAutoCommit(true);
    all.follows(() -> db.outside(BUMP)).cached();
  }

  @On(MYSQL)
  void aCommitThatGetsNoIdCannotStandInForAnOutsideOne() throws Exception {
    for (List<String> nothing :
        List.of(
            List.of("update u set n = n"),
            List.of("insert into u select * from u x on duplicate key update n = u.n"),
            List.of("replace into u select * from u"),
            List.of("begin", "savepoint s", OTHER, "rollback to s", "commit"),
            List.of("begin", OTHER, "rollback", "begin", "update u set n = n", "commit"),
            List.of("set sql_log_bin = 0", OTHER))) {
      Connection admin = connect(db.asAdmin());
      read(ALL)
          .cached()
          .follows(
              () -> {
                Sql.run(admin, nothing.toArray(String[]::new));
                db.outside(BUMP);
              });
    }
  }
}
