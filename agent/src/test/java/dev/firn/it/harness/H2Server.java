package dev.firn.it.harness;

import java.sql.SQLException;
import org.h2.tools.Server;

/** H2's TCP server, inside the test JVM, with its databases in memory. */
public final class H2Server {
  private static Server server;

  private H2Server() {}

  /** A new database. As always in H2, its first user is its administrator. */
  public static synchronized Database newDatabase() throws SQLException {
    if (server == null) {
      // H2 reads the address once; the build also sets it, for tests that load H2 earlier.
      System.setProperty("h2.bindAddress", "127.0.0.1");
      server = Server.createTcpServer("-tcpPort", "0", "-tcpDaemon").start();
    }
    Database local = Database.inH2Memory();
    local.open().close();
    String url = "jdbc:h2:tcp://127.0.0.1:" + server.getPort() + "/mem:" + local.name();
    return new Database(Vendor.H2_SERVER, local.name(), url, local.user(), local.password());
  }
}
