package dev.firn.instrument;

import static net.bytebuddy.jar.asm.Opcodes.ACC_ABSTRACT;
import static net.bytebuddy.jar.asm.Opcodes.ACC_BRIDGE;
import static net.bytebuddy.jar.asm.Opcodes.ACC_INTERFACE;
import static net.bytebuddy.jar.asm.Opcodes.ACC_NATIVE;
import static net.bytebuddy.jar.asm.Opcodes.ACC_PUBLIC;
import static net.bytebuddy.jar.asm.Opcodes.ACC_STATIC;

import dev.firn.vendor.Patch;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.utility.OpenedClassReader;
import org.jspecify.annotations.Nullable;

/**
 * Finds the methods of one class that need advice. It goes by their signatures and never looks at a
 * supertype: that is quick, and drivers inherit JDBC methods from classes that implement no JDBC
 * interface. The hooks ignore an object that only looks the part.
 */
final class Scanner extends ClassVisitor {
  private static final Set<String> JDBC_EXCEPTIONS =
      Set.of("java/sql/SQLException", "javax/transaction/xa/XAException");

  private final JdbcMethods jdbc;
  private final List<Patch> patches;
  private final boolean hasUnknownSetters;
  private final Map<Class<?>, Set<String>> signaturesByAdvice = new HashMap<>();
  private boolean mayBeDriver;
  private boolean declaresJdbcRole;

  private Scanner(JdbcMethods jdbc, List<Patch> patches, boolean hasUnknownSetters) {
    super(OpenedClassReader.ASM_API);
    this.jdbc = jdbc;
    this.patches = patches;
    this.hasUnknownSetters = hasUnknownSetters;
  }

  static Map<Class<?>, Set<String>> scan(
      byte[] classFile, JdbcMethods jdbc, List<Patch> patches, boolean hasUnknownSetters) {
    Scanner scanner = new Scanner(jdbc, patches, hasUnknownSetters);
    OpenedClassReader.of(classFile, true).accept(scanner, ClassReader.SKIP_CODE);
    return scanner.signaturesByAdvice;
  }

  @Override
  public void visit(
      int version, int access, String name, String generic, String parent, String[] interfaces) {
    boolean standsAlone =
        interfaces.length == 0 && "java/lang/Object".equals(parent) && (access & ACC_ABSTRACT) == 0;
    mayBeDriver = !standsAlone && (access & ACC_INTERFACE) == 0;
    declaresJdbcRole = Arrays.stream(interfaces).anyMatch(Scanner::isJdbcRole);
  }

  @Override
  public @Nullable MethodVisitor visitMethod(
      int access, String name, String descriptor, String generic, String @Nullable [] thrown) {
    if ((access & (ACC_ABSTRACT | ACC_BRIDGE | ACC_NATIVE | ACC_STATIC)) != 0) {
      return null;
    }
    String signature = JdbcMethods.signature(name, descriptor);
    Class<?> advice = jdbc.adviceFor(signature);
    if (advice == null
        && hasUnknownSetters
        && name.startsWith("set")
        && descriptor.startsWith("(I")
        && !descriptor.startsWith("(I)")) {
      advice = JdbcAdvice.BindUnknown.class;
    }
    if (advice != null
        && mayBeDriver
        && (access & ACC_PUBLIC) != 0
        && (declaresJdbcRole || throwsJdbcException(thrown))) {
      add(advice, signature);
    }
    for (Patch patch : patches) {
      if (patch.methods().contains(signature)) {
        add(patch.advice(), signature);
      }
    }
    return null;
  }

  private void add(Class<?> advice, String signature) {
    signaturesByAdvice.computeIfAbsent(advice, unused -> new HashSet<>()).add(signature);
  }

  private static boolean isJdbcRole(String type) {
    return type.endsWith("Statement")
        || type.endsWith("Connection")
        || type.endsWith("ResultSet")
        || type.equals("java/sql/Driver");
  }

  private static boolean throwsJdbcException(String @Nullable [] thrown) {
    return thrown != null && Arrays.stream(thrown).anyMatch(JDBC_EXCEPTIONS::contains);
  }
}
