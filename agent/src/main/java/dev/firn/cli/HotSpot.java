package dev.firn.cli;

import static dev.firn.control.Status.FAILED;
import static dev.firn.control.Status.NOT_PERMITTED;
import static dev.firn.control.Status.NO_SUCH_JVM;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.control.LinuxProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** HotSpot's attach protocol, spoken directly because a JRE has no {@code jdk.attach}. */
final class HotSpot {
  private static final int OLDEST_JAVA = 17;
  private static final int SIGQUIT = 3;

  private final Target target;
  private final LinuxProcess process;

  /** Checks that the JVM can take an agent. */
  HotSpot(Target target) throws IOException {
    this.target = target;
    this.process = target.process();
    if (target.hasLoaded("/libj9vm")) {
      throw new Failure(NO_SUCH_JVM, target + " is OpenJ9, and attach needs HotSpot");
    }
    Optional<String> version = target.counter("java.property.java.vm.specification.version");
    if (version.isPresent() && Double.parseDouble(version.get()) < OLDEST_JAVA) {
      throw new Failure(
          NO_SUCH_JVM,
          "%s runs Java %s, and Firn needs %d or later"
              .formatted(target, version.get(), OLDEST_JAVA));
    }
    if (isAttachDisabled()) {
      throw disabled("-XX:+DisableAttachMechanism");
    }
  }

  /** Such a JVM would answer the signal with a thread dump in the application's output. */
  private boolean isAttachDisabled() throws IOException {
    Optional<String> capabilities = target.counter("sun.rt.jvmCapabilities");
    if (capabilities.isPresent()) {
      return capabilities.get().startsWith("0");
    }
    String options = process.read("environ") + process.read("cmdline");
    return options.lastIndexOf("-XX:+DisableAttachMechanism")
        > options.lastIndexOf("-XX:-DisableAttachMechanism");
  }

  /**
   * Returns once the agent's {@code agentmain} has. The jar's path is the one that the JVM sees.
   */
  void loadAgent(String jar, String arguments) throws IOException, InterruptedException {
    Path socket = process.reach("/tmp/.java_pid" + process.innermostPid());
    if (!Files.exists(socket)) {
      startListener(socket);
    }
    String request =
        String.join("\0", "1", "load", "instrument", "false", jar + "=" + arguments, "");
    String reply =
        new String(Calls.exchange(target, socket, request.getBytes(UTF_8)), UTF_8).strip();
    if (reply.contains("EnableDynamicAgentLoading")) {
      throw disabled("-XX:-EnableDynamicAgentLoading");
    }
    if (!reply.matches("0\\s+(return code: )?0")) {
      throw new Failure(FAILED, target + " did not load the agent: " + reply.replace('\n', ' '));
    }
  }

  /** The JVM opens its socket on a SIGQUIT that finds the trigger file. */
  private void startListener(Path socket) throws IOException, InterruptedException {
    long caught = Long.parseUnsignedLong(process.status("SigCgt")[0], 16);
    if ((caught & (1L << (SIGQUIT - 1))) == 0) {
      throw new Failure(
          FAILED,
          target + " does not handle SIGQUIT, which would end it: it is starting, or has -Xrs");
    }
    Path trigger = process.reach("/tmp/.attach_pid" + process.innermostPid());
    try (Scratch scratch = new Scratch(target)) {
      scratch.write(trigger, out -> {});
      // Java can send no such signal, and slim images have a shell but no kill program.
      Process kill =
          new ProcessBuilder("sh", "-c", "kill -" + SIGQUIT + " " + target.pid())
              .redirectErrorStream(true)
              .start();
      String complaint = new String(kill.getInputStream().readAllBytes(), UTF_8).strip();
      if (kill.waitFor() != 0) {
        throw new Failure(NOT_PERMITTED, "cannot signal " + target + ": " + complaint);
      }
      if (!Calls.await(() -> Files.exists(socket))) {
        throw new Failure(
            FAILED, target + " did not open its attach socket: it hangs, or attach is disabled");
      }
    }
  }

  private Failure disabled(String option) {
    return new Failure(
        NOT_PERMITTED,
        "attach is disabled in " + target + " by " + option + ": start it with -javaagent instead");
  }
}
