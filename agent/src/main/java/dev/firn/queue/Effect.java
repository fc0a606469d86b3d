package dev.firn.queue;

import static dev.firn.sql.Dialect.words;
import static java.util.Collections.disjoint;

import dev.firn.sql.Kind;
import dev.firn.sql.Sql;
import java.util.Set;

/** What a statement's text says that it does to the locks that outlast a transaction. */
enum Effect {
  LOCKS,
  UNLOCKS,
  UNLOCKS_ALL,
  NONE;

  private static final Set<String> HEALTH_CHECK = words("select values from dual");
  private static final Set<String> LOCKING =
      words(
          """
          pg_advisory_lock pg_advisory_lock_shared pg_try_advisory_lock pg_try_advisory_lock_shared
          get_lock sp_getapplock
          """);
  private static final Set<String> UNLOCKING =
      words("pg_advisory_unlock pg_advisory_unlock_shared release_lock sp_releaseapplock");
  private static final Set<String> UNLOCKING_ALL =
      words("pg_advisory_unlock_all release_all_locks");

  static Effect of(Sql sql) {
    Set<String> names = sql.shape().mentions().names();
    if (!disjoint(LOCKING, names)) {
      return LOCKS;
    }
    if (!disjoint(UNLOCKING, names)) {
      return UNLOCKS;
    }
    if (!disjoint(UNLOCKING_ALL, names)) {
      return UNLOCKS_ALL;
    }
    if (sql.kind() == Kind.SELECT || sql.kind() == Kind.WRITE) {
      return NONE;
    }
    return names.contains("unlock") ? UNLOCKS : names.contains("lock") ? LOCKS : NONE;
  }

  /** Settings, the ends of transactions, unlocking and a pool's health check are no load. */
  static boolean needsPlace(Sql sql) {
    return switch (sql.kind()) {
      case WRITE, UNKNOWN -> true;
      case SELECT -> !HEALTH_CHECK.containsAll(sql.shape().mentions().names()) && !unlocks(sql);
      default -> false;
    };
  }

  private static boolean unlocks(Sql sql) {
    Effect effect = of(sql);
    return effect == UNLOCKS || effect == UNLOCKS_ALL;
  }
}
