package dev.firn.jdbc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.firn.vendor.DecodedCells;
import java.lang.reflect.Array;
import java.sql.JDBCType;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Set;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/** Copies a parameter's value into immutable objects of the JDK that are equal only if it is. */
final class Snapshots {
  private static final int MAX_CHARACTERS = 32 * 1024;
  private static final int MAX_ELEMENTS = 2_000;
  private static final Object NULL = List.of();
  private static final Set<Class<?>> ALSO_IMMUTABLE =
      Set.of(Character.class, Instant.class, ZonedDateTime.class, Duration.class, JDBCType.class);

  private Snapshots() {}

  /** Null for a stream, a large value, or a class that Firn does not know. */
  static @Nullable Object of(@Nullable Object value, Drivers drivers) {
    return of(value, drivers, 3);
  }

  /** Whether a value that has a snapshot should be looked at again, and can safely be held. */
  static boolean mayChange(@Nullable Object value) {
    if (value instanceof Object[] elements) {
      for (Object element : elements) {
        if (element != null && !mayChange(element)) {
          return false;
        }
      }
    }
    return value != null && isOfTheJdk(value);
  }

  private static @Nullable Object of(@Nullable Object value, Drivers drivers, int depth) {
    if (value instanceof Long || value instanceof Integer) {
      return value;
    }
    if (value instanceof String text) {
      return text.length() <= MAX_CHARACTERS ? text : null;
    }
    if (value == null) {
      return NULL;
    }
    if (DecodedCells.isImmutable(value) || ALSO_IMMUTABLE.contains(value.getClass())) {
      return value;
    }
    Object content =
        isOfTheJdk(value) ? contentOf(value, drivers, depth) : describe(value, drivers);
    return content == null ? null : List.of(value.getClass().getName(), content);
  }

  @SuppressWarnings("JavaUtilDate") // JDBC has it so.
  private static @Nullable Object contentOf(Object value, Drivers drivers, int depth) {
    if (value instanceof Date date) {
      int nanos = date instanceof Timestamp timestamp ? timestamp.getNanos() : 0;
      TimeZone zone = TimeZone.getDefault();
      return isOfTheJdk(zone) ? List.of(date.getTime(), nanos, zone) : null;
    }
    if (value instanceof TimeZone zone) {
      return zone.clone();
    }
    if (value instanceof byte[] bytes) {
      return bytes.length <= MAX_CHARACTERS ? new String(bytes, ISO_8859_1) : null;
    }
    if (!value.getClass().isArray() || Array.getLength(value) > MAX_ELEMENTS || depth == 0) {
      return null;
    }
    List<Object> elements = new ArrayList<>();
    for (int i = 0; i < Array.getLength(value); i++) {
      elements.add(of(Array.get(value, i), drivers, depth - 1));
    }
    return elements.contains(null) ? null : elements;
  }

  private static @Nullable Object describe(Object value, Drivers drivers) {
    try {
      String text = drivers.of(value).describe(value);
      return text == null || text.length() > MAX_CHARACTERS ? null : text;
    } catch (SQLException e) {
      return null;
    }
  }

  private static boolean isOfTheJdk(Object value) {
    ClassLoader loader = value.getClass().getClassLoader();
    return loader == null || loader == ClassLoader.getPlatformClassLoader();
  }
}
