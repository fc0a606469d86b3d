package dev.firn.it.harness;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.remote.RemoteWebDriver;

/** Headless Chromium, which can resolve no name and so reaches nothing but loopback. */
public final class Browser implements AutoCloseable {
  private final ChromeDriverService service;
  private final RemoteWebDriver driver;

  public Browser() throws IOException {
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(program("chromium").toFile())
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--no-proxy-server",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--remote-debugging-pipe",
                "--window-size=1280,900",
                "--user-data-dir=" + Machine.scratchDirectory())
            .addArguments(Machine.ROOT ? List.of("--no-sandbox") : List.of());
    options.setCapability("goog:loggingPrefs", Map.of("browser", "WARNING"));
    service =
        new ChromeDriverService.Builder()
            .usingDriverExecutable(program("chromedriver").toFile())
            .usingPort(Machine.freePort())
            .build();
    service.start();
    Machine.closeAtExit(service::stop);
    driver = new RemoteWebDriver(service.getUrl(), options, false);
  }

  /** Loads the address afresh, even if only its fragment is new. */
  public void open(String address) {
    driver.get("about:blank");
    driver.get(address);
  }

  public String address() {
    return driver.getCurrentUrl();
  }

  /** Runs the body of a function in the page, and waits for a promise that it returns. */
  public Object run(String script, Object... arguments) {
    return driver.executeScript(script, arguments);
  }

  /** The text of each element that matches now. */
  public List<String> texts(String selector) {
    String script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)";
    return ((List<?>) run(script, selector)).stream().map(String::valueOf).toList();
  }

  public void await(String selector, String text) throws Exception {
    try {
      Await.until(
          text + " in " + selector, () -> texts(selector).stream().anyMatch(t -> t.contains(text)));
    } catch (AssertionError e) {
      throw new AssertionError(e.getMessage() + ": " + texts("body") + complaints(), e);
    }
  }

  public void click(String linkText) {
    driver.findElement(By.partialLinkText(linkText)).click();
  }

  public void press(CharSequence... keys) {
    new Actions(driver).sendKeys(keys).perform();
  }

  /** The errors and warnings since the last call, those of the security policy among them. */
  public List<String> complaints() {
    return driver.manage().logs().get("browser").getAll().stream()
        .map(LogEntry::getMessage)
        .toList();
  }

  @Override
  public void close() {
    driver.quit();
    service.stop();
  }

  private static Path program(String name) {
    return Machine.program(name, "run agent/check", Stream.empty());
  }
}
