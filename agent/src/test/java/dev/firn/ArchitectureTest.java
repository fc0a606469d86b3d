package dev.firn;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.firn.config.Settings;
import dev.firn.model.Reason;
import dev.firn.vendor.VendorList;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses FIRN =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.firn");

  @Test
  void dependenciesRunOneWay() {
    slices().matching("dev.firn.(*)..").should().beFreeOfCycles().check(FIRN);
  }

  @Test
  void nothingOutsideAVendorKnowsIt() {
    slices()
        .matching("dev.firn.vendor.(*)..")
        .should()
        .notDependOnEachOther()
        .ignoreDependency(
            resideInAPackage("dev.firn.vendor.snowflake.."),
            resideInAPackage("dev.firn.vendor.portable"))
        .check(FIRN);
    noClasses()
        .that()
        .resideOutsideOfPackages("dev.firn.vendor.*..", "dev.firn.tier.warehouse")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.firn.vendor.*..")
        .check(FIRN);
  }

  @Test
  void onlyLinkedCodeSeesADriver() {
    Stream<String> drivers =
        VendorList.all(Settings.of("")).stream().map(vendor -> vendor.driverPackage() + ".");
    noClasses()
        .that()
        .resideOutsideOfPackage("..linked..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(Stream.concat(Stream.of("..linked.."), drivers).toArray(String[]::new))
        .check(FIRN);
  }

  @Test
  void theBridgeNeedsNothingButTheBaseModule() {
    classes()
        .that()
        .resideInAPackage("dev.firn.bridge")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage("dev.firn.bridge", "java.lang", "java.util", "org.jspecify..")
        .check(FIRN);
  }

  @Test
  void everyReasonIsDocumented() throws IOException {
    String page = Files.readString(Path.of("../docs/cache.md"));
    assertThat(Reason.values()).allSatisfy(r -> assertThat(page).contains("`" + r.label() + "`"));
  }
}
