package dev.firn.it.compat;

import com.mchange.v2.c3p0.ComboPooledDataSource;
import com.zaxxer.hikari.HikariDataSource;
import dev.firn.it.harness.Database;
import java.util.Map;
import javax.sql.DataSource;
import org.apache.commons.dbcp2.BasicDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;

/** A pool of one connection, so that each borrower meets what the last one left. */
public record Pool(DataSource source, AutoCloseable closer) implements AutoCloseable {
  public enum Kind {
    HIKARI,
    DBCP,
    DBCP_POOLING_STATEMENTS,
    TOMCAT,
    TOMCAT_POOLING_STATEMENTS,
    C3P0,
    C3P0_POOLING_STATEMENTS,
    HIKARI_OVER_P6SPY,
    ROUTER_OVER_HIKARI_OVER_P6SPY;

    public Pool open(Database db) {
      Database spied = db.at(db.url().replace("jdbc:", "jdbc:p6spy:"));
      return switch (this) {
        case HIKARI -> hikari(db);
        case DBCP, DBCP_POOLING_STATEMENTS -> dbcp(db, this != DBCP);
        case TOMCAT, TOMCAT_POOLING_STATEMENTS -> tomcat(db, this != TOMCAT);
        case C3P0, C3P0_POOLING_STATEMENTS -> c3p0(db, this != C3P0);
        case HIKARI_OVER_P6SPY -> hikari(spied);
        case ROUTER_OVER_HIKARI_OVER_P6SPY -> routed(hikari(spied));
      };
    }
  }

  @Override
  public void close() throws Exception {
    closer.close();
  }

  static Pool hikari(Database db) {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(db.url());
    pool.setUsername(db.user());
    pool.setPassword(db.password());
    pool.setMaximumPoolSize(1);
    pool.setTransactionIsolation("TRANSACTION_READ_COMMITTED");
    return new Pool(pool, pool);
  }

  private static Pool dbcp(Database db, boolean statements) {
    BasicDataSource pool = new BasicDataSource();
    pool.setUrl(db.url());
    pool.setUsername(db.user());
    pool.setPassword(db.password());
    pool.setMaxTotal(1);
    pool.setPoolPreparedStatements(statements);
    return new Pool(pool, pool);
  }

  private static Pool tomcat(Database db, boolean statements) {
    var pool = new org.apache.tomcat.jdbc.pool.DataSource();
    pool.setUrl(db.url());
    pool.setUsername(db.user());
    pool.setPassword(db.password());
    pool.setInitialSize(1);
    pool.setMaxActive(1);
    pool.setJdbcInterceptors("ConnectionState" + (statements ? ";StatementCache" : ""));
    return new Pool(pool, pool::close);
  }

  private static Pool c3p0(Database db, boolean statements) {
    ComboPooledDataSource pool = new ComboPooledDataSource();
    pool.setJdbcUrl(db.url());
    pool.setUser(db.user());
    pool.setPassword(db.password());
    pool.setMinPoolSize(1);
    pool.setMaxPoolSize(1);
    pool.setMaxStatements(statements ? 10 : 0);
    return new Pool(pool, pool);
  }

  private static Pool routed(Pool pool) {
    AbstractRoutingDataSource router =
        new AbstractRoutingDataSource() {
          @Override
          protected Object determineCurrentLookupKey() {
            return "primary";
          }
        };
    router.setTargetDataSources(Map.of("primary", pool.source));
    router.afterPropertiesSet();
    return new Pool(new LazyConnectionDataSourceProxy(router), pool);
  }
}
