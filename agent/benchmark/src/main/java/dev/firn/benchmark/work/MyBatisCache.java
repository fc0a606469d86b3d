package dev.firn.benchmark.work;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.List;
import org.apache.ibatis.annotations.CacheNamespace;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.datasource.unpooled.UnpooledDataSource;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.apache.ibatis.transaction.jdbc.JdbcTransactionFactory;

/**
 * {@link Query#items} through MyBatis's read-only cache in its best case: one open session, and no
 * mapper proxy. Every caller is handed the same objects.
 */
public record MyBatisCache(Query query) implements Workload {
  private static final String STATEMENT = Items.class.getName() + ".between";

  public record Range(long first, long last) {}

  public record Item(long id, String name, BigDecimal price, LocalDateTime added, int stock) {}

  @CacheNamespace(readWrite = false)
  interface Items {
    @Select(Query.ITEM + "item where id between #{first} and #{last} order by id")
    List<Item> between(Range range);
  }

  @Override
  public Call on(Connection connection) throws SQLException {
    var environment =
        new Environment("benchmark", new JdbcTransactionFactory(), new UnpooledDataSource());
    Configuration configuration = new Configuration(environment);
    configuration.addMapper(Items.class);
    SqlSession session =
        new SqlSessionFactoryBuilder().build(configuration).openSession(connection);
    Call call =
        (n, sink) -> {
          long[] values = query.parameters().ofCall(n);
          for (Item item : session.<Item>selectList(STATEMENT, new Range(values[0], values[1]))) {
            sink.take(item.id());
            sink.take(item.name());
            sink.take(item.price());
            sink.take(item.added());
            sink.take(item.stock());
          }
        };
    var unused = call.digest(Query.RANGES);
    session.commit(); // Only this puts a session's results into the cache.
    return call;
  }
}
