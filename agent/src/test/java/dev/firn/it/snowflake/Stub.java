package dev.firn.it.snowflake;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.firn.it.harness.Machine;
import dev.firn.it.snowflake.Account.Job;
import dev.firn.it.snowflake.Account.Session;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.zip.GZIPInputStream;

/** As much of Snowflake's HTTP protocol as its JDBC driver needs, on loopback. */
final class Stub implements AutoCloseable {
  /** What keeps the driver from contacting anything but the address in its URL. */
  private static final String QUIET =
      "disablePlatformDetection=true&CLIENT_TELEMETRY_ENABLED=false"
          + "&maxHttpRetries=1&disableOCSPChecks=true&CERT_REVOCATION_CHECK_MODE=DISABLED";

  private static final Gson GSON = new GsonBuilder().serializeNulls().create();

  final Account account = new Account();

  /** The path of every request. */
  final List<String> requests = new CopyOnWriteArrayList<>();

  private final HttpServer server;
  private final Map<String, Session> sessionsByToken = new ConcurrentHashMap<>();

  Stub() throws IOException {
    server =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), Machine.freePort()), 0);
    server.createContext("/", this::handle);
    server.start();
  }

  String url(String user) {
    return "jdbc:snowflake://%s/?ssl=off&account=stub&db=SHOP&user=%s&password=none&%s"
        .formatted(address(), user, QUIET);
  }

  String address() {
    return "127.0.0.1:" + server.getAddress().getPort();
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      String path = exchange.getRequestURI().getPath();
      requests.add(path);
      byte[] reply = GSON.toJson(answer(path, exchange)).getBytes(UTF_8);
      exchange.sendResponseHeaders(200, reply.length);
      exchange.getResponseBody().write(reply);
    } catch (RuntimeException e) {
      System.err.println("The stub failed: " + Arrays.toString(e.getStackTrace()) + e);
    }
  }

  private Object answer(String path, HttpExchange exchange) throws IOException {
    String last = path.substring(path.lastIndexOf('/') + 1);
    if (last.equals("login-request")) {
      return success(login(body(exchange).getAsJsonObject("data")));
    }
    if (last.equals("query-request")) {
      String token = exchange.getRequestHeaders().getFirst("Authorization").split("\"", -1)[1];
      return query(sessionsByToken.get(token), body(exchange));
    }
    if (path.startsWith("/monitoring/queries/")) {
      Map<String, Object> status = new HashMap<>(Map.of("id", last, "status", "SUCCESS"));
      status.put("warehouseExternalSize", account.job(last).onWarehouse() ? "Small" : null);
      return success(Map.of("queries", List.of(status)));
    }
    // A chunk is rows without the brackets around them.
    return path.startsWith("/chunks/") ? List.of("2") : success(Map.of());
  }

  private Object login(JsonObject request) {
    Session session = account.login(request.get("LOGIN_NAME").getAsString());
    if (request.get("SESSION_PARAMETERS") instanceof JsonObject parameters) {
      parameters.entrySet().stream()
          .filter(each -> each.getValue().isJsonPrimitive())
          .forEach(each -> session.set(each.getKey(), each.getValue().getAsString()));
    }
    String token = "token" + session.id;
    sessionsByToken.put(token, session);
    return Map.of(
        "token",
        token,
        "masterToken",
        token,
        "masterValidityInSeconds",
        14_400,
        "sessionId",
        session.id,
        "serverVersion",
        "9.0.0",
        "parameters",
        parametersOf(session),
        "sessionInfo",
        Map.of(
            "databaseName",
            "SHOP",
            "schemaName",
            "PUBLIC",
            "roleName",
            session.role,
            "warehouseName",
            Account.WAREHOUSE));
  }

  private Object query(Session session, JsonObject request) {
    String sql = request.get("sqlText").getAsString();
    if (request.get("bindings") instanceof JsonObject bindings) {
      for (int i = 1; bindings.has("" + i); i++) {
        sql = sql.replaceFirst("\\?", bindings.getAsJsonObject("" + i).get("value").getAsString());
      }
    }
    Job job = account.run(session, sql, request.get("describeOnly").getAsBoolean());
    Result result = job.result();
    if (result == null) {
      return Map.of(
          "success",
          false,
          "code",
          "002003",
          "message",
          "SQL compilation error",
          "data",
          Map.of("queryId", job.id(), "sqlState", "42S02"));
    }
    Map<String, Object> data = new HashMap<>(result.data());
    data.put("queryId", job.id());
    data.put("parameters", parametersOf(session));
    data.put("finalDatabaseName", "SHOP");
    data.put("finalSchemaName", "PUBLIC");
    data.put("finalRoleName", session.role);
    data.put("finalWarehouseName", Account.WAREHOUSE);
    data.put("version", 1);
    var context = Map.of("id", 0, "timestamp", 1, "priority", 0, "context", "opaque");
    data.put("queryContext", Map.of("entries", List.of(context)));
    if (request.has("queryContextDTO") && request.get("queryContextDTO").isJsonObject()) {
      session.contextsSent++;
    }
    if (data.remove("chunked") != null) {
      String url = "http://" + address() + "/chunks/1";
      data.put("chunks", List.of(Map.of("url", url, "rowCount", 1, "uncompressedSize", 5)));
    }
    return success(data);
  }

  private static List<?> parametersOf(Session session) {
    return session.parameters.entrySet().stream()
        .map(each -> Map.of("name", each.getKey(), "value", each.getValue()))
        .toList();
  }

  private static Object success(Object data) {
    return Map.of("success", true, "data", data);
  }

  private static JsonObject body(HttpExchange exchange) throws IOException {
    boolean zipped = "gzip".equals(exchange.getRequestHeaders().getFirst("Content-Encoding"));
    InputStream in = exchange.getRequestBody();
    byte[] bytes = (zipped ? new GZIPInputStream(in) : in).readAllBytes();
    return JsonParser.parseString(new String(bytes, UTF_8)).getAsJsonObject();
  }
}
