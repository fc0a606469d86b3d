package dev.firn.it.history;

import static net.bytebuddy.matcher.ElementMatchers.namedOneOf;
import static net.bytebuddy.matcher.ElementMatchers.returns;

import dev.firn.it.harness.Launch;
import dev.firn.it.harness.Machine;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.implementation.StubMethod;
import net.bytebuddy.pool.TypePool;

/** A copy of the packaged agent that forgets to invalidate. */
final class BrokenAgent {
  private static final String LEDGER = "dev.firn.cache.Ledger";

  private BrokenAgent() {}

  static Path jar() throws Exception {
    Path copy = Files.copy(Launch.AGENT_JAR, Machine.scratchDirectory().resolve("firn-agent.jar"));
    try (FileSystem jar = FileSystems.newFileSystem(copy)) {
      Path file = jar.getPath("META-INF/firn", LEDGER.replace('.', '/') + ".class");
      ClassFileLocator classes =
          new ClassFileLocator.Compound(
              ClassFileLocator.Simple.of(LEDGER, Files.readAllBytes(file)),
              ClassFileLocator.ForClassLoader.ofSystemLoader());
      Files.write(
          file,
          new ByteBuddy()
              .redefine(TypePool.Default.of(classes).describe(LEDGER).resolve(), classes)
              .method(namedOneOf("tablesChanged", "doubt").and(returns(void.class)))
              .intercept(StubMethod.INSTANCE)
              .make()
              .getBytes());
    }
    return copy;
  }
}
