package dev.firn.it.snowflake;

import static dev.firn.it.snowflake.Result.row;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An account with one warehouse, as Snowflake's documentation describes it. It knows the few
 * statements that the tests and Firn send: a query returns its first table whole.
 */
final class Account {
  static final String WAREHOUSE = "BI_WH";

  /**
   * One row of {@code GET_QUERY_OPERATOR_STATS}.
   *
   * @param parents null for the last
   */
  record Operator(String parents, String type, String statistics, double share, String table) {}

  /**
   * How queries on a table are run.
   *
   * @param queued milliseconds for provisioning, repair and overload
   */
  record Run(boolean onWarehouse, List<Operator> operators, List<String> queued) {
    static final Run PLAIN = new Run(true, List.of(), List.of("0", "0", "0"));
  }

  /**
   * @param result null if it failed
   */
  record Job(String id, String sql, Result result, Run run) {
    boolean onWarehouse() {
      return run != null && run.onWarehouse();
    }
  }

  static final class Session {
    final int id;
    final String user;
    final List<Job> jobs = new ArrayList<>();
    final Map<String, Object> parameters =
        new TreeMap<>(
            Map.of(
                "AUTOCOMMIT", true,
                "USE_CACHED_RESULT", true,
                "TRANSACTION_ABORT_ON_ERROR", false,
                "TIMEZONE", "UTC",
                "CLIENT_RESULT_CHUNK_SIZE", 48));
    String role = "READER";
    int contextsSent;

    Session(int id, String user) {
      this.id = id;
      this.user = user;
    }

    void set(String name, String value) {
      boolean flag = value.matches("(?i)true|false");
      parameters.put(name.toUpperCase(Locale.ROOT), flag ? Boolean.valueOf(value) : value);
    }
  }

  final Map<String, Result> tables = new HashMap<>();
  final Map<String, Run> runs = new HashMap<>();
  final List<Session> sessions = new ArrayList<>();
  volatile boolean suspended;
  volatile boolean mayMonitor = true;
  volatile int running;
  volatile int queued;
  volatile int autoSuspend = 600;

  private final Map<String, Job> jobs = new LinkedHashMap<>();

  synchronized Session login(String user) {
    Session session = new Session(sessions.size() + 1, user);
    sessions.add(session);
    return session;
  }

  synchronized Job job(String id) {
    return jobs.get(id);
  }

  /** All that has run and whose text has these words. */
  synchronized List<Job> jobs(String words) {
    return jobs.values().stream().filter(job -> job.sql().contains(words)).toList();
  }

  synchronized Job run(Session session, String sql, boolean describeOnly) {
    String id = "01b00000-0000-0000-0000-%012x".formatted(jobs.size() + 1);
    String plain = sql.replaceAll("/\\*.*?\\*/", "").replaceAll("\\s+", " ").strip();
    Result result = answer(session, plain);
    Job job = new Job(id, sql, result, result == null ? null : runOf(plain));
    jobs.put(id, job);
    if (!describeOnly) {
      session.jobs.add(job);
      suspended &= !job.onWarehouse();
    }
    return job;
  }

  /** Anything with a {@code FROM} needs the warehouse, unless its table's run says otherwise. */
  private Run runOf(String sql) {
    MatchResult from = find("^(?:select .*?from|update) ([\\w.]+)", sql);
    return from == null ? null : runs.getOrDefault(tableName(from.group(1)), Run.PLAIN);
  }

  private Result answer(Session session, String sql) {
    MatchResult found;
    if (sql.startsWith("show")) {
      return show(session, sql);
    }
    if (sql.contains("get_query_operator_stats")) {
      return mayMonitor ? operatorStats(idsIn(sql)) : null;
    }
    if (sql.contains("query_history_by_session")) {
      return queueTimes(idsIn(sql));
    }
    if ((found = find("result_scan ?\\((.*)\\) ?\\)", sql)) != null) {
      Job source = jobs.get(idOf(session, found.group(1).strip()));
      return source == null ? null : source.result();
    }
    if ((found = find("^select (last_query_id\\(.*?\\)|'.*?')(?: as \"?(.*?)\"?)?$", sql))
        != null) {
      String label = found.group(2) == null ? found.group(1) : found.group(2);
      return Result.of("id", row(idOf(session, found.group(1))))
          .named(label.toUpperCase(Locale.ROOT));
    }
    if (sql.equals("call previous_result()")) {
      return jobs.get(idOf(session, "-1")).result();
    }
    if ((found = find("^select .*?from ([\\w.]+)", sql)) != null) {
      return tables.get(tableName(found.group(1)));
    }
    if ((found = find("^update ([\\w.]+) set n = (\\d+)", sql)) != null) {
      tables.put(tableName(found.group(1)), Result.of("N:fixed", row(found.group(2))));
      return Result.ONE_UPDATED;
    }
    if ((found = find("^use role (\\w+)", sql)) != null) {
      session.role = found.group(1).toUpperCase(Locale.ROOT);
    } else if (find("^alter session set", sql) != null) {
      Pattern.compile("(\\w+) ?= ?'?([\\w/]+)")
          .matcher(sql)
          .results()
          .forEach(pair -> session.set(pair.group(1), pair.group(2)));
    }
    return Result.DONE;
  }

  private Result show(Session session, String sql) {
    if (sql.startsWith("show parameters")) {
      return Result.of(
          "key value",
          session.parameters.entrySet().stream()
              .map(each -> row(each.getKey(), each.getValue().toString()))
              .toArray(String[][]::new));
    }
    if (sql.startsWith("show warehouses")) {
      return Result.of(
          "name state type size started_clusters running queued auto_suspend",
          row("BIXWH", "STARTED", "STANDARD", "Large", "1", "9", "9", "1"),
          row(
              WAREHOUSE,
              suspended ? "SUSPENDED" : "STARTED",
              "STANDARD",
              "Small",
              suspended ? "0" : "1",
              "" + running,
              "" + queued,
              "" + autoSuspend));
    }
    return null;
  }

  private Result operatorStats(List<Job> asked) {
    List<String[]> rows = new ArrayList<>();
    for (Job job : asked) {
      int id = 0;
      for (Operator each : job.run().operators()) {
        rows.add(
            row(
                job.id(),
                "1",
                "" + id++,
                each.parents(),
                each.type(),
                each.statistics(),
                "" + each.share(),
                each.table()));
      }
    }
    return Result.of(
        "QUERY_ID STEP_ID:fixed OPERATOR_ID:fixed PARENT_OPERATORS:array OPERATOR_TYPE"
            + " OPERATOR_STATISTICS:variant TIME_SHARE:real TABLE_NAME",
        rows.toArray(String[][]::new));
  }

  private static Result queueTimes(List<Job> asked) {
    return Result.of(
        "QUERY_ID QUEUED_PROVISIONING_TIME:fixed QUEUED_REPAIR_TIME:fixed"
            + " QUEUED_OVERLOAD_TIME:fixed",
        asked.stream()
            .map(
                job -> {
                  List<String> times = job.run().queued();
                  return row(job.id(), times.get(0), times.get(1), times.get(2));
                })
            .toArray(String[][]::new));
  }

  private List<Job> idsIn(String sql) {
    return jobs.values().stream().filter(job -> sql.contains(job.id())).toList();
  }

  /** The argument is an id in quotes, a position in the session, or a call that gives one. */
  private static String idOf(Session session, String argument) {
    if (argument.startsWith("'")) {
      return argument.replace("'", "");
    }
    MatchResult number = find("-?\\d+", argument);
    int position = number == null ? -1 : Integer.parseInt(number.group());
    int index = position > 0 ? position - 1 : session.jobs.size() + position;
    return index < 0 || index >= session.jobs.size() ? null : session.jobs.get(index).id();
  }

  private static String tableName(String written) {
    return written.substring(written.lastIndexOf('.') + 1).toUpperCase(Locale.ROOT);
  }

  private static MatchResult find(String pattern, String text) {
    Matcher matcher = Pattern.compile(pattern, Pattern.CASE_INSENSITIVE).matcher(text);
    return matcher.find() ? matcher : null;
  }
}
