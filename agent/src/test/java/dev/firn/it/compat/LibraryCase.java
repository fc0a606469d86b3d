package dev.firn.it.compat;

import dev.firn.it.harness.Database;
import dev.firn.it.harness.UnderFirn;
import org.junit.jupiter.api.BeforeEach;

/** Tests that share one child JVM with every library on its class path. */
@UnderFirn(
    value = {
      Counter.CACHE,
      Counter.ALL_QUERIES,
      "p6spy.config.appender=com.p6spy.engine.spy.appender.StdoutLogger"
    },
    libraries = "")
abstract class LibraryCase {
  Database db;

  @BeforeEach
  void createCounter(Database database) throws Exception {
    db = database;
    Counter.create(db);
  }
}
