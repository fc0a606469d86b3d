package dev.firn.instrument;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.firn.tier.warehouse.AddOn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rules out nearly every class before anything is parsed. */
final class Candidates {
  /** Pools and frameworks. Their calls reach a driver, which is where Firn sees them. */
  private static final List<String> NEVER_DRIVERS =
      List.of(
          "com.mchange.",
          "com.p6spy.",
          "com.zaxxer.hikari.",
          "com.alibaba.druid.",
          "io.agroal.",
          "io.opentelemetry.",
          "liquibase.",
          "net.ttddyy.",
          "org.apache.commons.dbcp",
          "org.apache.ibatis.",
          "org.apache.tomcat.",
          "org.flywaydb.",
          "org.hibernate.",
          "org.jooq.",
          "org.springframework.");

  private Candidates() {}

  static boolean byName(String className, @Nullable ClassLoader loader) {
    if (loader == null
        || loader == ClassLoader.getPlatformClassLoader()
        || loader == Candidates.class.getClassLoader()
        || AddOn.NAME.equals(loader.getName())) {
      return false;
    }
    for (String prefix : NEVER_DRIVERS) {
      if (className.startsWith(prefix)) {
        return Pools.lendsConnections(className);
      }
    }
    return true;
  }

  static boolean byContent(byte[] classFile) {
    String text = new String(classFile, ISO_8859_1);
    return text.contains("java/sql/") || text.contains("javax/transaction/xa/XAException");
  }
}
