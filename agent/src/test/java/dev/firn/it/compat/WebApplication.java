package dev.firn.it.compat;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import org.postgresql.ds.PGSimpleDataSource;

/** Runs in a class loader of its own, and so uses nothing of the harness. */
public final class WebApplication implements Callable<Integer>, AutoCloseable {
  private final Connection connection;

  public WebApplication(String url, String user, String password) throws SQLException {
    PGSimpleDataSource source = new PGSimpleDataSource();
    source.setUrl(url);
    connection = source.getConnection(user, password);
  }

  @Override
  public Integer call() throws SQLException {
    try (PreparedStatement statement =
        connection.prepareStatement("select n, ?::json from counter where id = 1")) {
      statement.setString(1, "{}");
      ResultSet result = statement.executeQuery();
      result.next();
      result.getObject(2); // Of a class that is the driver's own
      return result.getInt(1);
    }
  }

  @Override
  public void close() throws SQLException {
    connection.close();
    if (org.postgresql.Driver.class.getClassLoader() == getClass().getClassLoader()) {
      org.postgresql.Driver.deregister();
    }
  }
}
