package dev.firn.cache;

import java.sql.SQLException;

/** Carries an exception that the application's call must throw, as opposed to a fault of Firn's. */
final class ForTheApplication extends SQLException {
  private static final long serialVersionUID = 1;

  final SQLException exception;

  ForTheApplication(SQLException exception) {
    this.exception = exception;
  }
}
