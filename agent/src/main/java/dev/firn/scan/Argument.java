package dev.firn.scan;

import static dev.firn.cache.EarlierResults.refusal;
import static java.lang.invoke.MethodType.methodType;
import static java.util.stream.Collectors.toUnmodifiableMap;

import java.io.InputStream;
import java.io.Reader;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Date;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One call of a setter, which can be repeated on another statement.
 *
 * @param setter the method's name and descriptor
 */
record Argument(
    String setter, @Nullable Object value, @Nullable Object second, @Nullable Object third) {
  private static final Map<String, Method> SETTERS =
      Arrays.stream(PreparedStatement.class.getDeclaredMethods())
          .collect(toUnmodifiableMap(Argument::signatureOf, method -> method));

  /** Copies a value that the application may go on to change. */
  @SuppressWarnings("JavaUtilDate") // JDBC has it so.
  Argument {
    if (value instanceof Date date) {
      value = date.clone();
    } else if (value instanceof byte[] bytes) {
      value = bytes.clone();
    }
  }

  static Argument of(@Nullable Object value) {
    return new Argument("setObject(ILjava/lang/Object;)V", value, null, null);
  }

  /** The second argument of {@code setNull} is a type. */
  @Nullable Object content() {
    return setter.startsWith("setNull(") ? null : value;
  }

  void bind(PreparedStatement statement, int index) throws SQLException {
    if (value instanceof InputStream || value instanceof Reader) {
      throw refusal("a query on earlier results cannot take a stream as a parameter");
    }
    Method method = Objects.requireNonNull(SETTERS.get(setter));
    @Nullable Object[] all = {index, value, second, third};
    try {
      method.invoke(statement, Arrays.copyOf(all, method.getParameterCount()));
    } catch (InvocationTargetException | IllegalAccessException e) {
      throw e.getCause() instanceof SQLException cause ? cause : new SQLException(e);
    }
  }

  private static String signatureOf(Method method) {
    return method.getName()
        + methodType(method.getReturnType(), method.getParameterTypes()).toMethodDescriptorString();
  }
}
