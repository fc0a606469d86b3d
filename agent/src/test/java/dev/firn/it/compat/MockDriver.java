package dev.firn.it.compat;

import static net.bytebuddy.matcher.ElementMatchers.isAbstract;
import static net.bytebuddy.matcher.ElementMatchers.isDefaultMethod;

import java.lang.reflect.InvocationHandler;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.implementation.InvocationHandlerAdapter;

/**
 * A touchy driver: its metadata runs SQL, it gives an update count once, and it refuses whatever
 * else it is asked. Its classes are generated, in any package that it is to pass for.
 */
final class MockDriver {
  static final int UPDATE_COUNT = 7;
  static final String METADATA_QUERY = "select version from dual";

  /** The start of each statement that has reached the driver. */
  final List<String> executed = new ArrayList<>();

  final List<String> refused = new ArrayList<>();
  final Connection connection;

  private final String packageName;
  private final Class<? extends PreparedStatement> statements;
  private int count = -1;

  MockDriver(String packageName) throws ReflectiveOperationException {
    this.packageName = packageName;
    statements =
        generate(
            PreparedStatement.class,
            (self, method, arguments) -> onStatement(method.getName(), arguments));
    connection =
        generate(Connection.class, (self, method, arguments) -> onConnection(method.getName()))
            .getConstructor()
            .newInstance();
  }

  private Object onConnection(String method) throws ReflectiveOperationException, SQLException {
    return switch (method) {
      case "createStatement", "prepareStatement" -> statements.getConstructor().newInstance();
      case "getAutoCommit" -> true;
      case "getMetaData" -> metadata();
      default -> refuse(method);
    };
  }

  private Object onStatement(String method, Object[] arguments) throws SQLException {
    return switch (method) {
      case "execute" -> {
        String sql = arguments == null ? "prepared" : (String) arguments[0];
        executed.add(sql.substring(0, Math.min(sql.length(), 40)));
        count = UPDATE_COUNT;
        yield false;
      }
      case "getUpdateCount" -> {
        int once = count;
        count = -1;
        yield once;
      }
      case "getConnection" -> connection;
      case "close" -> null;
      default -> refuse(method);
    };
  }

  private DatabaseMetaData metadata() throws ReflectiveOperationException, SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(METADATA_QUERY);
    }
    InvocationHandler url =
        (self, method, arguments) ->
            method.getName().equals("getURL")
                ? "jdbc:mock://127.0.0.1/a"
                : refuse(method.getName());
    return generate(DatabaseMetaData.class, url).getConstructor().newInstance();
  }

  private Object refuse(String method) throws SQLException {
    refused.add(method);
    throw new SQLFeatureNotSupportedException(method);
  }

  private <T> Class<? extends T> generate(Class<T> type, InvocationHandler handler) {
    return new ByteBuddy()
        .subclass(type)
        .name(packageName + ".Mock" + type.getSimpleName())
        .method(isAbstract().or(isDefaultMethod()))
        .intercept(InvocationHandlerAdapter.of(handler))
        .make()
        .load(getClass().getClassLoader())
        .getLoaded();
  }
}
