package dev.firn.history;

import dev.firn.history.report.CallSite;
import dev.firn.vendor.Vendor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the application's own frames on a stack, within a two-hundredth of one thread's time. */
final class CallSites {
  /** After a wait this long, walking the stack is lost in the noise. */
  static final long ALWAYS_WORTH = Duration.ofMillis(50).toNanos();

  private static final int PRICE_OF_WALKING = 200;
  private static final int MAX_FRAMES = 5;
  private static final ClassLoader FIRN = CallSites.class.getClassLoader();

  /** The platform, pools, frameworks, and drivers that no vendor describes. */
  private static final String[] LIBRARIES =
      """
      java. javax. jakarta. jdk. sun. com.sun. kotlin. kotlinx. scala. groovy. org.codehaus.groovy.
      clojure. oracle. org.duckdb.
      software.amazon.jdbc. com.alibaba.druid. com.mchange. com.p6spy. com.zaxxer. io.agroal.
      net.ttddyy. org.apache.commons. com.querydsl. io.ebean io.micrometer. io.micronaut.
      io.opentelemetry. io.quarkus. org.apache.ibatis. org.eclipse.persistence. org.hibernate.
      org.jboss. org.jdbi. org.jetbrains.exposed. org.jooq. org.mybatis. org.springframework.
      io.netty. io.undertow. io.vertx. org.apache.catalina. org.apache.coyote. org.apache.tomcat.
      org.eclipse.jetty. org.junit. reactor.
      """
          .strip()
          .split("\\s+", -1);

  private final Allowance walking = new Allowance(Duration.ofSeconds(10));
  private final List<String> plumbing;

  CallSites(List<Vendor> vendors) {
    plumbing =
        Stream.concat(Stream.of(LIBRARIES), vendors.stream().map(Vendor::driverPackage)).toList();
  }

  boolean isAffordable(long now) {
    return walking.isLeft(now);
  }

  @Nullable CallSite here() {
    long start = System.nanoTime();
    CallSite site = among(new Throwable().getStackTrace());
    // A walk that was held up, or had classes to load, says nothing of the next one's cost.
    long took = Math.min(System.nanoTime() - start, ALWAYS_WORTH / 100);
    walking.spend(start, PRICE_OF_WALKING * took);
    return site;
  }

  @Nullable CallSite of(@Nullable Thread thread) {
    return thread == null ? null : among(thread.getStackTrace());
  }

  /** Virtual threads are not listed. */
  static Map<Long, Thread> threadsById() {
    ThreadGroup root = Thread.currentThread().getThreadGroup();
    while (root.getParent() != null) {
      root = root.getParent();
    }
    Thread[] threads = new Thread[2 * root.activeCount()];
    Map<Long, Thread> byId = new HashMap<>();
    for (int i = root.enumerate(threads) - 1; i >= 0; i--) {
      byId.put(threads[i].getId(), threads[i]);
    }
    return byId;
  }

  private @Nullable CallSite among(StackTraceElement[] stack) {
    List<String> frames = new ArrayList<>();
    for (int i = 0; i < stack.length && frames.size() < MAX_FRAMES; i++) {
      StackTraceElement frame = stack[i];
      if (!isPlumbing(frame.getClassName())) {
        String line = frame.getLineNumber() < 0 ? "" : ":" + frame.getLineNumber();
        String file = Objects.requireNonNullElse(frame.getFileName(), "Unknown Source");
        frames.add(frame.getClassName() + "." + frame.getMethodName() + "(" + file + line + ")");
      }
    }
    return frames.isEmpty() ? null : new CallSite(frames);
  }

  private boolean isPlumbing(String className) {
    for (String library : plumbing) {
      if (className.startsWith(library)) {
        return true;
      }
    }
    String inPackage = className.substring(0, Math.max(className.lastIndexOf('.'), 0));
    return className.contains("$$")
        || className.contains("Proxy$")
        || className.contains("$HibernateProxy")
        || className.contains("$Proxy")
        || FIRN.getDefinedPackage(inPackage.replace(".linked", "")) != null;
  }
}
