package dev.firn.it.history;

import static java.sql.Connection.TRANSACTION_READ_COMMITTED;
import static java.sql.Connection.TRANSACTION_REPEATABLE_READ;

import dev.firn.it.harness.Database;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.Vendor;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** A connection under the agent, which writes and commits in each of the ways that JDBC has. */
final class Session extends Reader {
  private final Connection connection;
  private final boolean hasIsolationLevels;
  private final Map<String, PreparedStatement> prepared = new HashMap<>();

  Session(String name, Database db) throws SQLException {
    super(name);
    connection = db.connect();
    hasIsolationLevels = db.vendor() != Vendor.SQLITE;
    isolate(TRANSACTION_READ_COMMITTED);
  }

  @Override
  void run(String sql) throws SQLException {
    Sql.run(connection, sql);
  }

  @Override
  String write(Family family, Random random) throws Exception {
    return switch (random.nextInt(6)) {
      case 0 -> writeBatch(List.of(family.write(random), family.write(random)));
      case 1 -> writePrepared(family, random, 1);
      case 2 -> writePrepared(family, random, 3);
      default -> super.write(family, random);
    };
  }

  @Override
  void begin(Random random) throws Exception {
    int way = random.nextInt(6);
    if (way == 0) {
      super.begin(random);
      return;
    }
    if (way == 1) {
      inSnapshot = true;
      isolate(TRANSACTION_REPEATABLE_READ);
    }
    connection.setAutoCommit(false);
  }

  @Override
  void finish(boolean commit, Random random) throws Exception {
    if (connection.getAutoCommit()) {
      super.finish(commit, random);
      return;
    }
    if (!commit) {
      connection.rollback();
    } else if (random.nextInt(4) > 0) {
      connection.commit();
    }
    connection.setAutoCommit(true);
    if (inSnapshot) {
      isolate(TRANSACTION_READ_COMMITTED);
    }
  }

  private void isolate(int level) throws SQLException {
    if (hasIsolationLevels) {
      connection.setTransactionIsolation(level);
    }
  }

  private String writeBatch(List<String> writes) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String sql : writes) {
        statement.addBatch(sql);
      }
      statement.executeBatch();
    }
    return "batch " + writes;
  }

  private String writePrepared(Family family, Random random, int rows) throws SQLException {
    String sql = family.preparedWrite(random);
    PreparedStatement statement = prepare(sql);
    if (rows == 1) {
      Sql.bind(statement, family.parameters(random)).executeUpdate();
    } else {
      for (int row = 0; row < rows; row++) {
        Sql.bind(statement, family.parameters(random)).addBatch();
      }
      statement.executeBatch();
    }
    return rows + " times " + sql;
  }

  /** An error is an answer too: PostgreSQL refuses all queries in a transaction that has failed. */
  @Override
  List<String> answer(String sql, List<Object> parameters) {
    try {
      return Sql.rows(Sql.bind(prepare(sql), parameters.toArray()).executeQuery());
    } catch (SQLException e) {
      return List.of("error " + e.getSQLState());
    }
  }

  private PreparedStatement prepare(String sql) throws SQLException {
    PreparedStatement statement = prepared.get(sql);
    if (statement == null) {
      statement = connection.prepareStatement(sql);
      prepared.put(sql, statement);
    }
    return statement;
  }
}
