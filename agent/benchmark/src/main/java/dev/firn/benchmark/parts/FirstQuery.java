package dev.firn.benchmark.parts;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The smallest JDBC application. It prints when it got its first answer, and what it holds. */
final class FirstQuery {
  /**
   * One start of the program. All but the first figure are taken after a pause, so that what an
   * agent puts off until later still counts.
   */
  record Reading(double startMillis, double cpuMillis, double residentMb, double liveMb) {
    private static final Pattern LINE = Pattern.compile("reading (\\d+) (\\d+) (\\d+) (\\d+)");

    static Reading parse(String output, long spawnedAt) {
      Matcher line = LINE.matcher(output);
      if (!line.find()) {
        throw new IllegalStateException("The program gave no reading:\n" + output);
      }
      return new Reading(
          (double) (Long.parseLong(line.group(1)) - spawnedAt),
          Long.parseLong(line.group(2)),
          Long.parseLong(line.group(3)) / 1e6,
          Long.parseLong(line.group(4)) / 1e6);
    }
  }

  static final int QUERIES = 100;
  private static final long PAUSE_MILLIS = 2_000;

  private FirstQuery() {}

  public static void main(String[] arguments) throws Exception {
    try (Connection connection = DriverManager.getConnection("jdbc:h2:mem:")) {
      query(connection);
      long answeredAt = System.currentTimeMillis();
      for (int i = 1; i < QUERIES; i++) {
        query(connection);
      }
      Thread.sleep(PAUSE_MILLIS);
      long cpu = ProcessHandle.current().info().totalCpuDuration().orElseThrow().toMillis();
      System.out.printf("reading %s %s %s %s%n", answeredAt, cpu, residentBytes(), liveBytes());
    }
  }

  private static void query(Connection connection) throws Exception {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery("select sum(x) from system_range(1, 3)")) {
      if (!result.next() || result.getInt(1) != 6) {
        throw new IllegalStateException("The query gave a wrong answer");
      }
    }
  }

  private static long residentBytes() throws IOException {
    String line =
        Files.readAllLines(Path.of("/proc/self/status")).stream()
            .filter(status -> status.startsWith("VmRSS:"))
            .findFirst()
            .orElseThrow();
    return 1024 * Long.parseLong(line.replaceAll("\\D", ""));
  }

  private static long liveBytes() {
    MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
    memory.gc();
    return memory.getHeapMemoryUsage().getUsed() + memory.getNonHeapMemoryUsage().getUsed();
  }
}
