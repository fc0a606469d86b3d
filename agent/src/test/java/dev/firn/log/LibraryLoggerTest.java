package dev.firn.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.tngtech.archunit.core.domain.AccessTarget.CodeUnitAccessTarget;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;

class LibraryLoggerTest {
  @Test
  void standsInForEveryLoggerMethodThatIsCalled() {
    assertStandsIn(LibraryLogger.class, Logger.class, "io.opentelemetry", "io.prometheus");
  }

  @Test
  void standsInForEverySystemMethodThatCaffeineCalls() {
    assertStandsIn(LibrarySystem.class, System.class, "com.github.benmanes");
  }

  private static void assertStandsIn(Class<?> standIn, Class<?> original, String... packages) {
    List<? extends CodeUnitAccessTarget> called =
        new ClassFileImporter()
                .withImportOption(at -> !at.contains("javaagent") && !at.contains("/proto/"))
                .importPackages(packages)
                .stream()
                .flatMap(type -> type.getCodeUnitAccessesFromSelf().stream())
                .map(access -> access.getTarget())
                .filter(target -> target.getOwner().isEquivalentTo(original))
                .toList();

    assertThat(called).isNotEmpty();
    for (CodeUnitAccessTarget method : called) {
      Class<?>[] parameters =
          method.getRawParameterTypes().stream().map(JavaClass::reflect).toArray(Class<?>[]::new);
      assertThatCode(() -> standIn.getMethod(method.getName(), parameters))
          .doesNotThrowAnyException();
    }
  }
}
