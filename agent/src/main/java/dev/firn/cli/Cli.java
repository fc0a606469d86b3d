package dev.firn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.console.Answers.Top;
import dev.firn.control.LinuxProcess;
import dev.firn.control.Reply;
import dev.firn.control.Request;
import dev.firn.control.Status;
import dev.firn.history.report.Advice;
import dev.firn.history.report.Verdict;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import java.util.Objects;
import java.util.jar.JarFile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;

/** The commands of {@code java -jar firn-agent.jar}. */
@Command(
    name = "java -jar firn-agent.jar",
    description = "Attaches Firn to a running JVM, and controls it there.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:done",
      "1:failed",
      "2:bad command or setting; nothing was changed",
      "3:no such process, or not a JVM that Firn can run in",
      "4:not permitted: another user's JVM, attach disabled, /tmp not writable",
      "5:already attached",
      "6:not attached"
    })
public final class Cli {
  private static final String SETTING = "name=value";
  private static final int MAX_SQL_BYTES = 1 << 20;

  static final class Pid {
    @Parameters(index = "0", paramLabel = "PID", description = "The JVM, as list shows it.")
    long pid;

    Target target() throws IOException {
      requireLinux();
      return Target.checked(pid);
    }
  }

  static final class Format {
    @Option(names = "--json", description = "Print JSON, once.")
    boolean json;
  }

  private final File jar;

  private Cli(File jar) {
    this.jar = jar;
  }

  /** Called by {@code dev.firn.boot.Boot}. */
  public static void main(File jar, String[] arguments) throws IOException {
    CommandLine commands =
        new CommandLine(new Cli(jar))
            .setExpandAtFiles(false)
            .setExecutionExceptionHandler((e, command, parsed) -> report(e));
    // SQL may start with a comment, which looks like an option.
    Objects.requireNonNull(commands.getSubcommands().get("explain"))
        .setUnmatchedOptionsArePositionalParams(true);
    try (JarFile file = new JarFile(jar, false)) {
      String version = file.getManifest().getMainAttributes().getValue("Implementation-Version");
      commands.getCommandSpec().version("Firn " + version);
    }
    System.exit(commands.execute(arguments));
  }

  @Command(name = "list", description = "Show the JVMs on this machine, and which run Firn.")
  void list() throws IOException {
    requireLinux();
    JvmTable.lines().forEach(line -> print(System.out, line));
  }

  @Command(name = "attach", description = "Start Firn in a running JVM.")
  int attach(
      @Mixin Pid jvm,
      @Parameters(
              index = "1..*",
              paramLabel = SETTING,
              description = "Settings, such as mode=cache or http.port=9000.")
          @Nullable List<String> settings)
      throws IOException, InterruptedException {
    Target target = jvm.target();
    if (!target.runsFirn()) {
      AgentLoader.load(jar.toPath(), target);
      if (!Calls.await(target::runsFirn)) {
        throw new Failure(Status.FAILED, "Firn did not start: see the output of " + target);
      }
    }
    Reply reply =
        Calls.send(target, new Request("attach", settings == null ? List.of() : settings));
    if (reply.status() != Status.DONE && reply.status() != Status.ALREADY_ATTACHED) {
      Calls.await(() -> !target.runsFirn());
    }
    return show(reply);
  }

  @Command(name = "detach", description = "Stop Firn, and restore the driver's classes.")
  int detach(@Mixin Pid jvm) throws IOException, InterruptedException {
    Target target = jvm.target();
    Reply reply = Calls.send(target, new Request("detach", List.of()));
    Calls.await(() -> !target.runsFirn());
    return show(reply);
  }

  @Command(name = "set", description = "Change settings while Firn runs.")
  int set(
      @Mixin Pid jvm,
      @Parameters(
              index = "1..*",
              arity = "1..*",
              paramLabel = SETTING,
              description = "Settings, such as mode=off or cache.staleness=200ms.")
          List<String> settings)
      throws IOException, InterruptedException {
    return show(Calls.send(jvm.target(), new Request("set", settings)));
  }

  @Command(name = "flush", description = "Empty the cache.")
  int flush(
      @Mixin Pid jvm,
      @Option(
              names = "--fleet",
              description = "Also in every JVM that shares its Redis and secret.")
          boolean fleet)
      throws IOException, InterruptedException {
    return show(
        Calls.send(jvm.target(), new Request("flush", fleet ? List.of("fleet") : List.of())));
  }

  @Command(name = "suspend", description = "Free the warehouse's memory and files.")
  int suspend(@Mixin Pid jvm) throws IOException, InterruptedException {
    return show(Calls.send(jvm.target(), new Request("suspend", List.of())));
  }

  @Command(
      name = "top",
      description = "Watch findings, running statements and the busiest queries.")
  void top(
      @Mixin Pid jvm,
      @Mixin Format format,
      @Option(names = "--once", description = "Print one report, as into a pipe.") boolean once)
      throws IOException, InterruptedException {
    Question<Top> question = new Question<>(jvm.target(), new Request("top", List.of()), Top.class);
    TopView view = new TopView(jvm.pid);
    if (once || format.json || Window.measure().isEmpty()) {
      question.print(format.json, view::write);
    } else {
      Screen.watch(question, view::write);
    }
  }

  @Command(
      name = "advise",
      description = "Say which queries are worth caching, and why not the rest.")
  void advise(@Mixin Pid jvm, @Mixin Format format) throws IOException, InterruptedException {
    new Question<>(jvm.target(), new Request("advise", List.of()), Advice.class)
        .print(format.json, AdviceView::write);
  }

  @Command(
      name = "explain",
      description = "Say whether a statement can be cached, without running it.")
  void explain(
      @Mixin Pid jvm,
      @Mixin Format format,
      @Parameters(
              index = "1",
              paramLabel = "SQL",
              description = "In quotes, or - for standard input.")
          String sql)
      throws IOException, InterruptedException {
    new Question<>(jvm.target(), new Request("explain", List.of(statement(sql))), Verdict.class)
        .print(format.json, AdviceView::writeVerdict);
  }

  private static String statement(String argument) throws IOException {
    byte[] bytes =
        argument.equals("-") ? System.in.readNBytes(MAX_SQL_BYTES + 1) : argument.getBytes(UTF_8);
    String sql = new String(bytes, UTF_8).replaceFirst("^\\uFEFF", "");
    if (bytes.length > MAX_SQL_BYTES) {
      throw new Failure(Status.BAD_INPUT, "the statement is longer than 1 MB");
    }
    if (sql.isBlank() || sql.indexOf(0) >= 0) {
      throw new Failure(Status.BAD_INPUT, "the statement is empty, or is not text in UTF-8");
    }
    return sql;
  }

  private static void requireLinux() {
    if (!LinuxProcess.isSupported()) {
      throw new Failure(Status.FAILED, "the commands need Linux: use -javaagent and firn.config");
    }
  }

  private static int report(Exception e) {
    return show(
        e instanceof Failure failure
            ? new Reply(failure.status, String.valueOf(failure.getMessage()))
            : new Reply(Status.FAILED, "failed: " + e));
  }

  private static int show(Reply reply) {
    PrintStream stream = reply.status() == Status.DONE ? System.out : System.err;
    reply.body().lines().forEach(line -> print(stream, line));
    return reply.status().code;
  }

  private static void print(PrintStream stream, String line) {
    stream.println(Sheet.harmless(line));
  }
}
