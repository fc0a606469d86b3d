package dev.firn.it.cache;

import static dev.firn.it.harness.Vendor.POSTGRES;
import static dev.firn.it.harness.Vendor.SQLITE;
import static java.sql.ResultSet.CONCUR_UPDATABLE;
import static java.sql.ResultSet.TYPE_FORWARD_ONLY;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import java.io.StringReader;
import java.io.StringWriter;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;

/** Writes from this JVM, also through JDBC's side doors. */
class OwnWritesIT extends Writes {
  @Override
  protected void write(String... statements) throws SQLException {
    own(statements);
  }

  @On
  void eachRunOfOnePreparedWrite() throws Exception {
    PreparedStatement update = writer.prepareStatement("update t set n = n + ?");
    for (int round = 0; round < 2; round++) {
      update.setInt(1, 1);
      read(ALL).cached().follows(update::executeUpdate);
      read(ALL).cached().follows(update::execute);
      read(ALL).cached().follows(update::executeLargeUpdate);
      update.addBatch();
      read(ALL).cached().follows(update::executeBatch);
    }
  }

  @On
  void aBatchOnSeveralTables() throws Exception {
    Statement batch = writer.createStatement();
    batch.addBatch("update u set n = 2");
    batch.addBatch(BUMP);
    batch.addBatch("delete from u where id = 9");
    read(ALL).cached().follows(batch::executeBatch);
  }

  @On
  void aBatchThatFailsHalfWay() throws Exception {
    Read all = read(ALL).cached();
    Statement batch = writer.createStatement();
    batch.addBatch(BUMP);
    batch.addBatch("insert into u values (1, 1)");
    assertThatThrownBy(batch::executeBatch).isInstanceOf(SQLException.class);
    all.isCurrent();
  }

  @On(POSTGRES)
  void aWriteThatCommitsAndThenThrows() throws Exception {
    own(
        "create procedure half() language plpgsql as 'begin "
            + BUMP
            + "; commit; raise sqlstate ''22000''; end'");
    read(ALL).cached().follows(() -> assertThatThrownBy(() -> own("call half()")));
    // The driver complains of the missing result only after the server has committed.
    read(ALL).cached().follows(() -> assertThatThrownBy(() -> Sql.rows(writer, BUMP)));
    read(ALL)
        .cached()
        .follows(() -> assertThatThrownBy(() -> Sql.update(writer, BUMP + " returning n")));
  }

  @On
  void aWriteThatReturnsKeys() throws Exception {
    String insert = "insert into t values (3, 30)";
    read(ALL)
        .cached()
        .follows(writer.prepareStatement(insert, Statement.RETURN_GENERATED_KEYS)::executeUpdate);
  }

  @On(except = SQLITE)
  void anUpdatableResult() throws Exception {
    ResultSet row = writer.createStatement(TYPE_FORWARD_ONLY, CONCUR_UPDATABLE).executeQuery(ALL);
    row.next();
    row.updateInt("n", 0);
    read(ALL).cached().follows(row::updateRow);
    read(ALL).cached().follows(row::deleteRow);
  }

  @On(POSTGRES)
  void copyAndCallableStatements() throws Exception {
    CopyManager copy = writer.unwrap(PGConnection.class).getCopyAPI();
    read(ALL).cached().follows(() -> copy.copyIn("copy t from stdin", new StringReader("3\t30\n")));
    read(ALL)
        .cached()
        .follows(
            () -> copy.copyOut("copy (" + BUMP + " returning n) to stdout", new StringWriter()));
    own("create function bump() returns void language sql as '" + BUMP + "'");
    read(ALL).cached().follows(writer.prepareCall("{call bump()}")::execute);

    writer.setAutoCommit(false);
    own("update u set n = 2");
    copy.copyIn("copy t from stdin", new StringReader("4\t40\n"));
    read(ALL).cached().follows(writer::commit);
  }

  @On(POSTGRES)
  void aWriteThroughAnotherUrlOrUser() throws Exception {
    for (Connection other :
        new Connection[] {
          db.at(db.url().replace("127.0.0.1", "localhost")).connect(),
          db.withOption("ApplicationName=other").connect(),
          db.withOption("maxResultBuffer=1M").connect(),
          db.asAdmin().connect()
        }) {
      read(ALL).cached().follows(() -> Sql.run(other, BUMP));
    }
  }

  @On(POSTGRES)
  void aBatchThatTheDriverRewrites() throws Exception {
    Connection rewriting = db.withOption("reWriteBatchedInserts=true").connect();
    PreparedStatement insert = rewriting.prepareStatement("insert into t values (?, ?)");
    for (int id = 3; id < 7; id++) {
      Sql.bind(insert, id, id).addBatch();
    }
    read(ALL).cached().follows(insert::executeBatch);
  }
}
