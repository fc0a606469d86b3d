package dev.firn.sql;

import dev.firn.vendor.Vendor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.TreeMap;

/** Every dialect that a vendor declares, so that a new one is fuzzed without being listed. */
final class Dialects {
  /** By names such as {@code postgresql.STANDARD_STRINGS}; {@code postgresql} is the default. */
  static final Map<String, Dialect> ALL = find();

  private Dialects() {}

  private static Map<String, Dialect> find() {
    Map<String, Dialect> found = new TreeMap<>(Map.of("generic", Dialect.GENERIC));
    for (Vendor vendor : ServiceLoader.load(Vendor.class)) {
      found.put(vendor.system(), vendor.dialect());
      for (Class<?> type = vendor.getClass(); type != null; type = type.getSuperclass()) {
        for (Field field : type.getDeclaredFields()) {
          if (field.getType() == Dialect.class && Modifier.isStatic(field.getModifiers())) {
            found.put(vendor.system() + "." + field.getName(), valueOf(field));
          }
        }
      }
    }
    return found;
  }

  private static Dialect valueOf(Field field) {
    try {
      field.setAccessible(true);
      return (Dialect) field.get(null);
    } catch (IllegalAccessException e) {
      throw new LinkageError(field.toString(), e);
    }
  }
}
