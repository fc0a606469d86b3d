package dev.firn.it.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A throwaway PostgreSQL. It has logical decoding, and neither fsync nor autovacuum, whose
 * transactions would look like an outside writer's.
 */
public final class Postgres implements AutoCloseable {
  private static final List<String> DEFAULTS =
      List.of(
          "listen_addresses=127.0.0.1",
          "unix_socket_directories=",
          "wal_level=logical",
          "max_replication_slots=40",
          "max_wal_senders=40",
          "max_prepared_transactions=10",
          "password_encryption=md5",
          "autovacuum=off",
          "fsync=off",
          "full_page_writes=off",
          "jit=off");

  private static Postgres shared;

  private final Path programs =
      Machine.program(
              "initdb", "apt-get install postgresql", homes().map(home -> home.resolve("bin")))
          .getParent();
  private final Daemon daemon = new Daemon(true);
  private final Path data;
  private final String secret;
  private final List<String> settings;

  private Postgres(List<String> settings) throws IOException {
    this(settings, null);
  }

  private Postgres(List<String> settings, Path kept) throws IOException {
    this.settings = settings;
    Path home = kept == null ? daemon.directory : kept;
    data = home.resolve("data");
    Path password = home.resolve("password");
    if (!Files.exists(password)) {
      Files.writeString(password, Database.SECRET);
      Files.setOwner(home, Files.getOwner(daemon.directory));
    }
    secret = Files.readString(password);
    Machine.closeAtExit(this);
  }

  /** The server that all tests share. To stop or reconfigure one, {@link #start} your own. */
  public static synchronized Postgres shared() throws Exception {
    if (shared == null) {
      shared = start();
    }
    return shared;
  }

  /** A new server, with further settings such as {@code wal_level=replica}. */
  public static Postgres start(String... settings) throws Exception {
    return startIn(null, settings);
  }

  /** A server whose data outlives it in a private directory, where the next one finds it. */
  public static Postgres startIn(Path kept, String... settings) throws Exception {
    List<String> all = new ArrayList<>(DEFAULTS);
    all.addAll(List.of(settings));
    Postgres server = new Postgres(all, kept);
    if (!Files.exists(server.data)) {
      server.runTool(
          "initdb",
          "--no-sync",
          "--username=postgres",
          "--auth=md5",
          "--pwfile=" + server.data.resolveSibling("password"),
          "--encoding=UTF8",
          "--locale=C");
    }
    server.boot();
    return server;
  }

  /** A new database, owned by a new user without privileges. */
  public Database newDatabase() throws Exception {
    String name = Database.newName();
    try (Connection connection = admin().open()) {
      Sql.run(
          connection,
          "create user " + name + " password '" + secret + "'",
          "create database " + name + " owner " + name);
    }
    return database(name, name);
  }

  /** Gives a database's disk space back, unless a replication slot still holds on to it. */
  void drop(Database database) throws Exception {
    try (Connection connection = admin().open()) {
      String slots = "select 1 from pg_replication_slots where database = ?";
      if (Sql.rows(connection, slots, database.name()).isEmpty()) {
        Sql.run(connection, "drop database if exists " + database.name() + " with (force)");
      }
    }
  }

  /** A standby that streams from this server. Reach it with {@link Database#onPort}. */
  public Postgres startStandby() throws Exception {
    Postgres standby = new Postgres(settings);
    standby.runTool(
        "pg_basebackup",
        "--no-sync",
        "--checkpoint=fast",
        "--write-recovery-conf",
        "--dbname=host=127.0.0.1 user=postgres port=" + port() + " password=" + Database.SECRET);
    standby.boot();
    return standby;
  }

  /** Waits until this standby has replayed all that the primary has written. */
  public void catchUpWith(Postgres primary) throws Exception {
    try (Connection source = primary.admin().open();
        Connection copy = admin().open()) {
      String position = Sql.value(source, "select pg_current_wal_flush_lsn()");
      String replayed = "select pg_last_wal_replay_lsn() >= ?::pg_lsn";
      Await.until("the standby", () -> Sql.value(copy, replayed, position).equals("t"));
    }
  }

  public void promote() throws Exception {
    runTool("pg_ctl", "promote", "--wait");
  }

  public void restart() throws Exception {
    stop("fast");
    boot();
  }

  /** Ends the server with no checkpoint, and starts it again through crash recovery. */
  public void crash() throws Exception {
    stop("immediate");
    boot();
  }

  /** Starts a server that was closed. */
  public void boot() throws Exception {
    List<Object> command =
        new ArrayList<>(List.of(programs.resolve("postgres"), "-D", data, "-p", port()));
    settings.forEach(setting -> command.add("--" + setting));
    daemon.start(command, admin());
  }

  /** The superuser, in the maintenance database. */
  public Database admin() {
    return database("postgres", "postgres");
  }

  public int port() {
    return daemon.port;
  }

  public String log() throws IOException {
    return daemon.log();
  }

  @Override
  public void close() throws Exception {
    stop("immediate");
  }

  /** {@code -Dharness.postgres=DIRECTORY} chooses another installation than Debian's newest. */
  private static Stream<Path> homes() {
    String chosen = System.getProperty("harness.postgres");
    return chosen == null
        ? Machine.children(Path.of("/usr/lib/postgresql"))
        : Stream.of(Path.of(chosen));
  }

  private void stop(String mode) throws Exception {
    if (daemon.isRunning()) {
      runTool("pg_ctl", "stop", "--no-wait", "--mode=" + mode);
      daemon.awaitExit();
    }
  }

  private Database database(String name, String user) {
    String url = "jdbc:postgresql://127.0.0.1:" + port() + "/" + name;
    return new Database(Vendor.POSTGRES, name, url, user, secret);
  }

  private void runTool(String name, String... arguments) throws Exception {
    List<Object> command = new ArrayList<>(List.of(programs.resolve(name), "--pgdata=" + data));
    command.addAll(List.of(arguments));
    daemon.runTool(command.toArray());
  }
}
