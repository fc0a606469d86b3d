package dev.firn.sql;

import dev.firn.model.Query;
import dev.firn.model.Reason;
import org.jspecify.annotations.Nullable;

/** What statements that differ only in their literals have in common. */
public final class Shape {
  private final Kind kind;
  private final Query query;
  private final Mentions mentions;
  private final @Nullable Reason refusal;
  private final boolean ordered;
  private final boolean showsSchema;

  /** Racy on purpose: a lost update costs one more first sighting. */
  private boolean seen;

  /** A text that is not {@code whole} is the beginning of one that is too long to read. */
  Shape(Tokens tokens, boolean whole) {
    kind = whole ? Kind.of(tokens) : Kind.UNKNOWN;
    query = Masker.mask(tokens, kind);
    mentions = Mentions.of(tokens);
    showsSchema = kind == Kind.HARMLESS && Shows.listsSchema(tokens);
    refusal = whole ? refusalOf(tokens) : Reason.SQL_TOO_LONG;
    ordered = tokens.contains("order");
  }

  public Kind kind() {
    return kind;
  }

  public Query query() {
    return query;
  }

  public Mentions mentions() {
    return mentions;
  }

  /** Why the text alone rules caching out, if it does. */
  public @Nullable Reason refusal() {
    return refusal;
  }

  /** Whether it is a {@code SHOW} of definitions. */
  public boolean showsSchema() {
    return showsSchema;
  }

  /** Whether it is plain DML, or a query that reads from something. */
  public boolean usesTables() {
    return kind == Kind.WRITE || (kind == Kind.SELECT && mentions.names().contains("from"));
  }

  public boolean isOrdered() {
    return ordered;
  }

  /** Notes an execution, and tells whether it is the first. */
  public boolean firstSighting() {
    if (seen) {
      return false;
    }
    seen = true;
    return true;
  }

  private @Nullable Reason refusalOf(Tokens tokens) {
    if (kind != Kind.SELECT && !showsSchema) {
      return switch (kind) {
        case WRITE -> Reason.WRITE;
        case UNKNOWN -> Reason.UNKNOWN_STATEMENT;
        default -> Reason.NOT_A_QUERY;
      };
    }
    if (mentions.locks()) {
      return Reason.LOCKING_READ;
    }
    if (mentions.looksVolatile()) {
      return Reason.VOLATILE;
    }
    if (!showsSchema && !tokens.contains("from") && !tokens.contains("table")) {
      return Reason.NO_TABLE;
    }
    // The driver rewrites JDBC escapes into SQL that Firn never sees.
    return tokens.contains("{") ? Reason.STATEMENT_OPTIONS : null;
  }
}
