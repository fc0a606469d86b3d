package dev.firn.cli;

import static dev.firn.control.Status.FAILED;
import static dev.firn.control.Status.NOT_PERMITTED;
import static dev.firn.control.Status.NO_SUCH_JVM;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.firn.control.ControlLoop;
import dev.firn.control.LinuxProcess;
import java.io.File;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What can be learnt about a process without disturbing it. */
record Target(long pid, LinuxProcess process) {
  private static final Set<String> OPTIONS_WITH_VALUE =
      Set.of(
          "-cp",
          "-classpath",
          "--class-path",
          "-p",
          "--module-path",
          "--upgrade-module-path",
          "--add-modules",
          "--limit-modules",
          "--add-opens",
          "--add-exports",
          "--add-reads",
          "--patch-module",
          "--enable-native-access",
          "--source");

  Target(long pid) {
    this(pid, new LinuxProcess(Path.of("/proc/" + pid)));
  }

  /** A running JVM that this user may control. */
  static Target checked(long pid) throws IOException {
    Target target = new Target(pid);
    if (!Files.exists(target.process.directory())) {
      throw new Failure(NO_SUCH_JVM, "no such process: " + pid);
    }
    target.check();
    return target;
  }

  private void check() throws IOException {
    String leader = process.status("Tgid")[0];
    if (Long.parseLong(leader) != pid) {
      throw new Failure(NO_SUCH_JVM, pid + " is a thread of process " + leader);
    }
    if (!isJvm()) {
      throw new Failure(NO_SUCH_JVM, this + " is not a JVM: it runs " + program());
    }
    long self = LinuxProcess.SELF.effectiveUser();
    if (self != 0 && self != process.effectiveUser()) {
      throw new Failure(NOT_PERMITTED, this + " is another user's JVM: run this as " + user());
    }
    if (!Files.isDirectory(process.reach("/"))) {
      throw new Failure(
          NOT_PERMITTED,
          "the files of %s are hidden: run this as %s and group %s, or with the SYS_PTRACE capability"
              .formatted(this, user(), process.status("Gid")[1]));
    }
    if (process.status("State")[0].matches("[Tt].*")) {
      throw new Failure(FAILED, this + " is stopped, and cannot answer");
    }
  }

  /** Where its memory map is hidden, only the name tells. */
  boolean isJvm() throws IOException {
    try {
      return hasLoaded("/libjvm.so");
    } catch (AccessDeniedException e) {
      return program().equals("java");
    }
  }

  boolean hasLoaded(String library) throws IOException {
    return process.read("maps").contains(library);
  }

  boolean runsFirn() {
    File[] threads = process.directory().resolve("task").toFile().listFiles();
    return Stream.ofNullable(threads).flatMap(Stream::of).anyMatch(Target::isControlThread);
  }

  private static boolean isControlThread(File thread) {
    try {
      return new LinuxProcess(thread.toPath()).read("comm").strip().equals(ControlLoop.THREAD_NAME);
    } catch (IOException ended) {
      return false;
    }
  }

  String user() throws IOException {
    return Files.getOwner(process.directory()).getName();
  }

  private String program() throws IOException {
    return process.read("comm").strip();
  }

  /** The main class, jar or module, without the options and arguments, which may hold secrets. */
  String application() throws IOException {
    List<String> words = List.of(process.read("cmdline").split("\0", -1));
    for (int i = 1; i < words.size() && program().equals("java"); i++) {
      if (OPTIONS_WITH_VALUE.contains(words.get(i))) {
        i++;
      } else if (!words.get(i).isEmpty() && !words.get(i).matches("(?s)[-@].*")) {
        return words.get(i);
      }
    }
    return program();
  }

  /** A text counter such as {@code jstat} reads. A JVM can be told to publish none. */
  Optional<String> counter(String name) throws IOException {
    Matcher file =
        Pattern.compile("(?m) (/tmp/hsperfdata_[^/]+/\\d+)$").matcher(process.read("maps"));
    if (!file.find()) {
      return Optional.empty();
    }
    String counters = Files.readString(process.reach(file.group(1)), ISO_8859_1);
    Matcher value = Pattern.compile(Pattern.quote(name) + "\0+([^\0]+)").matcher(counters);
    return value.find() ? Optional.of(value.group(1)) : Optional.empty();
  }

  @Override
  public String toString() {
    return "process " + pid;
  }
}
