package dev.firn.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;

/** A process as {@code /proc} shows it, which is the same from inside and outside its container. */
public record LinuxProcess(Path directory) {
  public static final LinuxProcess SELF = new LinuxProcess(Path.of("/proc/self"));

  public static boolean isSupported() {
    return Files.exists(SELF.directory.resolve("status"));
  }

  public String read(String file) throws IOException {
    return new String(Files.readAllBytes(directory.resolve(file)), UTF_8);
  }

  /** The words of a line of the status file; none if the kernel does not have that line. */
  public String[] status(String field) throws IOException {
    for (String line : read("status").split("\n", -1)) {
      if (line.startsWith(field + ":")) {
        return line.substring(field.length() + 1).strip().split("\t", -1);
      }
    }
    return new String[0];
  }

  public long effectiveUser() throws IOException {
    return Long.parseLong(status("Uid")[1]);
  }

  public boolean owns(Path file) throws IOException {
    int owner = (Integer) Files.getAttribute(file, "unix:uid", LinkOption.NOFOLLOW_LINKS);
    return Integer.toUnsignedLong(owner) == effectiveUser();
  }

  /** The id by which the process knows itself. */
  public String innermostPid() throws IOException {
    String[] pids = status("NSpid");
    return pids.length == 0 ? status("Pid")[0] : pids[pids.length - 1];
  }

  /** The way from here to a path that the process sees. */
  public Path reach(String absolutePath) {
    return directory.resolve("root" + absolutePath);
  }

  /** Starts the path of each file of Firn's. Containers may share a /tmp and yet all have PID 1. */
  public String firnPrefix() throws IOException {
    String link = Files.readSymbolicLink(directory.resolve("ns/pid")).toString();
    return "/tmp/.firn_" + link.replaceAll("\\D", "") + "_" + innermostPid();
  }

  public Path controlSocket() throws IOException {
    return reach(firnPrefix() + "/control");
  }
}
