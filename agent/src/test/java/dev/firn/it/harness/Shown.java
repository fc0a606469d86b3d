package dev.firn.it.harness;

import dev.firn.history.report.Reports;
import java.io.IOException;
import java.io.Serializable;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads a child's history as the console does, by copying its records out of Firn's loader. */
public final class Shown {
  /** A record or an enum constant, on its way between class loaders. */
  private record Packed(String type, Object content) implements Serializable {}

  private record Maybe(Object value) implements Serializable {}

  private Shown() {}

  /** Gives a child copies of the records' classes, without which it cannot load a test of them. */
  public static Launch prepare(Launch launch) throws IOException {
    Path copies = Machine.scratchDirectory();
    for (String folder : List.of("dev/firn/model", "dev/firn/history/report")) {
      Path target = Files.createDirectories(copies.resolve(folder));
      try (Stream<Path> files = Files.list(Launch.AGENT_JAR.resolveSibling("classes/" + folder))) {
        for (Path file : files.toList()) {
          Files.copy(file, target.resolve(file.getFileName()));
        }
      }
    }
    return launch.classPath(copies);
  }

  /** The JVM must come from {@link #prepare}, and Firn must be on in it. */
  public static Reports reports(Jvm jvm) {
    return (Reports)
        Proxy.newProxyInstance(
            Shown.class.getClassLoader(),
            new Class<?>[] {Reports.class},
            (proxy, method, arguments) -> {
              String name = method.getName();
              Object packed = pack(arguments == null ? List.of() : List.of(arguments));
              return unpack(jvm.call(() -> ask(name, packed)), Shown.class.getClassLoader());
            });
  }

  private static Object ask(String name, Object arguments) throws Exception {
    Object hooks = Class.forName("java.lang.Firn2Hooks").getField("current").get(null);
    Field field = hooks.getClass().getDeclaredField("history");
    field.setAccessible(true);
    Object reports = field.getType().getMethod("reports").invoke(field.get(hooks));
    Method method =
        Stream.of(reports.getClass().getInterfaces()[0].getMethods())
            .filter(each -> each.getName().equals(name))
            .findAny()
            .orElseThrow();
    List<?> values = (List<?>) unpack(arguments, reports.getClass().getClassLoader());
    return pack(method.invoke(reports, values.toArray()));
  }

  private static Object pack(Object value) {
    if (value instanceof Enum<?> constant) {
      return new Packed(constant.getDeclaringClass().getName(), constant.name());
    }
    if (value instanceof Record) {
      Stream<RecordComponent> parts = Stream.of(value.getClass().getRecordComponents());
      return new Packed(
          value.getClass().getName(),
          pack(parts.map(part -> surely(() -> part.getAccessor().invoke(value))).toList()));
    }
    if (value instanceof Optional<?> optional) {
      return new Maybe(pack(optional.orElse(null)));
    }
    return mapParts(value, Shown::pack);
  }

  private static Object unpack(Object value, ClassLoader loader) {
    if (value instanceof Maybe maybe) {
      return Optional.ofNullable(unpack(maybe.value(), loader));
    }
    if (!(value instanceof Packed packed)) {
      return mapParts(value, part -> unpack(part, loader));
    }
    Class<?> type = surely(() -> loader.loadClass(packed.type()));
    return surely(
        () ->
            unpack(packed.content(), loader) instanceof List<?> parts
                ? canonicalConstructor(type).newInstance(parts.toArray())
                : type.getField((String) packed.content()).get(null));
  }

  private static Constructor<?> canonicalConstructor(Class<?> record) throws NoSuchMethodException {
    Stream<RecordComponent> parts = Stream.of(record.getRecordComponents());
    return record.getConstructor(parts.map(RecordComponent::getType).toArray(Class<?>[]::new));
  }

  private static Object mapParts(Object value, Function<Object, Object> change) {
    if (value instanceof Map<?, ?> map) {
      Map<Object, Object> changed = new HashMap<>();
      map.forEach((key, each) -> changed.put(change.apply(key), change.apply(each)));
      return changed;
    }
    return value instanceof List<?> list ? list.stream().map(change).toList() : value;
  }

  private static <T> T surely(Callable<T> reflection) {
    try {
      return reflection.call();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
