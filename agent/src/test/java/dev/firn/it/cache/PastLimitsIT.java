package dev.firn.it.cache;

import static dev.firn.it.harness.Vendor.H2;
import static dev.firn.it.harness.Vendor.POSTGRES;
import static dev.firn.it.harness.Vendor.SQLITE;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.it.harness.Metrics;
import dev.firn.it.harness.On;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.UnderFirn;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;

/** At ten times each documented limit, in a small heap, queries still run and hits resume. */
@UnderFirn(
    value = {
      "firn.mode=cache",
      "firn.cache.min-cost=0",
      "firn.results.max-size=4MB",
      "firn.warehouse.dir=target/warehouse"
    },
    options = {"-Xmx128m", "-XX:+ExitOnOutOfMemoryError"})
class PastLimitsIT extends CacheCase {
  private static final String ONE = "select n from t where id = 1";

  @AfterEach
  void leftTheHeapToTheApplicationAndStillCaches() throws Exception {
    read(ALL).cached().follows(() -> own(BUMP));
    System.gc();
    assertThat(ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed())
        .as("heap in use")
        .isLessThan(64 << 20);
  }

  @On
  void lengthOfSql() throws Exception {
    String padding = " /*" + "x".repeat(999_900) + "*/";
    read(ONE + padding).bypasses("sql_too_long");
    assertThat(read(ONE + padding).answer()).containsExactly("10");
    read(ONE).cached().follows(() -> own(padding + BUMP));
  }

  /** The server may refuse these, and then the application must get its error. */
  @On(POSTGRES)
  void depthOfBrackets() throws Exception {
    for (String open : List.of("(", "abs(", "(select ", "case when true then (")) {
      String close = open.startsWith("case") ? ") end" : ")";
      for (int depth : List.of(300, 99_000 / (open + close).length())) {
        String closed = "select " + open.repeat(depth) + "n" + close.repeat(depth) + " from u";
        List<String> answer = read(closed).isCurrent().answer();
        assertThat(answer.get(0)).matches(depth == 300 ? "1" : "1|error (42601|54001)");
        read("select " + open.repeat(depth) + "n from u").isCurrent();
      }
    }
  }

  @On(POSTGRES)
  void numberOfViews() throws Exception {
    own(
        """
        do $$ begin for i in 1..2000 loop
          execute format('create view v%s as select n, %s as i from u', i, i);
        end loop; end $$""");
    String all =
        IntStream.rangeClosed(1, 2_000)
            .mapToObj(i -> "v" + i)
            .collect(joining(" as x), (select n from ", "(select n from ", " as x)"));
    // The server plans none of these, and Firn would read them all.
    Read wide = read("with unused as (select array[" + all + "]) select n from v2000");
    wide.bypasses("unknown_statement");
    wide.follows(() -> own("update u set n = 2"));
  }

  @On({POSTGRES, H2, SQLITE})
  void sizeOfAResult() throws Exception {
    own("create table wide (w varchar(10000))");
    for (int i = 0; i < 41; i++) {
      Sql.update(writer, "insert into wide values (?)", "x".repeat(10_000));
    }
    try (Statement statement = reader.createStatement()) {
      Metrics reads =
          Metrics.during(
              () -> {
                for (int i = 0; i < 3; i++) {
                  assertThat(charactersIn(statement.executeQuery("select a.w from wide a, wide b")))
                      .isEqualTo(16_810_000);
                }
              });
      assertThat(reads.reasons()).containsKey("too_large").doesNotContainKey("none");
    }
  }

  @On(POSTGRES)
  void sizeOfAParameter() throws Exception {
    read("select length(?) from u", "x".repeat(327_680)).bypasses("parameter");
    int[] many = IntStream.range(0, 20_000).toArray();
    Read among = read("select n from u where id = any (?)", many);
    among.bypasses("parameter");
    Arrays.fill(many, 0);
    assertThat(among.answer()).isEmpty();
  }

  @On(H2)
  void numberOfDistinctQueries() throws Exception {
    long threads = ManagementFactory.getThreadMXBean().getTotalStartedThreadCount();
    for (int i = 0; i < 10_000; i++) {
      assertThat(read("select n + " + i + " as n" + i + " from u").repeated().answer())
          .containsExactly(String.valueOf(i + 1));
    }
    assertThat(ManagementFactory.getThreadMXBean().getTotalStartedThreadCount() - threads)
        .as("threads started")
        .isLessThan(10);
    assertThat(Metrics.scrape("firn_statement_info").samples()).hasSizeLessThanOrEqualTo(201);
  }

  @On(SQLITE)
  void numberOfNames() throws Exception {
    for (int query = 0; query < 60; query++) {
      String prefix = String.valueOf((char) ('一' + query));
      String names =
          IntStream.range(0, 20_000)
              .mapToObj(i -> prefix + (char) ('一' + i % 180) + (char) ('一' + i / 180))
              .collect(joining(","));
      read("select " + names + " from u").answer();
      read("select " + names + " from u").answer();
    }
  }

  @On(POSTGRES)
  void shapesInABatch() throws Exception {
    Statement batch = writer.createStatement();
    for (int i = 0; i < 640; i++) {
      batch.addBatch("update u as u" + i + " set n = n + 1");
    }
    batch.addBatch(BUMP);
    read(ALL).cached().follows(batch::executeBatch);
  }

  @On(H2)
  void sizeOfAnHttpRequest() throws Exception {
    String padding = "x".repeat(160 * 1024);
    assertThat(answerTo("GET /metrics?" + padding + " HTTP/1.1\r\n\r\n")).matches("400|reset");
    assertThat(answerTo("GET /metrics HTTP/1.1\r\nA: " + padding + "\r\n\r\n"))
        .matches("400|reset");
    assertThat(answerTo("POST /metrics HTTP/1.1\r\nHost: localhost\r\n\r\n" + padding))
        .matches("405|reset");
  }

  /** Firn hangs up without reading the rest, which may reset the connection. */
  private static String answerTo(String request) throws Exception {
    int port = Integer.getInteger("firn.http.port");
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      try {
        socket.getOutputStream().write(request.getBytes(US_ASCII));
        return new String(socket.getInputStream().readNBytes(12), US_ASCII).substring(9);
      } catch (SocketException e) {
        return "reset";
      }
    }
  }

  private static long charactersIn(ResultSet result) throws Exception {
    long characters = 0;
    try (result) {
      while (result.next()) {
        characters += result.getString(1).length();
      }
    }
    return characters;
  }
}
