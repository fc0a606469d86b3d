package dev.firn.sql;

import dev.firn.model.Query;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The fuzz target: {@code agent/fuzz} steers it by coverage, and {@link FuzzTest} by a seed. */
public final class SqlFuzzer {
  private static final List<String> DIALECTS = List.copyOf(Dialects.ALL.keySet());
  private static final List<Grammar> GRAMMARS = List.of(Grammar.values());
  private static final List<String> PIECES =
      Stream.concat(
              Grammar.TRAPS.stream(),
              Stream.of(
                  """
                  select |delete |update |insert |with |set |alter |in |into |join |for |is |call \
                  |distinct |begin|password |true|t|n|x|u&|0|1|0x|-|/|*|!|:|@|{|}|=|firn:cache|\1|\3"""
                      .split("\\|")))
          .toList();

  private SqlFuzzer() {}

  public static void fuzzerTestOneInput(byte[] bytes) {
    Choices choices = new Choices(bytes);
    if (choices.below(2) == 0) {
      hidesEverySecret(choices);
    } else {
      readsAnyText(choices);
    }
  }

  private static void hidesEverySecret(Choices choices) {
    Grammar grammar = choices.among(GRAMMARS);
    String dialect = choices.among(grammar.dialects);
    String text = grammar.statement(choices);
    Query query = Dialects.ALL.get(dialect).read(text).shape().query();
    String shown = query.text() + " " + query.table() + " " + query.procedure();
    if (shown.contains(Grammar.SECRET_WORD) || shown.contains(Grammar.SECRET_NUMBER)) {
      throw new AssertionError(
          "%s, read as %s: <%s> is shown as <%s>".formatted(grammar, dialect, text, shown));
    }
  }

  /** Neither the memo nor the evening out of white space may change what a text means. */
  private static void readsAnyText(Choices choices) {
    String name = choices.among(DIALECTS);
    Dialect dialect = Dialects.ALL.get(name);
    StringBuilder pieces = new StringBuilder();
    while (choices.remain()) {
      pieces.append(choices.piece(PIECES));
    }
    String text = pieces.toString();
    Sql sql = dialect.read(text);
    Shape fresh = new Shape(sql.tokens(), true);
    same(meaningOf(fresh), meaningOf(sql.shape()), name, text);
    // What cannot be read is never cached, so its key means nothing.
    if (sql.tokens().isReadable()) {
      same(textsOf(sql.tokens()), textsOf(new Tokens(sql.key(), dialect)), name, text);
    }
  }

  private static List<Object> meaningOf(Shape shape) {
    return List.of(shape.kind(), shape.query(), shape.mentions(), String.valueOf(shape.refusal()));
  }

  private static List<String> textsOf(Tokens tokens) {
    return tokens.stream().map(Token::text).toList();
  }

  private static void same(Object expected, Object actual, String dialect, String text) {
    if (!Objects.equals(expected, actual)) {
      throw new AssertionError("%s: <%s> is %s, not %s".formatted(dialect, text, actual, expected));
    }
  }
}
