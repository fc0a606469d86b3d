package dev.firn.sql;

import java.util.List;
import java.util.stream.Stream;

/** How one database, in one mode, really reads SQL, and the dialects in which Firn may meet it. */
@SuppressWarnings("ImmutableEnumChecker") // The lists are unmodifiable.
enum Grammar {
  POSTGRES(
      "postgresql postgresql.STANDARD_STRINGS generic",
      """
      STRING ESCAPE_STRING CONTINUED_ESCAPE_STRING UNICODE_STRING DOLLAR_STRING TAGGED_STRING
      NESTED_COMMENT DASH_COMMENT DASH_COMMENT_TO_RETURN QUOTED_NAME"""),
  POSTGRES_WITH_BACKSLASHES(
      "postgresql postgresql.BACKSLASH_STRINGS generic",
      "BACKSLASH_STRING ESCAPE_STRING TAGGED_STRING NESTED_COMMENT DASH_COMMENT QUOTED_NAME"),
  MYSQL(
      "mysql mysql.BACKSLASH_STRINGS mariadb mariadb.BACKSLASH_STRINGS generic",
      """
      BACKSLASH_STRING INTRODUCED_STRING DOUBLE_QUOTED_BACKSLASH_STRING COMMENT HASH_COMMENT
      DASH_COMMENT_PAST_RETURN BACKTICK_NAME"""),
  MYSQL_WITHOUT_BACKSLASHES(
      "mysql mysql.PLAIN_STRINGS generic",
      "STRING NATIONAL_STRING DOUBLE_QUOTED_STRING COMMENT HASH_COMMENT BACKTICK_NAME"),
  MYSQL_WITH_ANSI_QUOTES(
      "mysql mysql.BACKSLASH_STRINGS generic", "BACKSLASH_STRING COMMENT QUOTED_NAME"),
  H2(
      "h2database h2database.REGULAR h2database.LABELS_FROM_TEXT generic",
      """
      STRING NATIONAL_STRING UNICODE_STRING DOLLAR_STRING NESTED_COMMENT DASH_COMMENT
      DASH_COMMENT_TO_RETURN SLASH_COMMENT QUOTED_NAME BACKTICK_NAME"""),
  H2_AS_SQL_SERVER(
      "h2database h2database.BRACKET_NAMES generic",
      "STRING DOLLAR_STRING NESTED_COMMENT SLASH_COMMENT QUOTED_NAME BRACKET_NAME"),
  SQLITE(
      "sqlite generic",
      "STRING DOUBLE_QUOTED_STRING COMMENT DASH_COMMENT_PAST_RETURN BACKTICK_NAME BRACKET_NAME"),
  ORACLE("generic", "STRING Q_STRING NATIONAL_Q_STRING COMMENT DASH_COMMENT QUOTED_NAME"),
  SQL_SERVER(
      "generic",
      """
      STRING NATIONAL_STRING DOUBLE_QUOTED_STRING MONEY NESTED_COMMENT DASH_COMMENT
      DOUBLING_BRACKET_NAME"""),
  DUCKDB("generic", "STRING ESCAPE_STRING TAGGED_STRING NESTED_COMMENT QUOTED_NAME", "a // %s"),
  SNOWFLAKE(
      "snowflake snowflake.DIALECT generic",
      "BACKSLASH_STRING DOLLAR_STRING COMMENT SLASH_COMMENT DASH_COMMENT QUOTED_NAME"),
  BIGQUERY(
      "generic",
      "BACKSLASH_STRING DOUBLE_QUOTED_BACKSLASH_STRING TRIPLE_QUOTED_STRING COMMENT HASH_COMMENT");

  static final String SECRET_WORD = "secret";
  static final String SECRET_NUMBER = "4711";

  /** What ends, or seems to end, some quote or comment. */
  static final List<String> TRAPS =
      List.of(
          "'", "''", "\"", "`", "\\", "$", "$$", "$a$", "[", "]", "]'", "!'", "--", "#", "//", "/*",
          "*/", "\n", "\r", " ", ";", ".", "(", ")", ",", "?", "e", "q", " from ", " as ");

  private static final List<String> NUMBERS =
      List.of("%s", "-%s", "%s.", ".%s", "1.%s", "%se5", "1E-%s", "0x%s", "1_%s", "%sd", "x'%s'");
  private static final List<String> STARTS =
      List.of(
          "select %s",
          "select a from t where b = %s",
          "insert into t values (%s)",
          "update t set a = %s",
          "delete from t where a like %s",
          "with c as (select %s) select *",
          "call p(%s)",
          "create table t (a text default %s)",
          "alter user u password %s");
  private static final List<String> CLAUSES =
      List.of(
          ", %s",
          "and a=%s",
          "||%s",
          "or a in (%s, %s)",
          "and a is distinct from %s",
          "and trim(both from %s || a)",
          "and extract(year from %s + a)",
          "and substring(a from %s for 2)",
          "and cast(%s as char)",
          "and case when a then %s else %s end",
          "and exists (select 1 from u for system_time from %s to %s)",
          "union select %s",
          "; select %s");

  final List<String> dialects;
  final List<Form> forms;
  private final List<String> clauses;

  Grammar(String dialects, String forms, String... ownClauses) {
    this.dialects = List.of(dialects.split(" "));
    this.forms = Stream.of(forms.split("\\s+")).map(Form::valueOf).toList();
    this.clauses = List.of(ownClauses);
  }

  /** A statement in which every literal and comment, and nothing else, holds a secret. */
  String statement(Choices choices) {
    StringBuilder sql = new StringBuilder(filled(choices.among(STARTS), choices));
    while (choices.remain()) {
      boolean own = !clauses.isEmpty() && choices.below(4) == 1;
      sql.append(' ').append(filled(choices.among(own ? clauses : CLAUSES), choices));
    }
    return sql.toString();
  }

  private String filled(String clause, Choices choices) {
    return clause.formatted(operand(choices), operand(choices));
  }

  private String operand(Choices choices) {
    if (choices.below(8) == 1) {
      return choices.among(NUMBERS).formatted(SECRET_NUMBER);
    }
    Form form = choices.among(forms);
    String spelt = form.of(content(choices, form.isName() ? "_" : SECRET_WORD));
    return form.isComment() ? " " + spelt + "a" : spelt;
  }

  /** Only traps can stand side by side, so that no name spells a secret by chance. */
  private static String content(Choices choices, String filler) {
    StringBuilder content = new StringBuilder();
    for (int pieces = choices.below(6); pieces > 0; pieces--) {
      String piece = choices.piece(TRAPS);
      content.append(piece).append(TRAPS.contains(piece) && choices.below(2) == 0 ? "" : filler);
    }
    return choices.below(2) == 0 ? content + filler : filler + content;
  }
}
