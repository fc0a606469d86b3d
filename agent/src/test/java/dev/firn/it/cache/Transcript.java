package dev.firn.it.cache;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.InputStream;
import java.io.Reader;
import java.io.StringWriter;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.postgresql.util.PGobject;

/** Writes down what JDBC calls return or throw, so that a hit can be compared with the driver. */
@SuppressWarnings("JavaUtilDate") // JDBC has it so.
public final class Transcript {
  private static final List<Class<?>> CLASSES =
      List.of(
          Object.class,
          String.class,
          Boolean.class,
          Short.class,
          Integer.class,
          int.class,
          Long.class,
          Float.class,
          Double.class,
          BigDecimal.class,
          BigInteger.class,
          byte[].class,
          UUID.class,
          Date.class,
          Time.class,
          Timestamp.class,
          java.util.Date.class,
          Calendar.class,
          Instant.class,
          LocalDate.class,
          LocalTime.class,
          LocalDateTime.class,
          OffsetTime.class,
          OffsetDateTime.class,
          Array.class,
          PGobject.class);

  private final List<String> lines = new ArrayList<>();
  private final List<Object> values = new ArrayList<>();

  /** The metadata, and every getter on every cell. */
  public static List<String> of(ResultSet result) throws SQLException {
    Transcript transcript = new Transcript();
    transcript.noteMetadata(result);
    while (result.next()) {
      for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
        transcript.noteGetters(result, column);
      }
    }
    return transcript.lines();
  }

  List<String> lines() {
    return lines;
  }

  void note(String call, Callable<?> action) {
    try {
      lines.add(call + " = " + describe(action.call()));
    } catch (Exception e) {
      Throwable thrown = e instanceof InvocationTargetException ? e.getCause() : e;
      String state =
          thrown instanceof SQLException sql ? sql.getSQLState() + " " + sql.getErrorCode() : "";
      // H2 quotes the statement, hint and all, and several drivers quote objects or connections.
      String message =
          String.valueOf(thrown.getMessage())
              .replaceAll("(?s)@\\p{XDigit}+|conn=\\d+|; SQL statement.*", "");
      lines.add(call + " throws " + thrown.getClass().getName() + " " + state + " " + message);
    }
  }

  /** Calls each of the metadata's methods on each column, and on one too many. */
  void noteMetadata(ResultSet result) throws SQLException {
    ResultSetMetaData metadata = result.getMetaData();
    for (int column = 1; column <= metadata.getColumnCount() + 1; column++) {
      for (Method method : methods(ResultSetMetaData.class, "(get|is).*", int.class)) {
        int index = column;
        note(method.getName() + " " + column, () -> method.invoke(metadata, index));
      }
    }
  }

  /** Calls every getter on one column of the current row, by index or by label. */
  void noteGetters(ResultSet result, Object column) {
    Class<?> key = column instanceof String ? String.class : int.class;
    for (Method getter : methods(ResultSet.class, "get.*", key)) {
      for (Object extra : furtherArguments(getter)) {
        Object[] arguments =
            getter.getParameterCount() == 1 ? new Object[] {column} : new Object[] {column, extra};
        String with =
            extra instanceof Calendar calendar ? calendar.getTimeZone().getID() : extra.toString();
        note(column + " " + getter.getName() + " " + with, () -> getter.invoke(result, arguments));
        note(column + " wasNull after " + getter.getName(), result::wasNull);
      }
    }
  }

  /** Changes each mutable value that was handed out, as a careless application might. */
  void spoilValues() throws SQLException {
    for (Object value : values) {
      if (value instanceof byte[] bytes) {
        Arrays.fill(bytes, (byte) '7');
      } else if (value instanceof Object[] array) {
        Arrays.fill(array, null);
      } else if (value instanceof java.util.Date date) {
        date.setTime(7);
      } else if (value instanceof Calendar calendar) {
        calendar.setTimeInMillis(7);
      } else if (value instanceof Map<?, ?> map) {
        map.clear();
      } else if (value instanceof PGobject object) {
        object.setValue(null);
      } else if (value instanceof Array array) {
        array.free();
      }
    }
  }

  private static List<Method> methods(Class<?> type, String names, Class<?> firstParameter) {
    return Stream.of(type.getMethods())
        .filter(method -> method.getName().matches(names) && method.getParameterCount() > 0)
        .filter(method -> method.getParameterTypes()[0] == firstParameter)
        .sorted(Comparator.comparing(Method::toString))
        .toList();
  }

  private static List<?> furtherArguments(Method getter) {
    Class<?> type = getter.getParameterTypes()[getter.getParameterCount() - 1];
    if (getter.getParameterCount() == 1) {
      return List.of("");
    } else if (type == Calendar.class) {
      return Stream.of("UTC", "Asia/Kathmandu")
          .map(TimeZone::getTimeZone)
          .map(Calendar::getInstance)
          .toList();
    } else if (type == Class.class) {
      return CLASSES;
    }
    return type == int.class ? List.of(1) : List.of(Map.of());
  }

  private String describe(Object value) throws Exception {
    if (value == null) {
      return "null";
    }
    values.add(value);
    return value.getClass().getName() + " " + content(value);
  }

  private Object content(Object value) throws Exception {
    if (value instanceof InputStream stream) {
      return content(new String(stream.readAllBytes(), ISO_8859_1));
    } else if (value instanceof Reader reader) {
      StringWriter text = new StringWriter();
      reader.transferTo(text);
      return content(text.toString());
    } else if (value instanceof Array array) {
      return array.getBaseTypeName() + describe(array.getArray());
    } else if (value instanceof Blob blob) {
      return content(blob.getBinaryStream());
    } else if (value instanceof Clob clob) {
      return content(clob.getCharacterStream());
    } else if (value instanceof SQLXML xml) {
      return content(xml.getString());
    } else if (value instanceof Calendar calendar) {
      return calendar.toInstant() + " " + calendar.getTimeZone().getID();
    } else if (value instanceof java.util.Date date) {
      return date.getTime() + " " + date;
    }
    // Some drivers make the text of a byte array from its address.
    return Arrays.deepToString(new Object[] {value}).replaceAll("@\\p{XDigit}+", "");
  }
}
