package dev.firn.it.compat;

import static dev.firn.it.compat.Counter.BUMP;
import static dev.firn.it.compat.Counter.READ;
import static dev.firn.it.harness.Vendor.MARIADB;
import static dev.firn.it.harness.Vendor.MYSQL;
import static dev.firn.it.harness.Vendor.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.jooq.impl.DSL.field;
import static org.jooq.impl.DSL.table;

import dev.firn.it.cache.Read;
import dev.firn.it.harness.Machine;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.ExecutorType;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactory;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.apache.ibatis.transaction.jdbc.JdbcTransactionFactory;
import org.flywaydb.core.Flyway;
import org.hibernate.SessionFactory;
import org.hibernate.jpa.HibernatePersistenceConfiguration;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.impl.DSL;
import org.jooq.tools.jdbc.JDBCUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

class FrameworksIT extends LibraryCase {
  @Entity(name = "Row")
  @Table(name = "counter")
  static class Row {
    @Id int id;
    int n;
  }

  interface Mapper {
    @Select("select n from counter where id = #{id}")
    int read(int id);

    @Update("update counter set n = n + 1 where id = #{id}")
    void bump(int id);
  }

  private Pool pool;

  @BeforeEach
  void openPool() {
    pool = Pool.hikari(db);
  }

  @AfterEach
  void closePool() throws Exception {
    pool.close();
  }

  @On({POSTGRES, MARIADB, MYSQL})
  void hibernate() throws Exception {
    try (SessionFactory sessions =
        new HibernatePersistenceConfiguration("counter")
            .managedClass(Row.class)
            .property("jakarta.persistence.nonJtaDataSource", pool.source())
            .createEntityManagerFactory()) {
      String bump = "update Row set n = n + 1 where id = 1";
      Counter.check(
          db,
          () -> sessions.fromTransaction(session -> session.find(Row.class, 1).n),
          () ->
              sessions.inTransaction(session -> session.createMutationQuery(bump).executeUpdate()));

      String query = "select n from Row where id = 1";
      sessions.inTransaction(
          session -> {
            session.find(Row.class, 1).n = 50;
            assertThat(session.createQuery(query, int.class).getSingleResult()).isEqualTo(50);
          });
      Counter.hitsWith(() -> sessions.fromSession(session -> session.find(Row.class, 1).n), 50);
    }
  }

  @On({POSTGRES, MARIADB, MYSQL})
  void jooq() throws Exception {
    DSLContext sql = DSL.using(pool.source(), JDBCUtils.dialect(db.url()));
    Field<Integer> id = field("id", int.class);
    Field<Integer> n = field("n", int.class);
    var bump = DSL.update(table("counter")).set(n, n.plus(1)).where(id.eq(1));
    Counter.check(
        db,
        () -> sql.select(n).from("counter").where(id.eq(1)).fetchSingle(n),
        () -> sql.transaction(transaction -> transaction.dsl().execute(bump)));
  }

  @On({POSTGRES, MARIADB, MYSQL})
  void myBatis() throws Exception {
    Configuration configuration =
        new Configuration(new Environment("test", new JdbcTransactionFactory(), pool.source()));
    configuration.addMapper(Mapper.class);
    SqlSessionFactory sessions = new SqlSessionFactoryBuilder().build(configuration);
    for (ExecutorType executor : ExecutorType.values()) {
      Counter.check(
          db,
          () -> {
            try (SqlSession session = sessions.openSession(executor)) {
              return session.getMapper(Mapper.class).read(1);
            }
          },
          () -> {
            try (SqlSession session = sessions.openSession(executor)) {
              session.getMapper(Mapper.class).bump(1);
              session.commit();
            }
          });
    }
  }

  @On(POSTGRES)
  void flyway() throws Exception {
    Path scripts = Machine.scratchDirectory();
    var flyway =
        Flyway.configure()
            .dataSource(db.url(), db.user(), db.password())
            .locations("filesystem:" + scripts)
            .baselineOnMigrate(true);
    Read all = new Read(db.connect(), "select * from counter order by id");
    int version = 1;
    for (String script :
        new String[] {
          "update counter set n = 5", "alter table counter add note text default 'a'"
        }) {
      Files.writeString(scripts.resolve("V" + ++version + "__change.sql"), script);
      all.cached().follows(() -> assertThat(flyway.load().migrate().migrationsExecuted).isOne());
      assertThat(flyway.load().migrate().migrationsExecuted).isZero();
    }
    assertThat(all.answer()).containsExactly("1|5|a", "2|5|a");
    Counter.check(db, pool.source());
  }

  /** Spring closes a stream's connection unless it recognises it as the transaction's. */
  @On({POSTGRES, MARIADB, MYSQL})
  void springStreamsInsideATransaction() throws Exception {
    JdbcTemplate jdbc = new JdbcTemplate(pool.source());
    var transaction = new TransactionTemplate(new JdbcTransactionManager(pool.source()));
    Counter.check(
        db,
        () -> transaction.execute(status -> streamed(jdbc)),
        () -> transaction.executeWithoutResult(status -> jdbc.update(BUMP, 1)));

    transaction.executeWithoutResult(
        status -> {
          assertThat(streamed(jdbc)).isEqualTo(3);
          jdbc.update(BUMP, 1);
          assertThat(streamed(jdbc)).isEqualTo(4);
          status.setRollbackOnly();
        });
    assertThat(Sql.value(db.connect(), READ, 1)).isEqualTo("3");
  }

  private static int streamed(JdbcTemplate jdbc) {
    try (Stream<Integer> rows = jdbc.queryForStream(READ, (row, index) -> row.getInt(1), 1)) {
      return rows.findFirst().orElseThrow();
    }
  }
}
