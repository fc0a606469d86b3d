package dev.firn.it.queue;

import static net.bytebuddy.matcher.ElementMatchers.isAbstract;

import java.lang.reflect.InvocationHandler;
import java.sql.Connection;
import java.sql.Statement;
import java.util.concurrent.CountDownLatch;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.implementation.InvocationHandlerAdapter;

/** A driver that Firn has never heard of. */
final class OddDriver {
  static final String NESTS_AND_WAITS = "call outer_procedure()";

  private final CountDownLatch nested = new CountDownLatch(1);
  private final CountDownLatch released = new CountDownLatch(1);
  private final Class<? extends Connection> connections = generate(Connection.class);
  private final Class<? extends Statement> statements = generate(Statement.class);

  @SuppressWarnings("ThreadLocalUsage") // Each test has a driver of its own.
  private final ThreadLocal<Connection> current = new ThreadLocal<>();

  private final int timeoutSeconds;

  OddDriver(int timeoutSeconds) {
    this.timeoutSeconds = timeoutSeconds;
  }

  Connection connect() throws ReflectiveOperationException {
    current.set(connections.getConstructor().newInstance());
    return current.get();
  }

  boolean execute(String sql) throws Exception {
    return connect().createStatement().execute(sql);
  }

  boolean hasNested() {
    return nested.getCount() == 0;
  }

  void release() {
    released.countDown();
  }

  private Object answer(String method, Object[] arguments) throws Exception {
    if (method.equals("execute") && arguments[0].equals(NESTS_AND_WAITS)) {
      execute("call inner_procedure()");
      nested.countDown();
      released.await();
    }
    return switch (method) {
      case "createStatement" -> statements.getConstructor().newInstance();
      case "getConnection" -> current.get();
      case "getQueryTimeout" -> timeoutSeconds;
      case "getAutoCommit" -> true;
      default -> false;
    };
  }

  private <T> Class<? extends T> generate(Class<T> type) {
    InvocationHandler handler = (self, method, arguments) -> answer(method.getName(), arguments);
    return new ByteBuddy()
        .subclass(type)
        .name("org.example.odd.Odd" + type.getSimpleName())
        .method(isAbstract())
        .intercept(InvocationHandlerAdapter.of(handler))
        .make()
        .load(getClass().getClassLoader())
        .getLoaded();
  }
}
