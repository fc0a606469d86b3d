package dev.firn.benchmark.work;

import com.github.benmanes.caffeine.jcache.configuration.CaffeineConfiguration;
import dev.firn.it.harness.Database;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.math.BigDecimal;
import java.sql.Connection;
import java.time.LocalDateTime;
import java.util.List;
import java.util.function.LongFunction;
import javax.cache.CacheManager;
import javax.cache.Caching;
import org.hibernate.FlushMode;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.cache.jcache.ConfigSettings;
import org.hibernate.cache.spi.RegionFactory;
import org.hibernate.cfg.CacheSettings;
import org.hibernate.jpa.HibernatePersistenceConfiguration;
import org.hibernate.query.SelectionQuery;
import org.jspecify.annotations.Nullable;

/**
 * A query through Hibernate's query cache in its best case: Caffeine regions that store by
 * reference, one open session that never flushes, and plain columns, so no entity is built.
 */
public record HibernateCache(Database database, Query query, Style style) implements Workload {
  @Entity(name = "item")
  static class Item {
    @Id long id;
    @Nullable String name;
    @Nullable BigDecimal price;
    @Nullable LocalDateTime added;
    int stock;
  }

  @Entity(name = "sale")
  static class Sale {
    @Id long id;
    @Nullable String region;
    long customer;
    @Nullable BigDecimal amount;
  }

  private static @Nullable SessionFactory factory;

  @Override
  public Call on(Connection connection) {
    Session session =
        factory(database)
            .withOptions()
            .connection(connection)
            .flushMode(FlushMode.MANUAL)
            .openSession();
    String hql = withNumberedParameters(query.text());
    return switch (style) {
      case REUSED -> {
        SelectionQuery<Object[]> reused = cacheable(session, hql);
        yield (n, sink) -> readAll(bind(reused, n), sink);
      }
      case PREPARED_AGAIN -> (n, sink) -> readAll(bind(cacheable(session, hql), n), sink);
      case LITERALS -> {
        LongFunction<String> text = query.withLiterals();
        yield (n, sink) -> readAll(cacheable(session, text.apply(n)), sink);
      }
    };
  }

  private SelectionQuery<Object[]> bind(SelectionQuery<Object[]> selection, long n) {
    long[] values = query.parameters().ofCall(n);
    for (int i = 0; i < values.length; i++) {
      selection.setParameter(i + 1, values[i]);
    }
    return selection;
  }

  private static SelectionQuery<Object[]> cacheable(Session session, String hql) {
    return session.createSelectionQuery(hql, Object[].class).setCacheable(true);
  }

  private static void readAll(SelectionQuery<Object[]> selection, Sink sink) {
    for (Object[] row : selection.list()) {
      for (Object value : row) {
        sink.take(value);
      }
    }
  }

  private static String withNumberedParameters(String sql) {
    String[] pieces = sql.split("\\?", -1);
    StringBuilder hql = new StringBuilder(pieces[0]);
    for (int i = 1; i < pieces.length; i++) {
      hql.append('?').append(i).append(pieces[i]);
    }
    return hql.toString();
  }

  private static synchronized SessionFactory factory(Database database) {
    if (factory == null) {
      factory =
          new HibernatePersistenceConfiguration("benchmark")
              .managedClasses(Item.class, Sale.class)
              .jdbcUrl(database.url())
              .jdbcCredentials(database.user(), database.password())
              .property(CacheSettings.USE_QUERY_CACHE, true)
              .property(CacheSettings.CACHE_REGION_FACTORY, "jcache")
              .property(ConfigSettings.CACHE_MANAGER, regionsByReference())
              .createEntityManagerFactory();
    }
    return factory;
  }

  private static CacheManager regionsByReference() {
    CacheManager manager = Caching.getCachingProvider().getCacheManager();
    for (String region :
        List.of(
            RegionFactory.DEFAULT_QUERY_RESULTS_REGION_UNQUALIFIED_NAME,
            RegionFactory.DEFAULT_UPDATE_TIMESTAMPS_REGION_UNQUALIFIED_NAME)) {
      manager.createCache(region, new CaffeineConfiguration<>().setStoreByValue(false));
    }
    return manager;
  }
}
