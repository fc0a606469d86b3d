package dev.firn.cache;

import dev.firn.sql.Kind;
import org.jspecify.annotations.Nullable;

/** What a method of {@code Connection} means to the cache. */
public enum Control {
  COMMIT,
  ROLLBACK,
  /** May change what queries return. */
  SETTING,
  /** Changes nothing that matters, but fails or commits in a transaction that has begun. */
  MODE,
  NOTHING;

  public static Control of(String method, @Nullable Object argument) {
    return switch (method) {
      case "commit" -> COMMIT;
      case "rollback" -> argument == null ? ROLLBACK : SETTING;
      case "setAutoCommit" -> Boolean.TRUE.equals(argument) ? COMMIT : NOTHING;
      case "setReadOnly" -> MODE;
      default -> SETTING;
    };
  }

  Kind kind() {
    return switch (this) {
      case COMMIT -> Kind.COMMIT;
      case ROLLBACK -> Kind.ROLLBACK;
      case SETTING -> Kind.SESSION;
      default -> Kind.HARMLESS;
    };
  }

  static Control of(Kind kind) {
    return switch (kind) {
      case COMMIT -> COMMIT;
      case ROLLBACK -> ROLLBACK;
      case SESSION, UNKNOWN -> SETTING;
      case BEGIN -> MODE;
      default -> NOTHING;
    };
  }
}
