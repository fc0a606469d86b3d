package dev.firn.sql;

import java.util.function.UnaryOperator;

/**
 * The ways in which databases let any text be written as a literal, a comment or a name. They are
 * written from the databases' side, and share nothing with the lexer.
 */
@SuppressWarnings("ImmutableEnumChecker") // The spellings hold no state.
enum Form {
  STRING(text -> doubled("'", text)),
  NATIONAL_STRING(text -> "N" + doubled("'", text)),
  BACKSLASH_STRING(text -> escaped("'", text)),
  INTRODUCED_STRING(text -> "_utf8mb4" + escaped("'", text)),
  DOUBLE_QUOTED_STRING(text -> doubled("\"", text)),
  DOUBLE_QUOTED_BACKSLASH_STRING(text -> escaped("\"", text)),
  ESCAPE_STRING(text -> "E" + escaped("'", text)),
  CONTINUED_ESCAPE_STRING(text -> "e''\n" + escaped("'", text)),
  UNICODE_STRING(text -> "U&" + doubled("'", text.replace("\\", "\\\\"))),
  DOLLAR_STRING(text -> "$$" + text.replace("$", "$ ") + "$$"),
  TAGGED_STRING(text -> "$a$" + text.replace("$a", "$b") + "$a$"),
  Q_STRING(text -> "q'[" + text.replace("]'", "] '") + "]'"),
  NATIONAL_Q_STRING(text -> "Nq'!" + text.replace("!'", "! '") + "!'"),
  TRIPLE_QUOTED_STRING(text -> "''' " + text.replace("\\", "\\\\").replace("''", "' \\'") + " '''"),
  MONEY(text -> (text.length() % 2 == 0 ? "$" : "£") + Grammar.SECRET_NUMBER + ".50"),

  COMMENT(text -> "/* " + text.replace("*/", "* /") + " */"),
  NESTED_COMMENT(text -> "/* /* " + unnested(text) + " */ " + unnested(text) + " */"),
  DASH_COMMENT(text -> "--" + text.replaceAll("[\r\n]", " ") + "\n"),
  DASH_COMMENT_TO_RETURN(text -> "--" + text.replaceAll("[\r\n]", " ") + "\r"),
  DASH_COMMENT_PAST_RETURN(text -> "-- " + text.replace('\n', ' ') + "\n"),
  HASH_COMMENT(text -> "#" + text.replace('\n', ' ') + "\n"),
  SLASH_COMMENT(text -> "//" + text.replaceAll("[\r\n]", " ") + "\n"),

  QUOTED_NAME(text -> doubled("\"", "n" + text)),
  BACKTICK_NAME(text -> doubled("`", "n" + text)),
  BRACKET_NAME(text -> "[n" + text.replace(']', ' ') + "]"),
  DOUBLING_BRACKET_NAME(text -> "[n" + text.replace("]", "]]") + "]");

  private final UnaryOperator<String> spelling;

  Form(UnaryOperator<String> spelling) {
    this.spelling = spelling;
  }

  String of(String text) {
    return spelling.apply(text);
  }

  boolean isName() {
    return name().endsWith("NAME");
  }

  boolean isComment() {
    return name().contains("COMMENT");
  }

  private static String doubled(String quote, String text) {
    return quote + text.replace(quote, quote + quote) + quote;
  }

  private static String escaped(String quote, String text) {
    return quote + text.replace("\\", "\\\\").replace(quote, "\\" + quote) + quote;
  }

  private static String unnested(String text) {
    return text.replace("*", " * ");
  }
}
