package dev.firn.it.cache;

import static dev.firn.it.harness.Vendor.HSQLDB;

import dev.firn.it.harness.On;
import dev.firn.it.harness.Portably;
import java.util.List;

/** Derby's readers would wait for the writers of these tests. */
@Portably(
    on = HSQLDB,
    tests = {
      "anUncommittedRowIsSeenByItsWriterAlone",
      "readCommittedHitsUntilItsFirstWrite",
      "aSnapshotNeitherTakesNorGivesAnswers",
      "aResultReadSlowlyIsNotStoredOverALaterWrite",
      "aClosedConnectionsWriteNeverShows"
    })
class PortableTransactionsIT extends TransactionsIT {
  @On
  void aWriteShowsHoweverItIsCommitted() throws Exception {
    for (String commit :
        List.of("commit", "commit work", "create table x (n int)", "set autocommit true")) {
      writer.setAutoCommit(false);
      own(BUMP);
      read(ALL).isCurrent().cached().follows(() -> own(commit));
    }
  }

  @On
  void aTransactionThatSqlBegins() throws Exception {
    own("start transaction read write", BUMP);
    new Read(writer, ALL).isCurrent();
    read(ALL).isCurrent();
    own("commit");
    read(ALL).isCurrent().cached();
  }
}
