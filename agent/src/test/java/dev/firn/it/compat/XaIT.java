package dev.firn.it.compat;

import static dev.firn.it.harness.Vendor.POSTGRES;
import static java.nio.charset.StandardCharsets.UTF_8;
import static javax.transaction.xa.XAResource.TMNOFLAGS;
import static javax.transaction.xa.XAResource.TMSUCCESS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Database;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.UnderFirn;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.UUID;
import javax.sql.XAConnection;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.postgresql.xa.PGXADataSource;

/** Prepared branches, as a transaction manager recovers them. No probe covers for an oversight. */
@UnderFirn({Counter.CACHE, Counter.ALL_QUERIES, "firn.cache.staleness=1h"})
class XaIT {
  private record Branch(String name) implements Xid {
    @Override
    public int getFormatId() {
      return 1;
    }

    @Override
    public byte[] getGlobalTransactionId() {
      return name.getBytes(UTF_8);
    }

    @Override
    public byte[] getBranchQualifier() {
      return new byte[] {1};
    }
  }

  private final Xid branch = new Branch(UUID.randomUUID().toString());
  private XAConnection first;
  private XAConnection second;
  private XAResource resource;
  private Connection enlisted;
  private Connection reader;

  @BeforeEach
  void writeInABranch(Database db) throws Exception {
    Counter.create(db);
    reader = db.connect();
    first = connect(db);
    second = connect(db);
    resource = first.getXAResource();
    enlisted = first.getConnection();
    Counter.hitsWith(() -> Counter.read(enlisted), 1);

    resource.start(branch, TMNOFLAGS);
    assertThat(Counter.read(enlisted)).isOne();
    Sql.update(enlisted, Counter.BUMP, 1);
    assertThat(Counter.read(enlisted)).isEqualTo(2);
    resource.end(branch, TMSUCCESS);
    othersRead(1);
  }

  @AfterEach
  void disconnect() throws SQLException {
    first.close();
    second.close();
  }

  @On(POSTGRES)
  void commitOnAnotherConnection() throws Exception {
    resource.prepare(branch);
    allRead(1);
    second.getXAResource().commit(branch, false);
    allRead(2);
  }

  @On(POSTGRES)
  void rollbackAfterPrepare() throws Exception {
    resource.prepare(branch);
    resource.rollback(branch);
    allRead(1);
  }

  private void othersRead(int expected) throws Exception {
    Counter.hitsWith(() -> Counter.read(reader), expected);
  }

  private void allRead(int expected) throws Exception {
    othersRead(expected);
    Counter.hitsWith(() -> Counter.read(enlisted), expected);
  }

  private static XAConnection connect(Database db) throws SQLException {
    PGXADataSource source = new PGXADataSource();
    source.setUrl(db.url());
    return source.getXAConnection(db.user(), db.password());
  }
}
