package dev.firn.benchmark.parts;

import com.google.gson.Gson;
import dev.firn.benchmark.race.Plan;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Launch;
import dev.firn.it.harness.Machine;
import dev.firn.it.harness.Shop;
import java.time.Duration;

/** The packaged test application, started with {@code -jar} as in production. */
record RunningShop(String name, Jvm jvm, int port) {
  /** The fields of the shop's own account of a load. */
  record Load(double seconds, long calls, long errors, long wrongAnswers) {
    double callsPerSecond() {
      return calls / seconds;
    }
  }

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
  Load load(int threads, Duration duration) throws Exception {
    String path = "/load?threads=" + threads + "&seconds=" + duration.toMillis() / 1e3;
    String body = new Shop(jvm, port).post(path);
    Load load = new Gson().fromJson(body, Load.class);
    if (load.errors > 0 || load.wrongAnswers > 0) {
      throw new IllegalStateException("The shop went wrong (" + name + "): " + body);
    }
    return load;
  }

  String get(String path) throws Exception {
    return new Shop(jvm, port).get(path);
  }
}
