package dev.firn.tier.metadata;

import static dev.firn.sql.Dialect.words;

import dev.firn.sql.Sql;
import dev.firn.sql.Token;
import dev.firn.sql.TokenType;
import dev.firn.sql.Tokens;
import dev.firn.tier.metadata.AggregateQuery.Aggregate;
import dev.firn.tier.metadata.AggregateQuery.Item;
import dev.firn.tier.metadata.AggregateQuery.Label;
import dev.firn.tier.metadata.AggregateQuery.Name;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the few forms of query that the tier knows.
 *
 * <pre>
 * query = SELECT item {, item} FROM name [[AS] alias] [WHERE test] [;]
 * item  = (COUNT(*) - COUNT(column) | call [FILTER (WHERE test)]) [[AS] label]
 * call  = COUNT(* | 1 | CASE WHEN test THEN 1 END) | (COUNT | MIN | MAX)([ALL | DISTINCT] column)
 * test  = column IS [NOT] NULL
 * </pre>
 *
 * A test may restrict only a count of rows.
 */
final class Parser {
  private static final int MAX_LENGTH = 10_000;
  private static final int MAX_ITEMS = 200;
  private static final Set<String> FUNCTIONS = words("count min max");
  private static final Set<String> BEFORE_BRACKET = words("count min max distinct all filter");
  private static final Pattern SMALL_INTEGER = Pattern.compile("[0-9]{1,9}");
  private static final Aggregate ROWS = new Aggregate(Measure.ROWS, null, false);

  /** Never a name unless quoted, whatever a table's columns are called. */
  private static final Set<String> SYNTAX =
      words(
          "all as case default distinct false from isnull notnull null rownum true unknown where");

  private final String text;
  private final Tokens tokens;
  private final BitSet labelTokens = new BitSet();
  private int next;

  /** Where the last token that was taken ends in the text; -1 once a comment has come. */
  private int offset;

  private boolean failed;

  private Parser(Sql sql) {
    text = sql.text();
    tokens = sql.tokens();
  }

  /** Null for any other query. */
  static @Nullable AggregateQuery parse(Sql sql) {
    return mayFit(sql) ? new Parser(sql).query() : null;
  }

  /** The same query with no label on any item; null for any other query. */
  static @Nullable Sql withoutLabels(Sql sql) {
    Parser parser = mayFit(sql) ? new Parser(sql) : null;
    if (parser == null || parser.query() == null) {
      return null;
    }
    StringBuilder bare = new StringBuilder();
    for (int i = 0; i < parser.tokens.size(); i++) {
      Token token = parser.tokens.at(i);
      if (!parser.labelTokens.get(i)) {
        bare.append(token.spaced() ? " " : "").append(token.text());
      }
    }
    return sql.dialect().read(bare.toString());
  }

  /** Rules most queries out without a look at their text. */
  private static boolean mayFit(Sql sql) {
    Set<String> calls = sql.shape().mentions().calls();
    return sql.parameters() == 0
        && !calls.isEmpty()
        && sql.text().length() <= MAX_LENGTH
        && BEFORE_BRACKET.containsAll(calls);
  }

  private @Nullable AggregateQuery query() {
    expect("select");
    List<Item> items = new ArrayList<>();
    do {
      items.add(item());
    } while (items.size() < MAX_ITEMS && accept(","));
    expect("from");
    Name table = name();
    Label alias = label();
    if (accept("where")) {
      Aggregate test = test();
      items.replaceAll(item -> restricted(item, test));
    }
    // To some drivers, a comment after the semicolon is a second statement.
    failed |= accept(";") && !text.stripTrailing().endsWith(";");
    return failed || next < tokens.size()
        ? null
        : new AggregateQuery(items, table, alias == null ? null : alias.token());
  }

  private Item item() {
    int start = offset;
    String function = tokens.at(next).keyword();
    Aggregate aggregate = call();
    if (accept("-")) {
      Aggregate subtracted = call();
      failed |=
          !aggregate.equals(ROWS)
              || subtracted.measure() != Measure.VALUES
              || subtracted.testsNull();
      aggregate = new Aggregate(Measure.NULLS, subtracted.column(), false);
      function = null;
    } else if (accept("filter")) {
      failed |= !aggregate.equals(ROWS);
      expect("(", "where");
      aggregate = test();
      expect(")");
    }
    String written = offset < 0 ? null : text.substring(start, offset).strip();
    int labelStart = next;
    Label label = label();
    labelTokens.set(labelStart, next);
    return new Item(aggregate, function, label, written);
  }

  private Item restricted(Item item, Aggregate test) {
    failed |= !item.aggregate().equals(ROWS);
    return new Item(test, item.function(), item.label(), item.written());
  }

  private Aggregate call() {
    String function = take().keyword();
    failed |= !FUNCTIONS.contains(function);
    expect("(");
    Aggregate aggregate = function.equals("count") ? counted() : extreme(function);
    expect(")");
    return aggregate;
  }

  private Aggregate counted() {
    if (accept("*") || acceptNumber()) {
      return ROWS;
    }
    if (accept("case")) {
      expect("when");
      Aggregate test = test();
      expect("then");
      failed |= !acceptNumber();
      expect("end");
      return test;
    }
    Measure measure = acceptQuantifier() ? Measure.DISTINCT : Measure.VALUES;
    return new Aggregate(measure, column(), false);
  }

  private Aggregate extreme(String function) {
    acceptQuantifier();
    return new Aggregate(function.equals("min") ? Measure.MIN : Measure.MAX, column(), false);
  }

  /** Returns whether it is {@code DISTINCT}. */
  private boolean acceptQuantifier() {
    return !accept("all") && accept("distinct");
  }

  private Aggregate test() {
    Name column = column();
    expect("is");
    Measure measure = accept("not") ? Measure.VALUES : Measure.NULLS;
    expect("null");
    return new Aggregate(measure, column, true);
  }

  private Name column() {
    boolean bracketed = accept("(");
    Name name = name();
    if (bracketed) {
      expect(")");
    }
    return name;
  }

  private Name name() {
    Token first = identifier();
    return accept(".") ? new Name(first, identifier()) : new Name(null, first);
  }

  private @Nullable Label label() {
    boolean afterAs = accept("as");
    return afterAs || isIdentifier(tokens.at(next)) ? new Label(identifier(), afterAs) : null;
  }

  private Token identifier() {
    failed |= !isIdentifier(tokens.at(next));
    return take();
  }

  private static boolean isIdentifier(Token token) {
    return token.isName() && !SYNTAX.contains(token.keyword());
  }

  private boolean acceptNumber() {
    Token token = tokens.at(next);
    boolean found =
        token.type() == TokenType.NUMBER && SMALL_INTEGER.matcher(token.text()).matches();
    if (found) {
      take();
      // Databases disagree on "1end".
      failed |= tokens.at(next).isName() && !tokens.at(next).spaced();
    }
    return found;
  }

  private void expect(String... keywords) {
    for (String keyword : keywords) {
      failed |= !accept(keyword);
    }
  }

  private boolean accept(String keyword) {
    boolean found = !failed && tokens.at(next).is(keyword);
    if (found) {
      take();
    }
    return found;
  }

  private Token take() {
    Token token = tokens.at(next++);
    while (offset >= 0 && offset < text.length() && text.charAt(offset) <= ' ') {
      offset++;
    }
    // A comment that begins with two dashes must not pass for a minus sign.
    boolean found = text.startsWith(token.text(), offset) && !text.startsWith("--", offset);
    offset = found ? offset + token.text().length() : -1;
    return token;
  }
}
