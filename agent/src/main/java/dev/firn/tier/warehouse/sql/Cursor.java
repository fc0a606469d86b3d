package dev.firn.tier.warehouse.sql;

import static dev.firn.tier.warehouse.sql.Obstacle.SYNTAX;
import static dev.firn.tier.warehouse.sql.Obstacle.TOO_COMPLEX;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.sql.Dialect;
import dev.firn.sql.Token;
import dev.firn.sql.TokenType;
import dev.firn.sql.Tokens;
import dev.firn.tier.warehouse.sql.Expr.Placeholder;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads tokens for the parsers, cut as PostgreSQL cuts them. */
final class Cursor {
  private static final int MAX_TOKENS = 10_000;
  private static final int MAX_NAME_BYTES = 63;
  private static final String OPERATOR_CHARACTERS = "+-*/<>=~!@#%^&|";

  /** PostgreSQL's reserved words. */
  private static final Set<String> RESERVED =
      Dialect.words(
          """
          all analyse analyze and any array as asc asymmetric authorization binary both case cast
          check collate collation column concurrently constraint create cross current_catalog
          current_date current_role current_schema current_time current_timestamp current_user
          default deferrable desc distinct do else end except false fetch for foreign freeze from
          full grant group having ilike in initially inner intersect into is isnull join lateral
          leading left like limit localtime localtimestamp natural not notnull null offset on only
          or order outer overlaps placing primary references returning right select session_user
          similar some symmetric system_user table tablesample then to trailing true union unique
          user using variadic verbose when where window with
          """);

  /** Every table has these, quoted or not, and they hide a label or an outer query's column. */
  private static final Set<String> SYSTEM_COLUMNS =
      Dialect.words("tableoid xmin xmax cmin cmax ctid");

  private final Tokens tokens;
  private int at;
  private int placeholders;

  Cursor(Tokens tokens) {
    TOO_COMPLEX.unless(tokens.size() <= MAX_TOKENS);
    this.tokens = tokens;
  }

  Token peek(int ahead) {
    return tokens.at(at + ahead);
  }

  Token next() {
    return tokens.at(at++);
  }

  boolean isAtEnd() {
    return at == tokens.size();
  }

  /** Passes these words or symbols, if all of them come next. */
  boolean take(String... keywords) {
    for (int i = 0; i < keywords.length; i++) {
      if (!peek(i).is(keywords[i])) {
        return false;
      }
    }
    at += keywords.length;
    return true;
  }

  void expect(String... keywords) {
    SYNTAX.unless(take(keywords));
  }

  @Nullable Operation takeOperator(Operation... candidates) {
    String written = operator();
    String symbol = written.equals("!=") ? "<>" : written;
    for (Operation candidate : candidates) {
      if (candidate.symbol.equals(symbol)) {
        at += written.length();
        return candidate;
      }
    }
    return null;
  }

  /** A run of symbols is one operator, but most cannot end in a sign: {@code a<-1} has two. */
  private String operator() {
    StringBuilder run = new StringBuilder();
    while (isOperatorCharacter(peek(run.length()))
        && (run.isEmpty() || !peek(run.length()).spaced())) {
      SYNTAX.unless(run.length() < MAX_NAME_BYTES);
      run.append(peek(run.length()).text());
    }
    int length = run.length();
    if (run.chars().allMatch(c -> "+-*/<>=".indexOf(c) >= 0)) {
      while (length > 1 && "+-".indexOf(run.charAt(length - 1)) >= 0) {
        length--;
      }
    }
    return run.substring(0, length);
  }

  private static boolean isOperatorCharacter(Token token) {
    return token.type() == TokenType.SYMBOL
        && token.text().length() == 1
        && OPERATOR_CHARACTERS.contains(token.text());
  }

  boolean isAtName() {
    return peek(0).type() == TokenType.WORD
        ? !RESERVED.contains(peek(0).value())
        : peek(0).text().startsWith("\"");
  }

  String name() {
    SYNTAX.unless(isAtName() && !SYSTEM_COLUMNS.contains(peek(0).value()));
    return label();
  }

  /** After {@code AS} or a dot, a reserved word is a name too. */
  String label() {
    Token token = next();
    String name = token.value();
    SYNTAX.unless(token.isName() && !token.text().startsWith("`") && !name.isEmpty());
    SYNTAX.unless(name.getBytes(UTF_8).length <= MAX_NAME_BYTES);
    return name;
  }

  /** The driver writes {@code $1} in its place, which would merge with a word that it touches. */
  Placeholder placeholder() {
    SYNTAX.unless(peek(0).text().equals("?"));
    SYNTAX.unless(peek(0).spaced() || peek(-1).type() == TokenType.SYMBOL);
    SYNTAX.unless(peek(1).spaced() || peek(1).type() == TokenType.SYMBOL);
    at++;
    return new Placeholder(placeholders++);
  }

  int placeholders() {
    return placeholders;
  }

  <T> List<T> commaList(Supplier<T> element) {
    List<T> elements = new ArrayList<>();
    do {
      elements.add(element.get());
    } while (take(","));
    return elements;
  }

  /** What is read, and the bracket that must follow it. */
  <T> T closed(T content) {
    expect(")");
    return content;
  }
}
