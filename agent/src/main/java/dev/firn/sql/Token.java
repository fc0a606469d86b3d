package dev.firn.sql;

/**
 * One piece of SQL.
 *
 * @param text as written
 * @param value a word in lower case, a name without its quotes, or else the text
 * @param spaced whether white space or a comment comes before it
 */
public record Token(Type type, String text, String value, boolean spaced) {
  /** Stands before the first token and after the last. */
  static final Token EDGE = new Token(Type.SYMBOL, "", "", false);

  /** The kinds of token. */
  public enum Type {
    WORD,
    QUOTED_NAME,
    NAME_OR_STRING,
    STRING,
    NUMBER,
    PARAMETER,
    SYMBOL,
    SPACE,
    COMMENT,
    UNREADABLE
  }

  /** The keyword or symbol that this may be; empty for anything quoted. */
  public String keyword() {
    return type == Type.WORD || type == Type.SYMBOL ? value : "";
  }

  public boolean is(String keyword) {
    return keyword().equals(keyword);
  }

  public boolean isName() {
    return type == Type.WORD || type == Type.QUOTED_NAME || type == Type.NAME_OR_STRING;
  }
}
