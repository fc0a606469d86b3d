package dev.firn.tier.warehouse;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.toSet;

import dev.firn.vendor.Members;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What DuckDB offers beyond JDBC. The add-on is loaded when this class is first used. Its {@code
 * Driver} class is never touched, since that would register itself with {@code DriverManager}.
 */
final class DuckDb {
  private static final Pattern ROWS_SCANNED = Pattern.compile("\"operator_rows_scanned\": (\\d+)");
  private static final Pattern UNPACKED = Pattern.compile("/.*/libduckdb_java\\d+\\.so$");

  private static final ClassLoader LOADER = AddOn.newLoader();
  private static final Class<?> CONNECTION = type("DuckDBConnection");
  private static final Class<?> FORMAT = type("ProfilerPrintFormat");
  static final Class<?> APPENDER = type("DuckDBAppender");

  private static final MethodHandle CONNECT =
      method(CONNECTION, "newConnection", String.class, boolean.class, Properties.class);
  private static final MethodHandle DUPLICATE = method(CONNECTION, "duplicate");
  private static final MethodHandle CREATE_APPENDER =
      method(CONNECTION, "createAppender", String.class, String.class, String.class);
  private static final MethodHandle PROFILE = method(CONNECTION, "getProfilingInformation", FORMAT);
  private static final MethodHandle FORMAT_NAMED = method(FORMAT, "valueOf", String.class);

  private DuckDb() {}

  /** Starts an empty instance, which lives until its last connection is closed. */
  static Connection start(Properties settings) throws SQLException, IOException {
    Set<String> others = unpackedLibraries();
    Connection first = (Connection) call(CONNECT, "jdbc:duckdb:", false, settings);
    // DuckDB would delete its library only at an orderly exit. Once loaded, it needs no name.
    for (String library : unpackedLibraries()) {
      if (!others.contains(library)) {
        Files.deleteIfExists(Path.of(library));
      }
    }
    return first;
  }

  static Connection duplicate(Connection connection) throws SQLException {
    return (Connection) call(DUPLICATE, connection);
  }

  static AutoCloseable appender(Connection connection, String catalog, String table)
      throws SQLException {
    return (AutoCloseable) call(CREATE_APPENDER, connection, catalog, "main", table);
  }

  /** How many blocks the connection's last query could not skip. */
  static long blocksScanned(Connection connection) throws SQLException {
    String profile;
    try {
      profile = (String) PROFILE.invoke(connection, FORMAT_NAMED.invoke("JSON"));
    } catch (Throwable e) {
      throw Members.failure(e);
    }
    return ROWS_SCANNED
        .matcher(profile)
        .results()
        .mapToLong(scan -> Copy.blocksOf(Long.parseLong(scan.group(1))))
        .sum();
  }

  static MethodHandle method(Class<?> owner, String name, Class<?>... parameters) {
    try {
      return MethodHandles.publicLookup().unreflect(owner.getMethod(name, parameters));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(AddOn.jar() + " is not the add-on of this version of Firn", e);
    }
  }

  private static Class<?> type(String name) {
    try {
      return Class.forName("org.duckdb." + name, false, LOADER);
    } catch (ClassNotFoundException e) {
      throw new LinkageError(AddOn.jar() + " is damaged, or is not Firn's add-on", e);
    }
  }

  private static Object call(MethodHandle method, Object... arguments) throws SQLException {
    try {
      return method.invokeWithArguments(arguments);
    } catch (Throwable e) {
      throw Members.failure(e);
    }
  }

  /** Those that this process has loaded, as far as the system tells. */
  private static Set<String> unpackedLibraries() throws IOException {
    Path maps = Path.of("/proc/self/maps");
    if (!Files.isReadable(maps)) {
      return Set.of();
    }
    return Files.readAllLines(maps, ISO_8859_1).stream()
        .map(UNPACKED::matcher)
        .filter(Matcher::find)
        .map(Matcher::group)
        .collect(toSet());
  }
}
