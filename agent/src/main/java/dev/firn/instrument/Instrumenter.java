package dev.firn.instrument;

import static java.util.stream.Collectors.groupingBy;

import dev.firn.log.Faults;
import dev.firn.vendor.Patch;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.transaction.xa.XAResource;
import org.jspecify.annotations.Nullable;

/** Puts advice into every JDBC driver, loaded or yet to be loaded, and takes it out again. */
public final class Instrumenter implements ClassFileTransformer, AutoCloseable {
  private static final List<Class<?>> ROLES =
      List.of(Driver.class, Connection.class, Statement.class, ResultSet.class, XAResource.class);

  private final Instrumentation instrumentation;
  private final Map<String, List<Patch>> patchesByClass;
  private final Predicate<String> hasUnknownSetters;
  private final Consumer<String> onFailure;
  private final JdbcMethods jdbc = new JdbcMethods();

  /**
   * @param onFailure hears the name of a class whose calls Firn will not see
   */
  public Instrumenter(
      Instrumentation instrumentation,
      List<Patch> patches,
      Predicate<String> hasUnknownSetters,
      Consumer<String> onFailure) {
    this.hasUnknownSetters = hasUnknownSetters;
    this.instrumentation = instrumentation;
    this.patchesByClass =
        Stream.concat(patches.stream(), Pools.PATCHES.stream())
            .collect(groupingBy(Patch::className));
    this.onFailure = onFailure;
  }

  public void install() {
    instrumentation.addTransformer(this, true);
    retransform(loadedDriverClasses());
  }

  /** Does the slow part of the first transformation ahead of it. */
  public void warmUp() {
    for (Class<?> advice : JdbcAdvice.class.getDeclaredClasses()) {
      Weaver.advice(advice);
    }
  }

  @Override
  public void close() {
    instrumentation.removeTransformer(this);
    retransform(loadedDriverClasses());
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String internalName,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] classFile) {
    if (loader == null || internalName == null) {
      return null;
    }
    String name = internalName.replace('/', '.');
    if (!Candidates.byName(name, loader) || !Candidates.byContent(classFile)) {
      return null;
    }
    try {
      Map<Class<?>, Set<String>> wanted =
          Scanner.scan(
              classFile,
              jdbc,
              patchesByClass.getOrDefault(name, List.of()),
              hasUnknownSetters.test(name));
      return wanted.isEmpty() ? null : Weaver.weave(name, loader, classFile, wanted);
    } catch (Throwable e) {
      failed(name, e);
      return null;
    }
  }

  /** All at once: the JVM stands still for each call, about as long for one class as for all. */
  private void retransform(Set<Class<?>> types) {
    try {
      instrumentation.retransformClasses(types.toArray(Class<?>[]::new));
    } catch (UnmodifiableClassException | RuntimeException | LinkageError | InternalError e) {
      if (types.size() == 1) {
        failed(types.iterator().next().getName(), e);
      } else {
        types.forEach(type -> retransform(Set.of(type)));
      }
    }
  }

  private Set<Class<?>> loadedDriverClasses() {
    Set<Class<?>> found = new LinkedHashSet<>();
    for (Class<?> loaded : instrumentation.getAllLoadedClasses()) {
      if (!loaded.isInterface() && isCandidate(loaded) && playsRole(loaded)) {
        for (Class<?> type = loaded; isCandidate(type); type = type.getSuperclass()) {
          found.add(type);
        }
      }
    }
    return found;
  }

  private boolean isCandidate(Class<?> type) {
    return Candidates.byName(type.getName(), type.getClassLoader())
        && instrumentation.isModifiableClass(type);
  }

  private boolean playsRole(Class<?> type) {
    return patchesByClass.containsKey(type.getName())
        || ROLES.stream().anyMatch(role -> role.isAssignableFrom(type));
  }

  private void failed(String className, Throwable fault) {
    Faults.report("instrumentation", fault);
    onFailure.accept(className);
  }
}
