package dev.firn.instrument;

import dev.firn.vendor.Patch;
import java.util.List;
import java.util.Set;

/** For each common pool, the one method in which all its borrowers wait. */
final class Pools {
  private static final String PLAIN = "getConnection()";
  private static final String WITH_TIMEOUT = "getConnection(J)";

  static final List<Patch> PATCHES =
      List.of(
          borrowing("com.alibaba.druid.pool.DruidDataSource", WITH_TIMEOUT),
          borrowing("com.mchange.v2.c3p0.impl.AbstractPoolBackedDataSource", PLAIN),
          borrowing("com.zaxxer.hikari.pool.HikariPool", WITH_TIMEOUT),
          borrowing("io.agroal.pool.DataSource", PLAIN),
          borrowing("org.apache.commons.dbcp2.PoolingDataSource", PLAIN),
          borrowing("org.apache.tomcat.dbcp.dbcp2.PoolingDataSource", PLAIN),
          borrowing("org.apache.tomcat.jdbc.pool.ConnectionPool", PLAIN));

  private Pools() {}

  static boolean lendsConnections(String className) {
    for (Patch patch : PATCHES) {
      if (patch.className().equals(className)) {
        return true;
      }
    }
    return false;
  }

  private static Patch borrowing(String className, String method) {
    return new Patch(className, JdbcAdvice.Borrow.class, Set.of(method));
  }
}
