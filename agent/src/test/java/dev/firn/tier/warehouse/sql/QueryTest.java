package dev.firn.tier.warehouse.sql;

import static dev.firn.tier.warehouse.sql.Obstacle.FUNCTION;
import static dev.firn.tier.warehouse.sql.Obstacle.TOO_COMPLEX;
import static dev.firn.tier.warehouse.sql.Obstacle.VALUE;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.firn.sql.Tokens;
import dev.firn.vendor.postgres.Postgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reasons, limits and searches. {@code DifferentialIT} checks the answers. */
class QueryTest {
  private static final Collation C = Collation.parse("100 true c:C:C");
  private static final SessionSettings BERLIN = new SessionSettings(true, true, false, true, 15, C);
  private static final Table T =
      new Table(
          "t",
          List.of(
              column("n", Type.INT4.oid, -1, null),
              column("price", Type.NUMERIC.oid, (12 << 16) + 2 + 4, null),
              column("free", Type.NUMERIC.oid, -1, null),
              column("f", Type.FLOAT8.oid, -1, null),
              column("sent", Type.TIMESTAMPTZ.oid, -1, null),
              column("day", Type.DATE.oid, -1, null),
              column("s", Type.TEXT.oid, -1, C),
              column(
                  "english",
                  Type.TEXT.oid,
                  -1,
                  Collation.parse("900 true c:en_US.utf8:en_US.utf8")),
              column("turkish", Type.TEXT.oid, -1, Collation.parse("901 true i:tr-TR")),
              column("caseless", Type.TEXT.oid, -1, Collation.parse("902 false i:und"))));

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
          SYNTAX # select n from t union select n from t
          SYNTAX # select count(*) over () from t
          SYNTAX # select n from t for update
          SYNTAX # select n from t; select n from t
          SYNTAX # select n from t where n = null
          SYNTAX # select n isnull from t
          SYNTAX # select * from (select n from t limit 1) x
          SYNTAX # select * from read_csv('x')
          SYNTAX # with unused as (select n from t) select n from t
          RELATION # select n from other
          RELATION # select t from t
          COLUMN_TYPE # select free from t
          COLUMN_TYPE # select n from t where caseless = 'a'
          FUNCTION # select getenv('HOME') from t
          OPERAND_TYPES # select n from t where s = 1
          FLOATING_POINT # select avg(f) from t
          VARYING_SCALE # select distinct coalesce(price, 0) from t
          COLLATION # select max(english) from t
          COLLATION # select n from t where english = turkish
          COLLATION # select upper(turkish) from t
          TIME_ZONE # select sent from t
          TIME_ZONE # select n from t where sent > '2024-01-01'
          VALUE # select n from t where n = ' 1'
          VALUE # select n from t where n = ?
          VALUE # select extract(year from date_trunc('year', (day + 9)::timestamp) - interval '1 day') from t
          MAY_FAIL # select n from t where 1 / n > 0
          MAY_FAIL # select n from t where (n / 0.00000000000000000001)::bigint > 0
          MAY_FAIL # select n from t where n * 100000000 > 0
          """)
  void refuses(Obstacle obstacle, String sql) {
    assertThat(obstacleTo(sql)).isEqualTo(obstacle);
  }

  @Test
  void refusesWhatWouldExhaustTheStackOrTheHeap() {
    String chain = "n" + " + n".repeat(4_000);
    String ctes =
        IntStream.range(1, 15)
            .mapToObj(i -> "c%s as (select a.n from c%s a, c%2$s b)".formatted(i, i - 1))
            .collect(joining(", "));
    assertThat(
            List.of(
                "select " + "(".repeat(4_000) + "n" + ")".repeat(4_000) + " from t",
                "select " + chain + " from t",
                "select sum(" + chain + ") from t group by n",
                "select n" + "::int".repeat(4_000) + " from t",
                "select n from t where " + "not ".repeat(9_000) + "true",
                "select n from " + "(".repeat(9_000),
                "select n from t where n in (" + "1, ".repeat(50_000) + "1)",
                "select price" + " / 3".repeat(40) + " from t",
                "select " + "nullif(".repeat(40) + "n" + ", 1)".repeat(40) + " from t",
                "with c0 as (select n from t), " + ctes + " select n from c14"))
        .allSatisfy(sql -> assertThat(obstacleTo(sql)).isEqualTo(TOO_COMPLEX));
  }

  @Test
  void refusesWithQueriesThatMultiplyBeforeLookingIntoThem() {
    String doubling =
        IntStream.range(1, 15)
            .mapToObj(i -> ", c%s as (select 1 from c%s a, c%2$s b)".formatted(i, i - 1))
            .collect(joining());
    assertThat(
            Query.obstacleIn(
                tokens("with c0 as (select n from t)" + doubling + " select 1 from c14")))
        .isEqualTo(TOO_COMPLEX);
  }

  @Test
  void refusesOneLongValueBoundManyTimes() {
    Parameter[] values = new Parameter[4_000];
    Arrays.fill(values, new Parameter(Type.VARCHAR.oid, "x".repeat(1_000_000)));
    assertThat(obstacleTo("select n from t where s in (?" + ", ?".repeat(3_999) + ")", values))
        .isEqualTo(TOO_COMPLEX);
  }

  @Test
  void tellsWhichColumnsTheOrderLeavesOpen() {
    assertThat(translate("select s, n, coalesce(price, 0) from t order by n, 3").unsorted())
        .containsExactlyInAnyOrder(0, 2);
  }

  @Test
  void textStaysInsideItsLiteral() {
    String sql = "select n as \"x'\" from t where s = ?";
    assertThat(
            translate(sql, new Parameter(Type.VARCHAR.oid, "' or ''='")).sql(scan -> "copy", 1_000))
        .contains("CAST(''' or ''''=''' AS VARCHAR)")
        .doesNotContain("x'");
    assertThat(List.of("a\0b", "a\ud800"))
        .allSatisfy(
            text ->
                assertThat(obstacleTo(sql, new Parameter(Type.VARCHAR.oid, text)))
                    .isEqualTo(VALUE));
  }

  @Test
  void reportsTheColumnsAndTheSearchesThatAllRowsMustPass() {
    List<Scan> scans =
        translate(
                """
                select count(*) from t a where a.n in (-5, 7) and a.s like '%x\\_y%z' and (a.f = 1 or a.f = 2)
                  and not exists (select * from t b where b.price = 3 and a.english = 'e')""")
            .scans();

    assertThat(scans.get(0).columns())
        .extracting(Column::name)
        .containsExactly("n", "s", "f", "english");
    assertThat(scans.get(0).searches())
        .extracting(Scan.Search::terms)
        .containsExactly(
            List.of("CAST('-5' AS INTEGER)", "CAST('7' AS INTEGER)"), List.of("x_y", "z"));
    assertThat(scans.get(1).columns()).extracting(Column::name).containsExactly("price");
    assertThat(scans.get(1).searches()).hasSize(1);
  }

  @Test
  void judgesAShapeByItsMaskedText() {
    assertThat(Query.obstacleIn(tokens("select n from t where d < date ? - interval ? day")))
        .isNull();
    assertThat(Query.obstacleIn(tokens("select md5(s) from t"))).isEqualTo(FUNCTION);
  }

  @Test
  void everyObstacleIsDocumented() throws IOException {
    String page = Files.readString(Path.of("../docs/warehouse-sql.md"));
    assertThat(Obstacle.values())
        .allSatisfy(obstacle -> assertThat(page).contains("| `" + obstacle.label() + "` |"));
  }

  private static Obstacle obstacleTo(String sql, Parameter... parameters) {
    return catchThrowableOfType(Refusal.class, () -> translate(sql, parameters)).obstacle();
  }

  private static Translation translate(String sql, Parameter... parameters) {
    return Query.parse(tokens(sql)).translate(Map.of("\"t\"", T), List.of(parameters), BERLIN);
  }

  private static Tokens tokens(String sql) {
    return new Tokens(sql, Postgres.STANDARD_STRINGS);
  }

  private static Column column(String name, int type, int modifier, @Nullable Collation collation) {
    return new Column(name, type, modifier, collation, name, Bounds.of(0, 100));
  }
}
