package dev.firn.telemetry.spans;

import static java.lang.invoke.MethodHandles.filterReturnValue;
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One of the application's copies of the OpenTelemetry API.
 *
 * <p>Neither side may keep the other's class loader alive. So the method handles hang on the
 * application's own {@code Span} class, in a plain array, and Firn holds that array weakly.
 */
final class ForeignApi {
  private static final int CURRENT = 0;
  private static final int IS_VALID = 1;
  private static final int IS_SAMPLED = 2;
  private static final int TRACE_ID = 3;
  private static final int SPAN_ID = 4;
  private static final int TRACE_STATE = 5;

  private static final ClassValue<MethodHandle[]> HANDLES =
      new ClassValue<>() {
        @Override
        protected MethodHandle[] computeValue(Class<?> span) {
          return new MethodHandle[TRACE_STATE + 1];
        }
      };

  private final WeakReference<ClassLoader> loader;
  private volatile @Nullable WeakReference<MethodHandle[]> linked;

  ForeignApi(ClassLoader loader) {
    this.loader = new WeakReference<>(loader);
  }

  boolean isIn(@Nullable ClassLoader candidate) {
    return loader.refersTo(candidate);
  }

  /** The current span's context: {@link Parent#NONE} if there is none, null if not sampled. */
  @Nullable Parent current(Sampling sampling) throws Throwable {
    MethodHandle[] api = handles();
    if (api == null) {
      return Parent.NONE;
    }
    Object context = (Object) api[CURRENT].invokeExact();
    if (!(boolean) api[IS_VALID].invokeExact(context)) {
      return Parent.NONE;
    }
    String traceId = (String) api[TRACE_ID].invokeExact(context);
    if (!sampling.takesChild(traceId, (boolean) api[IS_SAMPLED].invokeExact(context))) {
      return null;
    }
    Map<?, ?> state = (Map<?, ?>) api[TRACE_STATE].invokeExact(context);
    return new Parent(
        traceId,
        (String) api[SPAN_ID].invokeExact(context),
        state.isEmpty() ? List.of() : copy(state));
  }

  private MethodHandle @Nullable [] handles() throws ReflectiveOperationException {
    WeakReference<MethodHandle[]> known = linked;
    if (known == null) {
      known = new WeakReference<>(null);
      try {
        known = new WeakReference<>(link());
      } catch (ClassNotFoundException e) {
        // The context library is used without the tracing API.
      } finally {
        linked = known;
      }
    }
    return known.get();
  }

  private MethodHandle[] link() throws ReflectiveOperationException {
    Class<?> span = Class.forName("io.opentelemetry.api.trace.Span", false, loader.get());
    MethodHandle spanContext = method(span, "getSpanContext");
    Class<?> context = spanContext.type().returnType();
    MethodHandle state = method(context, "getTraceState");
    MethodHandle[] api = HANDLES.get(span);
    api[CURRENT] =
        filterReturnValue(method(span, "current"), spanContext).asType(methodType(Object.class));
    api[IS_VALID] = onAnyObject(method(context, "isValid"));
    api[IS_SAMPLED] = onAnyObject(method(context, "isSampled"));
    api[TRACE_ID] = onAnyObject(method(context, "getTraceId"));
    api[SPAN_ID] = onAnyObject(method(context, "getSpanId"));
    api[TRACE_STATE] =
        onAnyObject(filterReturnValue(state, method(state.type().returnType(), "asMap")));
    return api;
  }

  private static MethodHandle method(Class<?> type, String name)
      throws ReflectiveOperationException {
    return MethodHandles.publicLookup().unreflect(type.getMethod(name));
  }

  private static MethodHandle onAnyObject(MethodHandle getter) {
    return getter.asType(getter.type().changeParameterType(0, Object.class));
  }

  private static List<Map.Entry<String, String>> copy(Map<?, ?> state) {
    List<Map.Entry<String, String>> entries = new ArrayList<>();
    state.forEach((key, value) -> entries.add(Map.entry((String) key, (String) value)));
    return entries;
  }
}
