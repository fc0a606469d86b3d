package dev.firn.benchmark.parts;

import dev.firn.benchmark.race.Plan;
import dev.firn.benchmark.race.Turns;
import dev.firn.benchmark.report.Table;
import dev.firn.benchmark.work.Tables;
import dev.firn.it.harness.Command;
import dev.firn.it.harness.Database;
import dev.firn.it.harness.Jvm;
import dev.firn.it.harness.Sql;
import dev.firn.it.harness.Vendor;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.sql.Connection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * How long scrapes, the console's data and commands take, after few query shapes and after many.
 */
public final class Interfaces {
  private static final int FEW = 10;
  private static final int MANY = 10_000;

  private interface Question {
    void ask(Jvm firn) throws Exception;
  }

  private Interfaces() {}

  public static void measure(Plan plan) throws Exception {
    Jvm few = afterShapes(plan, FEW);
    Jvm many = afterShapes(plan, MANY);
    Table table =
        new Table("interfaces: milliseconds", "Case", "10 shapes", "10,000 shapes", "Ratio");
    for (var question : questions().entrySet()) {
      if (plan.begins(question.getKey())) {
        int rounds = plan.rounds(question.getKey().startsWith("`/") ? 40 : 3);
        var turns = Turns.take(rounds, List.of(few, many), jvm -> millis(question.getValue(), jvm));
        double small = turns.median(few, millis -> millis);
        double large = turns.median(many, millis -> millis);
        table.row(question.getKey(), small, large, large / small);
      }
    }
    table.print();
  }

  /** The first page and the first command do no work, and so show what the way there costs. */
  private static Map<String, Question> questions() {
    Map<String, Question> questions = new LinkedHashMap<>();
    for (String path : List.of("/", "/metrics", "/api/top", "/api/history/recent", "/api/advice")) {
      questions.put("`" + path + "`", firn -> fetch(firn, path));
    }
    questions.put("`--help`", firn -> Command.run("--help").succeeds());
    for (String command : List.of("top", "advise", "flush")) {
      questions.put("`" + command + "`", firn -> Command.run(command, firn.pid()).succeeds());
    }
    return questions;
  }

  private static Jvm afterShapes(Plan plan, int shapes) throws Exception {
    Database database = Vendor.H2.newDatabase();
    Jvm firn = plan.own(plan.firn("firn.mode=cache").start());
    firn.run(
        () -> {
          try (Connection connection = Tables.fillWithFewItems(database).open()) {
            for (int n = 0; n < 3 * MANY; n++) {
              Sql.rows(
                  connection, "select name as n" + n % shapes + " from few_items where id = 1");
            }
          }
        });
    return firn;
  }

  private static double millis(Question question, Jvm firn) throws Exception {
    long start = System.nanoTime();
    question.ask(firn);
    return (System.nanoTime() - start) / 1e6;
  }

  private static void fetch(Jvm firn, String path) throws Exception {
    URI address = URI.create("http://127.0.0.1:" + firn.port() + path);
    try (InputStream in = address.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
      in.readAllBytes();
    }
  }
}
