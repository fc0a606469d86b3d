package dev.firn.it.harness;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;

/** The packaged test application, in a child JVM that still takes tasks. */
public record Shop(Jvm jvm, int port) implements AutoCloseable {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** A file in the test application's build directory. */
  public static Path built(String name) {
    Path file = Launch.AGENT_JAR.resolveSibling("../../testapp/target/" + name).normalize();
    if (!Files.exists(file)) {
      throw new NotInstalledException("The shop", "run mvn -pl testapp -DskipTests package");
    }
    return file;
  }

  /** The number of past customers sets the size of the orders table: a thousand rows each. */
  public static Shop open(Launch launch, Database db, int pastCustomers) throws Exception {
    int port = Machine.freePort();
    String[] arguments = {
      "--server.port=" + port,
      "--spring.datasource.url=" + db.url(),
      "--spring.datasource.username=" + db.user(),
      "--spring.datasource.password=" + db.password(),
      "--shop.past-customers=" + pastCustomers
    };
    Jvm jvm = Shown.prepare(launch).classPath(built("testapp.jar")).start();
    jvm.run(
        () ->
            Class.forName("org.springframework.boot.loader.launch.JarLauncher")
                .getMethod("main", String[].class)
                .invoke(null, (Object) arguments));
    return new Shop(jvm, port);
  }

  public String get(String path) throws Exception {
    return send("GET", path);
  }

  public String post(String path) throws Exception {
    return send("POST", path);
  }

  @Override
  public void close() throws Exception {
    jvm.close();
  }

  private String send(String method, String path) throws Exception {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
            .method(method, HttpRequest.BodyPublishers.noBody())
            .build();
    HttpResponse<String> response = HTTP.send(request, HttpResponse.BodyHandlers.ofString());
    if (response.statusCode() != 200) {
      throw new AssertionError(path + " answered " + response.body() + "\n" + jvm.output());
    }
    return response.body();
  }
}
