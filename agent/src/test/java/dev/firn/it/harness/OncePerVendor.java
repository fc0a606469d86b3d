package dev.firn.it.harness;

import java.lang.reflect.Method;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;

/** The extension behind {@link On}. */
final class OncePerVendor implements TestTemplateInvocationContextProvider {
  @Override
  public boolean supportsTestTemplate(ExtensionContext context) {
    return true;
  }

  @Override
  public boolean mayReturnZeroTestTemplateInvocationContexts(ExtensionContext context) {
    return true;
  }

  @Override
  public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(
      ExtensionContext context) {
    On on = context.getRequiredTestMethod().getAnnotation(On.class);
    boolean served = context.getRequiredTestClass().isAnnotationPresent(OnH2Server.class);
    OnlyOn only = context.getRequiredTestClass().getAnnotation(OnlyOn.class);
    Portably portably = context.getRequiredTestClass().getAnnotation(Portably.class);
    if (portably != null) {
      Method test = context.getRequiredTestMethod();
      boolean inherited = test.getDeclaringClass() != context.getRequiredTestClass();
      List<Vendor> named = List.of(on.value());
      return Stream.of(portably.on())
          .filter(vendor -> !inherited || List.of(portably.tests()).contains(test.getName()))
          .filter(vendor -> named.contains(vendor) || named.contains(Vendor.H2))
          .filter(OncePerVendor::isChosen)
          .map(Run::new);
    }
    return Stream.of(on.value())
        .filter(vendor -> only == null || vendor == only.value())
        .filter(vendor -> !served || vendor == Vendor.H2)
        .map(vendor -> served ? Vendor.H2_SERVER : vendor)
        .filter(vendor -> !List.of(on.except()).contains(vendor) && isChosen(vendor))
        .map(Run::new);
  }

  private static boolean isChosen(Vendor vendor) {
    String chosen = System.getProperty("vendors", vendor.name()).toUpperCase(Locale.ROOT);
    return Stream.of(chosen.split(","))
        .map(name -> Vendor.valueOf(name.strip()))
        .anyMatch(vendor::equals);
  }

  private static final class Run
      implements TestTemplateInvocationContext, ParameterResolver, AfterEachCallback {
    private final Vendor vendor;
    private Database database;

    Run(Vendor vendor) {
      this.vendor = vendor;
    }

    @Override
    public String getDisplayName(int index) {
      return vendor.name();
    }

    @Override
    public List<Extension> getAdditionalExtensions() {
      return List.of(this);
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
      return parameter.getParameter().getType() == Database.class;
    }

    @Override
    public Database resolveParameter(ParameterContext parameter, ExtensionContext context) {
      try {
        if (database == null) {
          database = vendor.newDatabase();
        }
        return database;
      } catch (Exception e) {
        throw new ParameterResolutionException("No database on " + vendor + ": " + e, e);
      }
    }

    @Override
    public void afterEach(ExtensionContext context) throws Exception {
      Database.closeConnections();
      if (database != null && vendor == Vendor.POSTGRES) {
        Postgres.shared().drop(database);
      }
    }
  }
}
