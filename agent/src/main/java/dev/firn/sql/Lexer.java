package dev.firn.sql;

import dev.firn.sql.Dialect.Feature;
import java.util.regex.Pattern;

/**
 * Cuts SQL into tokens in one pass, without allocating. Any text is accepted: whatever cannot be
 * read with certainty becomes one {@link TokenType#UNREADABLE} token that runs to the end.
 */
final class Lexer {
  private static final Pattern BEFORE_TEMPORARY_TABLE =
      Pattern.compile("(?i)\\b(from|join|into|update|table) +#?\\z");

  private final String text;
  private final Dialect dialect;
  private int start;
  private int end;

  Lexer(String text, Dialect dialect) {
    this.text = text;
    this.dialect = dialect;
  }

  int start() {
    return start;
  }

  int end() {
    return end;
  }

  boolean hasNext() {
    return end < text.length();
  }

  TokenType next() {
    start = end;
    char first = text.charAt(end++);
    if (isSpace(first)) {
      while (isSpace(peek())) {
        end++;
      }
      return TokenType.SPACE;
    }
    if (isNameStart(first)) {
      return word();
    }
    if (isDigit(first) || (first == '.' && isDigit(peek()) && !followsName())) {
      return number();
    }
    return switch (first) {
      case '\'' -> string('\'', TokenType.STRING);
      case '"' ->
          dialect.has(Feature.DOUBLE_QUOTED_STRINGS)
              ? string('"', TokenType.NAME_OR_STRING)
              : quoted('"', false, TokenType.QUOTED_NAME);
      case '`' -> quoted('`', false, TokenType.QUOTED_NAME);
      case '[' -> bracket();
      case '$' -> dollar();
      case '?' -> skip('?') ? TokenType.SYMBOL : TokenType.PARAMETER;
      case ':' -> symbol(':');
      case '-' -> startsDashComment() ? lineComment() : TokenType.SYMBOL;
      case '#' -> hash();
      case '/' -> slash();
      default -> first > ' ' && first < 127 ? TokenType.SYMBOL : unreadable();
    };
  }

  private TokenType word() {
    skipNameParts();
    if (end - start > 2) {
      return TokenType.WORD;
    }
    char last = Character.toLowerCase(text.charAt(end - 1));
    boolean alone = end - start == 1;
    if (alone && last == 'u' && (text.startsWith("&'", end) || text.startsWith("&\"", end))) {
      return unreadable(); // Unicode escapes can spell any name or literal.
    }
    if (peek() != '\'') {
      return TokenType.WORD;
    }
    boolean prefix = alone || Character.toLowerCase(text.charAt(start)) == 'n';
    if (last == 'q' && prefix && dialect.has(Feature.Q_QUOTES) && end + 1 < text.length()) {
      char open = text.charAt(end + 1);
      int bracket = "[({<".indexOf(open);
      end += 2;
      return until((bracket < 0 ? open : "])}>".charAt(bracket)) + "'", TokenType.STRING);
    }
    if (alone && last == 'e' && dialect.has(Feature.ESCAPE_STRINGS)) {
      return escapeString();
    }
    if (alone && "bnx".indexOf(last) >= 0) {
      end++;
      return string('\'', TokenType.STRING);
    }
    return TokenType.WORD;
  }

  /** A string that goes on in the next line keeps its escapes there, so it is not guessed at. */
  private TokenType escapeString() {
    end++;
    TokenType type = quoted('\'', true, TokenType.STRING);
    int after = end;
    while (after < text.length() && isSpace(text.charAt(after))) {
      after++;
    }
    return text.startsWith("'", after) || text.startsWith("--", after) ? unreadable() : type;
  }

  /** Letters after the digits belong to a hexadecimal number or an exponent, or are unreadable. */
  private TokenType number() {
    boolean hexadecimal = text.charAt(start) == '0' && (skip('x') || skip('X') || skip('b'));
    while (isDigit(peek())
        || peek() == '.'
        || peek() == '_'
        || (hexadecimal && Character.digit(peek(), 16) >= 0)) {
      end++;
    }
    if (skip('e') || skip('E')) {
      end += peek() == '+' || peek() == '-' ? 1 : 0;
      if (!isDigit(peek())) {
        return unreadable();
      }
      while (isDigit(peek())) {
        end++;
      }
    }
    return isNamePart(peek()) ? unreadable() : TokenType.NUMBER;
  }

  private TokenType string(char quote, TokenType type) {
    if (peek() == quote
        && dialect.has(Feature.UNSURE_TRIPLE_QUOTES)
        && text.startsWith(String.valueOf(quote).repeat(2), end)
        && !text.startsWith(String.valueOf(quote), end + 2)) {
      return unreadable();
    }
    return quoted(quote, dialect.has(Feature.BACKSLASH_ESCAPES), type);
  }

  private TokenType quoted(char quote, boolean backslashEscapes, TokenType type) {
    while (hasNext()) {
      char next = text.charAt(end++);
      if (next == quote && !skip(quote)) {
        return type;
      }
      if (next == '\\' && peek() == '"' && type == TokenType.NAME_OR_STRING) {
        break; // A backslash escapes the quote of a string, and not that of a name.
      } else if (next == '\\' && backslashEscapes) {
        end++;
      } else if (next == '\\' && peek() == quote && dialect.has(Feature.UNSURE_BACKSLASH)) {
        break;
      }
    }
    return unreadable();
  }

  private TokenType bracket() {
    if (dialect.has(Feature.BRACKET_NAMES)) {
      return until("]", TokenType.QUOTED_NAME);
    }
    if (dialect.has(Feature.UNSURE_BRACKETS)) {
      for (int i = end; i < text.length() && text.charAt(i) != '['; i++) {
        if (text.charAt(i) == ']' && !text.startsWith("]", ++i)) {
          break; // Doubled, it is part of the name.
        }
        if (mayOpenQuoteOrComment(i)) {
          return unreadable();
        }
      }
    }
    return TokenType.SYMBOL;
  }

  private boolean mayOpenQuoteOrComment(int index) {
    return "'\"`$/".indexOf(text.charAt(index)) >= 0 || text.startsWith("--", index);
  }

  private TokenType dollar() {
    if (isDigit(peek())) {
      skipNameParts();
      return TokenType.PARAMETER;
    }
    if (dialect.has(Feature.DOLLAR_VARIABLES) && peek() != '$') {
      skipNameParts();
      return TokenType.WORD;
    }
    if (!dialect.has(Feature.DOLLAR_QUOTES)) {
      skipNameParts();
      return peek() == '\'' || text.startsWith("$$", start) ? unreadable() : TokenType.WORD;
    }
    while (isNamePart(peek()) && peek() != '$') {
      end++;
    }
    if (!skip('$')) {
      return TokenType.WORD;
    }
    // A long tag would make the search for its twin quadratic.
    return end - start > 66 ? unreadable() : until(text.substring(start, end), TokenType.STRING);
  }

  private boolean startsDashComment() {
    return peek() == '-'
        && (!dialect.has(Feature.SPACED_DASH_COMMENTS)
            || end + 1 == text.length()
            || text.charAt(end + 1) <= ' ');
  }

  private TokenType hash() {
    if (dialect.has(Feature.HASH_COMMENTS)) {
      return lineComment();
    }
    boolean mayBeComment =
        dialect.has(Feature.UNSURE_HASH)
            && (isSpace(peek())
                || !BEFORE_TEMPORARY_TABLE
                    .matcher(text)
                    .region(Math.max(0, start - 12), start)
                    .find());
    return mayBeComment ? unreadable() : TokenType.SYMBOL;
  }

  private TokenType slash() {
    if (skip('*')) {
      boolean runs = peek() == '!' || text.startsWith("M!", end);
      return runs && dialect.has(Feature.EXECUTABLE_COMMENTS) ? unreadable() : blockComment();
    }
    return dialect.has(Feature.SLASH_COMMENTS) && skip('/') ? slashComment() : TokenType.SYMBOL;
  }

  /** Where {@code //} divides, a quote on its line may run on into the next. */
  private TokenType slashComment() {
    TokenType type = lineComment();
    for (int i = start + 2; i < end && dialect.has(Feature.UNSURE_COMMENTS); i++) {
      if (mayOpenQuoteOrComment(i)) {
        return unreadable();
      }
    }
    return type;
  }

  private TokenType lineComment() {
    boolean returnEnds = !dialect.has(Feature.LINE_FEED_ENDS_COMMENTS);
    while (hasNext() && peek() != '\n' && !(returnEnds && peek() == '\r')) {
      end++;
    }
    boolean mayGoOn = peek() == '\r' && !text.startsWith("\r\n", end);
    return mayGoOn && dialect.has(Feature.UNSURE_COMMENTS) ? unreadable() : TokenType.COMMENT;
  }

  private TokenType blockComment() {
    int depth = 1;
    while (hasNext()) {
      char next = text.charAt(end++);
      if (next == '*' && skip('/') && --depth == 0) {
        return TokenType.COMMENT;
      }
      if (next == '/' && peek() == '*' && dialect.has(Feature.UNSURE_COMMENTS)) {
        break;
      }
      if (next == '/' && dialect.has(Feature.NESTED_COMMENTS) && skip('*')) {
        depth++;
      }
    }
    return unreadable();
  }

  private TokenType until(String closer, TokenType type) {
    int found = text.indexOf(closer, end);
    if (found < 0) {
      return unreadable();
    }
    end = found + closer.length();
    return type;
  }

  private TokenType symbol(char optionalSecond) {
    skip(optionalSecond);
    return TokenType.SYMBOL;
  }

  private TokenType unreadable() {
    end = text.length();
    return TokenType.UNREADABLE;
  }

  private boolean followsName() {
    return start > 0 && isNamePart(text.charAt(start - 1));
  }

  private void skipNameParts() {
    while (isNamePart(peek())) {
      end++;
    }
  }

  private boolean skip(char expected) {
    boolean found = peek() == expected;
    end += found ? 1 : 0;
    return found;
  }

  private char peek() {
    return end < text.length() ? text.charAt(end) : '\0';
  }

  private static boolean isSpace(char c) {
    return c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\f';
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  /** Databases disagree on whether Unicode's other spaces separate words, so they are left out. */
  private static boolean isNameStart(char c) {
    return c < 128
        ? ((c | 32) >= 'a' && (c | 32) <= 'z') || c == '_'
        : c > 0xa0 && !Character.isSpaceChar(c) && !Character.isIdentifierIgnorable(c);
  }

  private static boolean isNamePart(char c) {
    return isNameStart(c) || isDigit(c) || c == '$';
  }
}
