package dev.firn.it.attach;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.it.harness.Await;
import dev.firn.it.harness.Jvm;
import java.lang.ref.WeakReference;
import java.net.ConnectException;
import java.time.Duration;
import java.util.List;

/** Looks for what a detached Firn could leave behind in a child JVM. */
public final class Traces {
  private static WeakReference<ClassLoader> loader;

  private Traces() {}

  public static void noteLoader(Jvm jvm) throws Exception {
    jvm.run(() -> loader = new WeakReference<>(firnThreads().get(0).getContextClassLoader()));
  }

  /** Needs a {@link #noteLoader} from while Firn was attached. */
  public static void assertNone(Jvm jvm) throws Exception {
    assertThatThrownBy(jvm::metrics).isInstanceOf(ConnectException.class);
    assertThat(ControlIT.filesOf(jvm.pid())).isEmpty();
    jvm.run(
        () -> {
          assertThat(firnThreads()).isEmpty();
          Await.until(
              "Firn's class loader to be collected",
              Duration.ofSeconds(20),
              () -> {
                System.gc();
                return loader.refersTo(null);
              });
        });
    assertThat(jvm.output()).doesNotContain("[firn] fault", "spans are lost", "Exception");
  }

  private static List<Thread> firnThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith("firn-"))
        .toList();
  }
}
