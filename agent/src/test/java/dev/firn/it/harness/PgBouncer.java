package dev.firn.it.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A throwaway PgBouncer in transaction mode, in front of every database of one server. */
public final class PgBouncer implements AutoCloseable {
  private final Daemon daemon = new Daemon(true);

  private PgBouncer() throws IOException {
    Machine.closeAtExit(this);
  }

  /** Starts one, with further lines for its configuration such as {@code default_pool_size=1}. */
  public static PgBouncer start(Postgres server, String... settings) throws Exception {
    Path program = Machine.program("pgbouncer", "apt-get install pgbouncer", Stream.empty());
    PgBouncer bouncer = new PgBouncer();
    Path directory = bouncer.daemon.directory;
    Files.writeString(directory.resolve("users"), "\"postgres\" \"" + Database.SECRET + "\"\n");
    Files.writeString(
        directory.resolve("pgbouncer.ini"),
        """
        [databases]
        * = host=127.0.0.1 port=%d auth_user=postgres
        [pgbouncer]
        listen_addr = 127.0.0.1
        listen_port = %d
        unix_socket_dir =
        pool_mode = transaction
        auth_type = md5
        auth_file = users
        ignore_startup_parameters = extra_float_digits
        %s
        """
            .formatted(server.port(), bouncer.daemon.port, String.join("\n", settings)));
    bouncer.daemon.start(List.of(program, "pgbouncer.ini"), bouncer.inFrontOf(server.admin()));
    return bouncer;
  }

  /** The same database through this pooler, which cannot route named prepared statements. */
  public Database inFrontOf(Database database) {
    return database.onPort(daemon.port).withOption("prepareThreshold=0");
  }

  @Override
  public void close() {
    daemon.kill();
  }
}
