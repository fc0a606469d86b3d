package dev.firn.scan;

import static dev.firn.sql.Dialect.words;

import dev.firn.sql.Kind;
import dev.firn.sql.Sql;
import dev.firn.sql.Token;
import dev.firn.sql.TokenType;
import dev.firn.sql.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A statement that refers to earlier results, cut into the pieces that Firn must fill in. */
public final class ScanQuery {
  private static final Set<String> AFTER_TABLE =
      words(
          """
          cross except fetch for full group having inner intersect join left limit minus natural
          offset on order qualify right straight_join union using where window
          """);
  private static final Set<String> AROUND_ITEM = words("select , from ;");

  /** A piece of the statement. */
  sealed interface Part {}

  /** Stands for the id of a query, or for its index on the connection. */
  sealed interface Reference extends Part {}

  record Text(String sql) implements Part {}

  /** The first has the number 1. */
  record Parameter(int number) implements Reference {}

  record Literal(Object value) implements Reference {}

  record LastQueryId(Reference index) implements Reference {}

  record ResultScan(Reference query) implements Part {}

  record Description(Reference query) implements Part {}

  final List<Part> parts = new ArrayList<>();

  private final Sql sql;
  private final Tokens tokens;
  private final boolean prepared;
  private int next;
  private int parameters;
  private boolean refersToEarlier;

  private ScanQuery(Sql sql, boolean prepared) {
    this.sql = sql;
    this.tokens = sql.tokens();
    this.prepared = prepared;
  }

  /** Null for any other statement, and for one so malformed that it is the database's to refuse. */
  public static @Nullable ScanQuery of(Sql sql, boolean prepared) {
    Set<String> calls = sql.shape().mentions().calls();
    if (sql.kind() == Kind.SELECT
        && (calls.contains("result_scan") || calls.contains("last_query_id"))) {
      return new ScanQuery(sql, prepared).readQuery();
    }
    return sql.kind() == Kind.UNKNOWN && sql.shape().mentions().names().contains("result")
        ? new ScanQuery(sql, prepared).readDescription()
        : null;
  }

  /** A statement that does to the database what this one does, for the cache to follow. */
  public Sql outline() {
    StringBuilder text = new StringBuilder();
    for (Part part : parts) {
      if (part instanceof Text plain) {
        text.append(plain.sql());
      } else if (part instanceof Description) {
        text.append("select 1");
      } else {
        text.append(part instanceof ResultScan ? "(select 1)" : "1");
      }
    }
    return sql.dialect().read(text.toString());
  }

  /** A statement with the same parameters, which fails if it should ever run without Firn. */
  public String standIn(String failure) {
    return "select " + failure + ", ?".repeat(parameters);
  }

  private @Nullable ScanQuery readDescription() {
    if (!(skip("describe") || skip("desc")) || !skip("result")) {
      return null;
    }
    Reference query = reference();
    skip(";");
    if (query == null || next < tokens.size()) {
      return null;
    }
    parts.add(new Description(query));
    return this;
  }

  private @Nullable ScanQuery readQuery() {
    int depth = 0;
    boolean inSelectList = true;
    while (next < tokens.size()) {
      int start = next;
      parts.add(new Text(spaceBefore(start)));
      Part part;
      if (tokens.keywordAt(start).equals("table") && tokens.at(start + 2).is("result_scan")) {
        part = resultScan();
      } else if (tokens.keywordAt(start).equals("last_query_id") && tokens.at(start + 1).is("(")) {
        part = reference();
      } else {
        depth += tokens.nestingAt(start);
        inSelectList &= depth > 0 || !tokens.keywordAt(start).equals("from");
        part = plain();
      }
      if (part == null) {
        return null;
      }
      parts.add(part);
      if (part instanceof ResultScan && !hasAlias()) {
        parts.add(new Text(" result_" + start));
      } else if (part instanceof LastQueryId && depth == 0 && inSelectList && isItem(start)) {
        parts.add(new Text(" as last_query_id"));
      }
    }
    return refersToEarlier ? this : null;
  }

  private @Nullable Part plain() {
    Token token = tokens.at(next++);
    if (token.type() != TokenType.PARAMETER) {
      return new Text(token.text());
    }
    if (!token.text().equals("?")) {
      return null;
    }
    // Outside a prepared statement it is an operator, which a prepared one must escape.
    return prepared ? new Parameter(++parameters) : new Text("??");
  }

  private @Nullable ResultScan resultScan() {
    Reference query = skip("table") && skip("(") && skip("result_scan") ? argument() : null;
    return query != null && skip(")") ? new ResultScan(query) : null;
  }

  /** What is between brackets; the last statement if they are empty. */
  private @Nullable Reference argument() {
    refersToEarlier = true;
    if (!skip("(")) {
      return null;
    }
    Reference argument = tokens.at(next).is(")") ? new Literal(-1L) : reference();
    return skip(")") ? argument : null;
  }

  private @Nullable Reference reference() {
    if (tokens.at(next).is("last_query_id") && !tokens.at(next + 2).is("last_query_id")) {
      next++;
      Reference index = argument();
      return index == null ? null : new LastQueryId(index);
    }
    String sign = skip("-") ? "-" : "";
    Token token = tokens.at(next++);
    if (token.type() == TokenType.NUMBER && token.text().matches("\\d{1,18}")) {
      return new Literal(Long.valueOf(sign + token.text()));
    }
    if (sign.isEmpty() && token.type() == TokenType.STRING && token.text().startsWith("'")) {
      return new Literal(token.text().substring(1, token.text().length() - 1));
    }
    return sign.isEmpty() && prepared && token.text().equals("?")
        ? new Parameter(++parameters)
        : null;
  }

  private boolean hasAlias() {
    return tokens.at(next).isName() && !AFTER_TABLE.contains(tokens.at(next).keyword());
  }

  /** Whether what was read from this index on is a whole column, with no label. */
  private boolean isItem(int start) {
    return AROUND_ITEM.contains(tokens.keywordAt(start - 1))
        && (next == tokens.size() || AROUND_ITEM.contains(tokens.keywordAt(next)));
  }

  /** Only a line break joins two strings. */
  private String spaceBefore(int index) {
    boolean joins =
        tokens.at(index).type() == TokenType.STRING
            && tokens.at(index - 1).type() == TokenType.STRING;
    return !tokens.at(index).spaced() ? "" : joins ? "\n" : " ";
  }

  private boolean skip(String keyword) {
    boolean found = tokens.at(next).is(keyword);
    next += found ? 1 : 0;
    return found;
  }
}
