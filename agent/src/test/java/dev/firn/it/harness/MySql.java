package dev.firn.it.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A throwaway MySQL or MariaDB, with the binary log and GTIDs on. */
public final class MySql implements AutoCloseable {
  private static final Map<Vendor, MySql> SHARED = new EnumMap<>(Vendor.class);

  private final Daemon daemon = new Daemon(false);
  private final Vendor vendor;
  private final List<String> command = new ArrayList<>();

  private MySql(Vendor vendor) throws IOException {
    this.vendor = vendor;
    Machine.closeAtExit(this);
  }

  /** The server that all tests share. To stop or reconfigure one, {@link #start} your own. */
  public static synchronized MySql shared(Vendor vendor) throws Exception {
    if (!SHARED.containsKey(vendor)) {
      SHARED.put(vendor, start(vendor));
    }
    return SHARED.get(vendor);
  }

  /** A new server, with further options such as {@code --skip-log-bin}. */
  public static MySql start(Vendor vendor, String... options) throws Exception {
    MySql server = new MySql(vendor);
    if (vendor == Vendor.MARIADB) {
      server.installMariaDb();
    } else {
      server.installMySql();
    }
    server.configure(options);
    server.boot();
    return server;
  }

  /** A new database, and a new user with rights on nothing else. */
  public Database newDatabase() throws Exception {
    String name = Database.newName();
    try (Connection connection = admin().open()) {
      Sql.run(
          connection,
          "create database " + name + " character set utf8mb4",
          "create user " + name + " identified by '" + Database.SECRET + "'",
          "grant all on " + name + ".* to " + name + " with grant option");
    }
    return database(name, name);
  }

  /** Makes this a replica of all that the source does from now on. */
  public void follow(MySql source) throws Exception {
    boolean mariaDb = vendor == Vendor.MARIADB;
    String password = Database.SECRET.substring(0, 30); // MySQL allows a replica no more than 32.
    source
        .admin()
        .outside(
            "create user replicator identified by '" + password + "'",
            "grant replication slave on *.* to replicator");
    String[] position =
        source
            .admin()
            .outsideRows(mariaDb ? "show master status" : "show binary log status")
            .get(0)
            .split("\\|", -1);
    String change =
        """
        change master to master_host = '127.0.0.1', master_port = %d, master_user = 'replicator',
          master_password = '%s', master_log_file = '%s', master_log_pos = %s"""
            .formatted(source.port(), password, position[0], position[1]);
    String inMySqlWords =
        change.replace("master to", "replication source to").replace("master_", "source_")
            + ", get_source_public_key = 1";
    admin().outside(mariaDb ? change : inMySqlWords, "start replica");
  }

  public void restart() throws Exception {
    daemon.terminate();
    boot();
  }

  /** Kills the server, and starts it again through crash recovery. */
  public void crash() throws Exception {
    daemon.kill();
    boot();
  }

  /** The superuser, in the system database. */
  public Database admin() {
    return database("mysql", vendor.superuser());
  }

  public int port() {
    return daemon.port;
  }

  public String log() throws IOException {
    return daemon.log();
  }

  @Override
  public void close() {
    daemon.kill();
  }

  private void installMariaDb() throws Exception {
    String remedy = "apt-get install mariadb-server";
    command.addAll(basics(Machine.program("mariadbd", remedy, Stream.empty())));
    List<String> install = basics(Machine.program("mariadb-install-db", remedy, Stream.empty()));
    install.add("--skip-test-db");
    daemon.runTool(install.toArray());
  }

  private void installMySql() throws Exception {
    // Never from the path, where MariaDB goes by the same name.
    Path program = Machine.CACHE.resolve("mysql/bin/mysqld");
    if (!Files.isExecutable(program)) {
      throw new NotInstalledException("MySQL", "install micromamba, then run agent/check");
    }
    command.addAll(basics(program));
    command.addAll(List.of("--mysqlx=off", "--gtid-mode=on", "--enforce-gtid-consistency=on"));
    List<String> install = basics(program);
    install.add("--initialize-insecure");
    daemon.runTool(install.toArray());
  }

  private List<String> basics(Path program) {
    List<String> words = new ArrayList<>(List.of(program.toString(), "--no-defaults"));
    words.add("--datadir=" + daemon.directory.resolve("data"));
    words.add("--tmpdir=" + daemon.directory);
    words.add("--innodb-flush-log-at-trx-commit=2");
    words.add("--innodb-doublewrite=off");
    // Saving statistics is a transaction, which would end cached results at random moments.
    words.add("--innodb-stats-persistent=off");
    if (Machine.ROOT) {
      words.add("--user=root");
    }
    return words;
  }

  private void configure(String... options) throws IOException {
    String script =
        """
        create user if not exists %1$s identified by '%2$s';
        grant all on *.* to %1$s with grant option;
        """
            .formatted(vendor.superuser(), Database.SECRET);
    command.addAll(
        List.of(
            "--bind-address=127.0.0.1",
            "--port=" + port(),
            "--socket=" + daemon.directory.resolve("socket"),
            "--init-file=" + Files.writeString(daemon.directory.resolve("init.sql"), script),
            "--skip-name-resolve",
            "--server-id=1",
            "--log-bin=binlog",
            "--sync-binlog=0",
            "--log-bin-trust-function-creators"));
    command.addAll(List.of(options));
  }

  private void boot() throws Exception {
    daemon.start(command, admin());
  }

  private Database database(String name, String user) {
    String address = "://127.0.0.1:" + port() + "/" + name;
    String url =
        vendor == Vendor.MARIADB
            ? "jdbc:mariadb" + address
            : "jdbc:mysql" + address + "?sslMode=DISABLED&allowPublicKeyRetrieval=true";
    return new Database(vendor, name, url, user, Database.SECRET);
  }
}
