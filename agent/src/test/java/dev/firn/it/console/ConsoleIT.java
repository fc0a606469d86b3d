package dev.firn.it.console;

import static dev.firn.it.console.Scene.MARKUP;
import static dev.firn.it.console.Scene.SECRET;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.openqa.selenium.Keys.ENTER;

import dev.firn.console.Json;
import dev.firn.history.report.ServerProfile;
import dev.firn.history.report.ServerProfile.ExplodingJoin;
import dev.firn.history.report.ServerProfile.Figure;
import dev.firn.history.report.ServerProfile.Spill;
import dev.firn.history.report.ServerProfile.Step;
import dev.firn.it.harness.Await;
import dev.firn.it.harness.Browser;
import dev.firn.it.harness.Command;
import dev.firn.it.harness.Machine;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The console of the packaged jar, in a real browser. */
class ConsoleIT {
  private static Scene scene;
  private static Browser browser;

  @BeforeAll
  static void start() throws Exception {
    browser = new Browser();
    scene = Scene.start();
  }

  @AfterAll
  static void stop() throws Exception {
    try (Browser first = browser;
        Scene second = scene) {
      browser = null;
      scene = null;
    }
  }

  /** An outside request would be a complaint, since the policy forbids it. */
  @AfterEach
  void nothingWentWrong() {
    assertThat(browser.complaints()).allMatch(line -> line.matches(".*/api/.*(404|net::).*"));
    assertThat(browser.texts("main").get(0)).doesNotContain(SECRET, "undefined", "NaN", "null");
    assertThat(browser.texts("main img, main script")).isEmpty();
  }

  @Test
  void theOverviewStartsWithFindings() throws Exception {
    open("", ".finding", "N+1");
    assertThat(browser.texts("main h2").get(0)).contains("finding");
    assertThat(browser.texts(".finding a.sql")).contains("select note from item where n = ?");
    browser.await(".tip", "Queued");
    browser.await(".tip", "Cache hit");
    browser.click("1h");
    browser.await(".choices [aria-current]", "1h");
    assertThat(browser.address()).endsWith("#/?range=1h");
  }

  @Test
  void theOverviewAndAQuerySayWhichTierAnswered() throws Exception {
    open("", ".tiers li", "metadata");
    assertThat(browser.texts(".tiers code"))
        .containsExactly("result", "metadata", "shared", "warehouse", "database");
    assertThat(browser.texts(".tiers b").get(1)).matches("1 · .*% · .* each");
    open("queries?q=as%20top", "a.sql", "as top");
    browser.press("j", ENTER);
    browser.await("pre.sql", "as top");
    assertThat(browser.texts(".tiers code")).containsExactly("result", "metadata");
    assertThat(browser.texts(".tiers b")).allMatch(figure -> figure.startsWith("1 · 50"));
  }

  @Test
  void queriesSortAndTheAddressKeepsTheOrder() throws Exception {
    open("queries?q=item", "a.sql", "select");
    browser.click("Count");
    browser.await("[aria-sort=descending]", "Count");
    assertThat(counts()).isSortedAccordingTo((a, b) -> b - a).startsWith(180);
    browser.click("Count");
    browser.await("[aria-sort=ascending]", "Count");
    browser.open(browser.address());
    browser.await("[aria-sort=ascending]", "Count");
    assertThat(counts()).isSorted().endsWith(180);
  }

  @Test
  void theKeyboardLeadsToAProfileThatNamesTheWrite() throws Exception {
    open("", "h1", "Overview");
    browser.press("/", "COUNT(", ENTER);
    browser.await(".aside", "1 of ");
    browser.press("j", ENTER);
    browser.await("pre.sql", "select count(*) from item where note <> ?");
    assertThat(browser.texts(".tiles dt")).contains("p50", "p95", "p99");
    assertThat(browser.texts(".ranking li"))
        .anyMatch(row -> row.contains("The cache answered it."))
        .anyMatch(row -> row.contains("item this JVM's write"))
        .anyMatch(row -> row.startsWith("Executing"));
  }

  @Test
  void markupAndControlCharactersStayText() throws Exception {
    open("queries?q=%3Cimg%20src", "a.sql", "<img");
    browser.press("j", ENTER);
    browser.await("pre.sql", MARKUP);
    assertThat(browser.texts("pre.sql").get(0)).contains("‹U+001B›[2J‹U+009B›1m‹U+202E›注文");
    assertThatThrownBy(() -> browser.run("document.querySelector('main').innerHTML = '<p>'"))
        .hasMessageContaining("TrustedHTML");
    assertThat(browser.complaints()).allMatch(line -> line.contains("TrustedHTML"));
  }

  @Test
  void theHistoryFindsAnExecutionByItsId() throws Exception {
    open("history", "a.sql", "pg_sleep");
    browser.click("Failed");
    browser.await(".badge", "failed: 22P02");
    browser.press("j", ENTER);
    browser.await(".facts", MARKUP);
    String id = browser.texts("h1 code").get(0);
    open("advisor", "h1", "Advisor");
    browser.press("/", " " + id + " ", ENTER);
    browser.await("pre.sql", "note::int");
    browser.press("/", "0123456789abcdef", ENTER);
    browser.await("main", "keeps no execution with that id");
  }

  @Test
  void aRunningStatementComesAndGoesWithoutAReload() throws Exception {
    open("history/running", "main", "Nothing is running");
    try (AutoCloseable lock = scene.holdUpAStatement()) {
      browser.await(".thread", MARKUP);
      browser.press("j", ENTER);
      browser.await(".facts", "running");
    }
    browser.await(".facts", "succeeded");
  }

  @Test
  void theAdvisorSaysWhyAndWhyNot() throws Exception {
    open("advisor", ".caveat", "Measured");
    assertThat(browser.texts(".card"))
        .anyMatch(card -> card.startsWith("Slow, but not for the warehouse"))
        .filteredOn(card -> !card.contains("the warehouse"))
        .satisfiesExactly(
            worth -> assertThat(worth).startsWith("Worth caching").contains("count(*)"),
            others -> assertThat(others).contains("update item", "It writes."));
  }

  @Test
  void aPlanIsATreeWithItsEstimatesMarked() throws Exception {
    Figure measured = new Figure(10, false);
    Figure estimated = new Figure(2048, true);
    Step scan = new Step("Seq Scan", MARKUP, measured, null, List.of());
    Step join = new Step("Hash Join", null, estimated, new Figure(0.9, true), List.of(scan));
    ServerProfile profile =
        new ServerProfile(
            "local",
            new Figure(1, false),
            join,
            List.of(new Spill("Sort", estimated, true, "work_mem")),
            List.of(new ExplodingJoin("Hash Join", List.of("item"), measured, estimated)),
            null);
    open("nowhere", "h1", "Not found");
    browser.press("p");
    browser.run(
        "return import('./static/views/profile.js').then(view =>"
            + " document.querySelector('main').append(view.serverProfile(JSON.parse(arguments[0]))))",
        Json.write(profile));
    assertThat(browser.texts(".plan > li > .step"))
        .containsExactly("Hash Join ≈ 2,048 rows≈ 90% of cost");
    assertThat(browser.texts(".plan li li .step"))
        .containsExactly("Seq Scan " + MARKUP + "10 rows");
    assertThat(browser.texts(".remarks li"))
        .anyMatch(line -> line.startsWith("probably spills Sort, ≈ 2 KB"))
        .anyMatch(line -> line.endsWith("turns 10 rows into ≈ 2,048"));
  }

  @Test
  void theOtherThemeIsRemembered() throws Exception {
    String background = "return getComputedStyle(document.body).backgroundColor";
    open("", "h1", "Overview");
    Object first = browser.run(background);
    browser.press("t");
    open("", "h1", "Overview");
    assertThat(browser.run(background)).isNotEqualTo(first);
    browser.press("t");
    assertThat(browser.run(background)).isEqualTo(first);
  }

  @Test
  void saysSoWhileFirnDoesNotAnswer() throws Exception {
    open("queries", "a.sql", "select");
    Command.run("set", scene.jvm().pid(), "http.port=" + Machine.freePort()).succeeds();
    browser.await("#trouble:not([hidden])", "out of date");
    Command.run("set", scene.jvm().pid(), "http.port=" + scene.jvm().port()).succeeds();
    Await.until("the warning to go", () -> browser.texts("#trouble:not([hidden])").isEmpty());
  }

  @Test
  void servesOnlyItsOwnFilesAndOnlyToItsOwnHost() throws Exception {
    open("queries/..%2F..%2Fmetrics", "h1", "Not found");
    assertThat(send("GET /", "localhost")).contains("Content-Security-Policy: default-src 'none'");
    for (String path : List.of("/", "/static/main.js", "/api/top", "/api/history/failed")) {
      assertThat(send("GET " + path, "localhost"))
          .startsWith("HTTP/1.1 200")
          .doesNotContain(SECRET);
      assertThat(send("GET " + path, "other.example")).startsWith("HTTP/1.1 403");
      assertThat(send("POST " + path, "localhost")).startsWith("HTTP/1.1 405");
    }
    for (String path : List.of("Json.class", "../console/main.js", "/main.js", "js", "")) {
      assertThat(send("GET /static/" + path, "localhost")).startsWith("HTTP/1.1 404");
      assertThat(send("GET /api/queries/" + path, "localhost")).startsWith("HTTP/1.1 404");
    }
  }

  private static void open(String view, String selector, String text) throws Exception {
    browser.open(scene.address("/#/" + view));
    browser.await(selector, text);
  }

  private static List<Integer> counts() {
    return browser.texts("td:nth-child(4)").stream().map(Integer::valueOf).toList();
  }

  private static String send(String request, String host) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), scene.jvm().port())) {
      String head = request + " HTTP/1.1\r\nHost: " + host + "\r\n\r\n";
      socket.getOutputStream().write(head.getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }
}
