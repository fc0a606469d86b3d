package dev.firn.sql;

import static dev.firn.vendor.postgres.Postgres.BACKSLASH_STRINGS;
import static dev.firn.vendor.postgres.Postgres.STANDARD_STRINGS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.model.Query;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class MaskerTest {
  private static final List<Dialect> DIALECTS =
      List.of(STANDARD_STRINGS, BACKSLASH_STRINGS, Dialect.GENERIC);

  @Example
  void leavesNamesAndParameters() {
    Query query = mask("SELECT a, 'x' /* y */ FROM app.t WHERE b IN (1, -2.5e3) AND c = ?");
    assertThat(query.text()).isEqualTo("SELECT a, ? FROM app.t WHERE b IN (?) AND c = ?");
    assertThat(query.operation()).isEqualTo("SELECT");
    assertThat(query.table()).isEqualTo("t");
  }

  @Example
  void givesOneIdToStatementsThatDifferInValues() {
    assertThat(mask("select a from t where b in (1, 2) and c = 'x'").id())
        .isEqualTo(mask("SELECT a  FROM t WHERE b IN (3) AND c = $$y$$").id())
        .isEqualTo(mask("select a from t where b in (4) and c = 5;").id())
        .isNotEqualTo(mask("select a from u where b in (1, 2) and c = 'x'").id());
  }

  @Example
  void hidesTheRestOfAValueWhoseQuoteIsNotEscaped() {
    assertThat(mask("select a from t where b in ('the boys' secret')").text())
        .isEqualTo("select a from t where b in (?");
    assertThat(mask("update t set a = 'it's secret', b = 'O'Secret'").text())
        .isEqualTo("update t set a = ?");
  }

  @Example
  void hidesPasswordsThatHaveNoQuotes() {
    assertThat(mask("create user a identified by hunter").text()).doesNotContain("hunter");
    assertThat(mask("alter role a password hunter").text()).doesNotContain("hunter");
    assertThat(mask("set app.token to hunter").text()).doesNotContain("hunter");
    assertThat(mask("alter role a set app.token = hunter").text()).doesNotContain("hunter");
  }

  @Example
  void tellsATableFromAValueThatFollowsFrom() {
    String text = "select trim(both from \"x\" || a), a is distinct from b from \"t\"";
    Query query = Dialect.GENERIC.read(text).shape().query();
    assertThat(query.text()).isEqualTo(text.replace("\"x\"", "?"));
    assertThat(query.table()).isEqualTo("t");
  }

  @Example
  void namesTheProcedureThatIsCalled() {
    for (String text : List.of("call app.bump(1)", "{call bump}", "{? = call bump(?)}")) {
      assertThat(mask(text).operation()).isEqualTo("CALL");
      assertThat(mask(text).procedure()).isEqualTo("bump");
    }
  }

  @Example
  void showsNoLiteralBehindAQuoteThatAnUnknownDatabaseReadsOtherwise() {
    for (String text :
        List.of(
            "select a as [owner's name] from t where b = 'secret'",
            "select a #secret\nfrom t",
            "select a from #secret\nt",
            "select a # the owner's\nfrom t where b = 'secret'",
            "select a from t where b = '''it's secret'''")) {
      assertThat(Dialect.GENERIC.read(text).shape().query().text()).doesNotContain("secret");
    }
    Dialect known = Dialect.GENERIC.with(Dialect.Feature.HASH_TABLES);
    assertThat(known.read("select [a b], '''', '' from #t").shape().query().text())
        .isEqualTo("select [a b], ?, ? from #t");
  }

  @Property(seed = "1", tries = 2_000)
  void showsNoLiteralOrComment(@ForAll("wellFormed") String text) {
    Query query = mask(text);
    assertThat(query.text() + query.table()).doesNotContain("secret").doesNotContain("4711");
  }

  /** Texts with one shape share their masked form, so it must not matter which came first. */
  @Property(seed = "2", tries = 2_000)
  void readsAnyTextTheSameWayWithOrWithoutTheMemo(@ForAll("noise") String text) {
    for (Dialect dialect : DIALECTS) {
      Shape fresh = new Shape(new Tokens(text, dialect), true);
      Sql sql = dialect.read(text);
      assertThat(sql.kind()).isEqualTo(fresh.kind());
      assertThat(sql.shape().query()).isEqualTo(fresh.query());
      assertThat(new Tokens(sql.key(), dialect).stream().map(Token::type))
          .isEqualTo(sql.tokens().stream().map(Token::type).toList());
    }
  }

  @Provide
  Arbitrary<String> wellFormed() {
    return joined(
        " ",
        "select",
        "from",
        "in",
        "(",
        ")",
        ",",
        ";",
        "=",
        "t",
        "\"Q'\"",
        "set",
        "?",
        "4711",
        "4711.0e1",
        "0x4711",
        "'secret'",
        "'a''secret'",
        "'--secret'",
        "'\\' || 'secret'",
        "E'\\'secret'",
        "$$secret$$",
        "$a$ $$ secret $a$",
        "U&'secret'",
        "x'4711'",
        "/* /* ' */ secret */",
        "-- ' secret\n");
  }

  @Provide
  Arbitrary<String> noise() {
    return joined(
        "", "select", "delete", "from", "in", "e", "q", "t", "1", ".", " ", "\n", "'", "\"", "`",
        "\\", "$", "$$", "-", "--", "/", "/*", "*/", "(", ")", ";", "?", ":", "\0", "é", "\u00a0");
  }

  private static Arbitrary<String> joined(String between, String... pieces) {
    return Arbitraries.of(pieces).list().ofMaxSize(12).map(list -> String.join(between, list));
  }

  private static Query mask(String text) {
    return STANDARD_STRINGS.read(text).shape().query();
  }
}
