package dev.firn.sql;

import static dev.firn.vendor.postgres.Postgres.STANDARD_STRINGS;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KindTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          SELECT    | /* delete */ (select 'update' from t);
          SELECT    | select replace(a, 'x', 'y'), t.update from t for no key update
          WRITE     | with gone as (delete from t returning *) select * from gone
          WRITE     | Insert into t values (1) returning id
          WRITE     | merge into t using u on true when matched then do nothing
          UNKNOWN   | select * into u from t
          UNKNOWN   | select 1; delete from t
          UNKNOWN   | select 'never closed
          UNKNOWN   | explain analyze update t set a = 1
          UNKNOWN   | {call f()}
          UNKNOWN   | commit and chain
          UNKNOWN   | commit prepared 'x'
          BEGIN     | START TRANSACTION
          COMMIT    | end work;
          ROLLBACK  | abort
          SESSION   | rollback to savepoint a
          SESSION   | begin isolation level serializable, read only
          SESSION   | set local search_path = a, b
          HARMLESS  | show timezone
          HARMLESS  | -- nothing
          CACHE_OFF | alter  session set USE_CACHED_RESULT=false;
          CACHE_ON  | ALTER SESSION UNSET use_cached_result
          """)
  void classifies(Kind kind, String text) {
    assertThat(STANDARD_STRINGS.read(text).kind()).isEqualTo(kind);
  }

  @Test
  void findsTheTablesWrittenAndNotThoseRead() {
    Mentions mentions =
        STANDARD_STRINGS
            .read(
                "with d as (delete from App.a where x in (select x from b)) update \"C\" set y = e")
            .shape()
            .mentions();
    assertThat(mentions.targets()).contains("app", "a", "C").doesNotContain("b", "e");
  }

  @Test
  void evensOutOnlyWhiteSpaceThatMeansNothing() {
    assertThat(keyOf(" select  a\n\tfrom t ")).isEqualTo(keyOf("select a from t"));
    assertThat(keyOf("select 'a  b' from t")).isNotEqualTo(keyOf("select 'a b' from t"));
    assertThat(keyOf("select 'a'\n'b' from t")).isNotEqualTo(keyOf("select 'a' 'b' from t"));
    assertThat(keyOf("select a -- x\n, b from t")).isNotEqualTo(keyOf("select a -- x , b from t"));
  }

  @Test
  void takesHintsFromCommentsAlone() {
    assertThat(STANDARD_STRINGS.read("select 1 /* FIRN: no_cache */").hint())
        .isEqualTo(Sql.Hint.NO_CACHE);
    assertThat(STANDARD_STRINGS.read("select '/* firn:cache */'").hint()).isEqualTo(Sql.Hint.NONE);
  }

  @Test
  void keepsNothingOfAnOverlongText() {
    Sql sql = STANDARD_STRINGS.read("select " + "a, ".repeat(SqlMemo.MAX_LENGTH) + "b from t");
    assertThat(sql.kind()).isEqualTo(Kind.UNKNOWN);
    assertThat(sql.text()).isEmpty();
    assertThat(sql.shape().query().text()).hasSizeLessThanOrEqualTo(2_000);
  }

  private static String keyOf(String text) {
    return STANDARD_STRINGS.read(text).key();
  }
}
