package dev.firn.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The tokens of a text without its white space and comments, safe to read past either end. */
public final class Tokens {
  private final List<Token> tokens = new ArrayList<>();
  private final Dialect dialect;

  public Tokens(String text, Dialect dialect) {
    this.dialect = dialect;
    Lexer lexer = new Lexer(text, dialect);
    boolean spaced = false;
    while (lexer.hasNext()) {
      TokenType type = lexer.next();
      boolean blank = type == TokenType.SPACE || type == TokenType.COMMENT;
      if (!blank) {
        String written = text.substring(lexer.start(), lexer.end());
        tokens.add(new Token(type, written, valueOf(type, written), spaced));
      }
      spaced = blank;
    }
  }

  public int size() {
    return tokens.size();
  }

  public Token at(int index) {
    return index >= 0 && index < tokens.size() ? tokens.get(index) : Token.EDGE;
  }

  public Stream<Token> stream() {
    return tokens.stream();
  }

  public boolean contains(String keyword) {
    return stream().anyMatch(token -> token.is(keyword));
  }

  public boolean isReadable() {
    return at(size() - 1).type() != TokenType.UNREADABLE;
  }

  public boolean isOneStatement() {
    for (int i = 0; i < size() - 1; i++) {
      boolean arrow = at(i).is("-") && at(i + 1).is(">") && at(i + 2).is(">");
      if (at(i).is(";") || (arrow && dialect.has(Dialect.Feature.PIPES))) {
        return false;
      }
    }
    return true;
  }

  /** The keyword at an index; empty where the word is part of a dotted name. */
  public String keywordAt(int index) {
    return at(index - 1).is(".") || at(index + 1).is(".") ? "" : at(index).keyword();
  }

  /** How the token at an index changes the depth of brackets: 1, -1 or 0. */
  public int nestingAt(int index) {
    return at(index).is("(") ? 1 : at(index).is(")") ? -1 : 0;
  }

  public Dialect dialect() {
    return dialect;
  }

  private static String valueOf(TokenType type, String written) {
    if (type == TokenType.QUOTED_NAME || type == TokenType.NAME_OR_STRING) {
      String quote = written.substring(0, 1);
      String name = written.substring(1, written.length() - 1);
      return quote.equals("[") ? name : name.replace(quote + quote, quote);
    }
    return type == TokenType.WORD ? lowerAscii(written) : written;
  }

  /** Folding other letters is left to the vendor: PostgreSQL, for one, keeps their case. */
  private static String lowerAscii(String word) {
    char[] letters = word.toCharArray();
    for (int i = 0; i < letters.length; i++) {
      if (letters[i] >= 'A' && letters[i] <= 'Z') {
        letters[i] = Character.toLowerCase(letters[i]);
      }
    }
    return new String(letters);
  }
}
