package dev.firn.instrument;

import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import javax.transaction.xa.XAResource;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/** Which advice each JDBC method gets. */
final class JdbcMethods {
  private static final Set<String> CONTROL =
      Set.of(
          "commit",
          "rollback",
          "setAutoCommit",
          "setReadOnly",
          "setSavepoint",
          "setTransactionIsolation",
          "setSchema",
          "setCatalog");
  private static final Set<String> RESULT =
      Set.of("getResultSet", "getUpdateCount", "getLargeUpdateCount", "getMoreResults");
  private static final Set<String> ROW_WRITES = Set.of("insertRow", "updateRow", "deleteRow");

  private final Map<String, Class<?>> adviceBySignature = new HashMap<>();

  JdbcMethods() {
    add(Driver.class, "connect"::equals, JdbcAdvice.Connect.class);
    add(Connection.class, name -> name.startsWith("prepare"), JdbcAdvice.Prepare.class);
    add(Connection.class, CONTROL::contains, JdbcAdvice.Control.class);
    add(PreparedStatement.class, name -> name.startsWith("set"), JdbcAdvice.Bind.class);
    add(PreparedStatement.class, "clearParameters"::equals, JdbcAdvice.ClearParameters.class);
    for (Class<?> statement : Set.of(Statement.class, PreparedStatement.class)) {
      add(statement, "addBatch"::equals, JdbcAdvice.AddBatch.class);
      add(statement, name -> name.startsWith("execute"), JdbcAdvice.Execute.class);
    }
    add(Statement.class, "clearBatch"::equals, JdbcAdvice.ClearBatch.class);
    add(Statement.class, "cancel"::equals, JdbcAdvice.Cancel.class);
    add(Statement.class, RESULT::contains, JdbcAdvice.Obtain.class);
    add(Statement.class, "close"::equals, JdbcAdvice.Close.class);
    add(ResultSet.class, "next"::equals, JdbcAdvice.Next.class);
    add(ResultSet.class, ROW_WRITES::contains, JdbcAdvice.WriteRow.class);
    add(XAResource.class, "commit"::equals, JdbcAdvice.XaCommit.class);
  }

  /** A method's name and parameters. Drivers narrow return types, so those are left out. */
  static String signature(String name, String descriptor) {
    return name + descriptor.substring(0, descriptor.indexOf(')') + 1);
  }

  @Nullable Class<?> adviceFor(String signature) {
    return adviceBySignature.get(signature);
  }

  private void add(Class<?> api, Predicate<String> names, Class<?> advice) {
    for (Method method : api.getDeclaredMethods()) {
      if (names.test(method.getName())) {
        String descriptor = Type.getMethodDescriptor(method);
        adviceBySignature.put(signature(method.getName(), descriptor), advice);
      }
    }
  }
}
