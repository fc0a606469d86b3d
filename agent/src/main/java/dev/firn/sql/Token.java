package dev.firn.sql;

/**
 * One piece of SQL.
 *
 * @param text as written
 * @param value a word in lower case, a name without its quotes, or else the text
 * @param spaced whether white space or a comment comes before it
 */
public record Token(TokenType type, String text, String value, boolean spaced) {
  /** Stands before the first token and after the last. */
  static final Token EDGE = new Token(TokenType.SYMBOL, "", "", false);

  /** The keyword or symbol that this may be; empty for anything quoted. */
  public String keyword() {
    return type == TokenType.WORD || type == TokenType.SYMBOL ? value : "";
  }

  public boolean is(String keyword) {
    return keyword().equals(keyword);
  }

  public boolean isName() {
    return type == TokenType.WORD
        || type == TokenType.QUOTED_NAME
        || type == TokenType.NAME_OR_STRING;
  }
}
