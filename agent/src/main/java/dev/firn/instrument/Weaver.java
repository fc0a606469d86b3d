package dev.firn.instrument;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.ClassFileVersion;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.dynamic.DynamicType;
import net.bytebuddy.dynamic.VisibilityBridgeStrategy;
import net.bytebuddy.dynamic.scaffold.MethodGraph;
import net.bytebuddy.dynamic.scaffold.TypeValidation;
import net.bytebuddy.implementation.Implementation;
import net.bytebuddy.pool.TypePool;

/** Copies advice into a class. The class keeps its shape, so it can be changed while in use. */
final class Weaver {
  private static final ByteBuddy BYTE_BUDDY =
      new ByteBuddy(ClassFileVersion.JAVA_V17)
          .with(TypeValidation.DISABLED)
          .with(MethodGraph.Compiler.ForDeclaredMethods.INSTANCE)
          .with(VisibilityBridgeStrategy.Default.NEVER)
          .with(Implementation.Context.Disabled.Factory.INSTANCE);
  private static final Map<Class<?>, Advice> ADVICE = new ConcurrentHashMap<>();

  private Weaver() {}

  static byte[] weave(
      String className,
      ClassLoader loader,
      byte[] classFile,
      Map<Class<?>, Set<String>> signaturesByAdvice) {
    ClassFileLocator locator =
        new ClassFileLocator.Compound(
            ClassFileLocator.Simple.of(className, classFile),
            ClassFileLocator.ForClassLoader.of(loader));
    TypePool types =
        new TypePool.Default.WithLazyResolution(
            new TypePool.CacheProvider.Simple(), locator, TypePool.Default.ReaderMode.FAST);
    DynamicType.Builder<?> type = BYTE_BUDDY.decorate(types.describe(className).resolve(), locator);
    for (var entry : signaturesByAdvice.entrySet()) {
      type = type.visit(advice(entry.getKey()).on(method -> isAmong(method, entry.getValue())));
    }
    return type.make(types).getBytes();
  }

  /** Reading advice takes long the first time, which is better spent before a driver waits. */
  static Advice advice(Class<?> type) {
    Advice advice = ADVICE.get(type);
    if (advice == null) {
      advice = Advice.to(type); // It loads classes, so no lock may be held.
      ADVICE.put(type, advice);
    }
    return advice;
  }

  private static boolean isAmong(MethodDescription method, Set<String> signatures) {
    return !method.isBridge()
        && !method.isStatic()
        && signatures.contains(
            JdbcMethods.signature(method.getInternalName(), method.getDescriptor()));
  }
}
