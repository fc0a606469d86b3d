package dev.firn.it.harness;

import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.ReflectionSupport;

/** The extension behind {@link UnderFirn}. */
final class RunInChild implements InvocationInterceptor, BeforeEachCallback, AfterEachCallback {
  private static final Map<UnderFirn, Jvm> CHILDREN = new HashMap<>();

  /** In the child, the instance of the running test. */
  private static volatile Object instance;

  @Override
  public void beforeEach(ExtensionContext context) throws Exception {
    Class<?> type = context.getRequiredTestClass();
    child(context).run(() -> instance = ReflectionSupport.newInstance(type));
  }

  @Override
  public void afterEach(ExtensionContext context) throws Exception {
    child(context).run(Database::closeConnections);
  }

  @Override
  public void interceptBeforeAllMethod(
      Invocation<Void> local, ReflectiveInvocationContext<Method> call, ExtensionContext context)
      throws Exception {
    forward(local, call, context);
  }

  @Override
  public void interceptBeforeEachMethod(
      Invocation<Void> local, ReflectiveInvocationContext<Method> call, ExtensionContext context)
      throws Exception {
    forward(local, call, context);
  }

  @Override
  public void interceptTestMethod(
      Invocation<Void> local, ReflectiveInvocationContext<Method> call, ExtensionContext context)
      throws Exception {
    forward(local, call, context);
  }

  @Override
  public void interceptTestTemplateMethod(
      Invocation<Void> local, ReflectiveInvocationContext<Method> call, ExtensionContext context)
      throws Exception {
    forward(local, call, context);
  }

  @Override
  public void interceptAfterEachMethod(
      Invocation<Void> local, ReflectiveInvocationContext<Method> call, ExtensionContext context)
      throws Exception {
    forward(local, call, context);
  }

  @Override
  public void interceptAfterAllMethod(
      Invocation<Void> local, ReflectiveInvocationContext<Method> call, ExtensionContext context)
      throws Exception {
    forward(local, call, context);
  }

  private static void forward(
      Invocation<Void> local, ReflectiveInvocationContext<Method> call, ExtensionContext context)
      throws Exception {
    local.skip();
    Class<?> owner = call.getExecutable().getDeclaringClass();
    String name = call.getExecutable().getName();
    Class<?>[] types = call.getExecutable().getParameterTypes();
    Object[] arguments = call.getArguments().toArray();
    child(context)
        .run(
            () ->
                ReflectionSupport.invokeMethod(
                    owner.getDeclaredMethod(name, types), instance, arguments));
  }

  private static synchronized Jvm child(ExtensionContext context) throws Exception {
    UnderFirn wanted =
        AnnotationSupport.findAnnotation(context.getRequiredTestClass(), UnderFirn.class)
            .orElseThrow();
    if (!CHILDREN.containsKey(wanted)) {
      Launch launch = Launch.underFirn(wanted.value());
      if (wanted.oldDrivers()) {
        launch.oldDrivers();
      }
      CHILDREN.put(wanted, launch.options(wanted.options()).libraries(wanted.libraries()).start());
    }
    return CHILDREN.get(wanted);
  }
}
