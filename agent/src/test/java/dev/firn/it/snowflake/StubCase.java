package dev.firn.it.snowflake;

import static dev.firn.it.snowflake.Result.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import dev.firn.it.harness.Jvm;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test an account of its own, with the tables T and U. */
abstract class StubCase {
  Stub stub;
  Account account;

  abstract Jvm jvm();

  @BeforeEach
  void openAccount() throws Exception {
    stub = new Stub();
    account = stub.account;
    account.tables.put("T", Result.of("N:fixed", row("1")));
    account.tables.put("U", Result.of("N:fixed", row("2")));
  }

  @AfterEach
  void closeAccount() throws Exception {
    stub.close();
    assertThat(jvm().metrics().faults()).as(jvm().output()).isEmpty();
    assertThat(stub.requests).noneMatch(path -> path.contains("telemetry"));
  }

  Client connect() throws Exception {
    return Client.open(jvm(), stub.url("ada"));
  }

  /** One of the console's reports. */
  JsonElement report(String path) throws Exception {
    URI address = URI.create("http://127.0.0.1:" + jvm().port() + "/api/" + path);
    try (InputStream in = address.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
      return JsonParser.parseString(new String(in.readAllBytes(), UTF_8));
    }
  }
}
