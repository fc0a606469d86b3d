package dev.firn.benchmark.parts;

import com.google.gson.Gson;
import dev.firn.benchmark.race.Plan;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.Machine;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;

/** The packaged test application, in a child JVM. */
record RunningShop(String name, Jvm jvm, int port) {
  /** The fields of the shop's own account of a load. */
  record Load(double seconds, long calls, long errors, long wrongAnswers) {
    double callsPerSecond() {
      return calls / seconds;
    }
  }

  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  static RunningShop open(Plan plan, String name, Launch launch, Database database)
      throws Exception {
    int port = Machine.freePort();
    launch
        .environment("SPRING_DATASOURCE_PASSWORD", database.password())
        .settings(
            "server.port=" + port,
            "spring.datasource.url=" + database.url(),
            "spring.datasource.username=" + database.user(),
            "shop.past-customers=20");
    String jar = Plan.ROOT.resolve("testapp/target/testapp.jar").toString();
    Jvm jvm = plan.own(launch.startProgram("-jar", jar));
    jvm.awaitOutput("The shop is open");
    return new RunningShop(name, jvm, port);
  }

  /** Has the shop drive itself. It checks every answer, and one bad one fails the benchmark. */
  Load load(int threads, Duration duration) throws IOException, InterruptedException {
    String body =
        send("POST", "/load?threads=" + threads + "&seconds=" + duration.toMillis() / 1e3);
    Load load = new Gson().fromJson(body, Load.class);
    if (load.errors > 0 || load.wrongAnswers > 0) {
      throw new IllegalStateException("The shop went wrong (" + name + "): " + body);
    }
    return load;
  }

  String send(String method, String path) throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
            .method(method, HttpRequest.BodyPublishers.noBody())
            .build();
    HttpResponse<String> response = HTTP.send(request, HttpResponse.BodyHandlers.ofString());
    if (response.statusCode() != 200) {
      throw new IOException("The shop (" + name + ") answered " + response.body());
    }
    return response.body();
  }
}
