package dev.firn.sql;

/**
 * One statement's text, literals included, and what was read from it.
 *
 * @param key the text with its white space evened out, where that cannot change the answer
 * @param parameters no fewer than the parameters that it takes
 */
public record Sql(
    String text, Dialect dialect, Shape shape, String key, int parameters, Hint hint) {

  /** What a comment asks of the cache. */
  public enum Hint {
    NONE,
    CACHE,
    NO_CACHE
  }

  /** Stands for a statement whose text is not known. */
  public static Sql unknown(Dialect dialect) {
    return dialect.read("?");
  }

  public Kind kind() {
    return shape.kind();
  }

  public Tokens tokens() {
    return new Tokens(text, dialect);
  }

  /** Leaves the text out, so that no log line can show a literal. */
  @Override
  public String toString() {
    return shape.query().text();
  }
}
