package dev.firn.cli;

import dev.firn.control.LinuxProcess;
import dev.firn.control.Reply;
import dev.firn.control.Request;
import dev.firn.control.Status;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import java.util.jar.JarFile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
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

  static final class Pid {
    @Parameters(index = "0", paramLabel = "PID", description = "The JVM, as list shows it.")
    long pid;

    Target target() throws IOException {
      requireLinux();
      return Target.checked(pid);
    }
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
  int flush(@Mixin Pid jvm) throws IOException, InterruptedException {
    return show(Calls.send(jvm.target(), new Request("flush", List.of())));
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

  /** Text from another process must not steer the terminal. */
  private static void print(PrintStream stream, String line) {
    stream.println(line.replaceAll("[\\p{Cc}\\p{Cf}]", "?"));
  }
}
