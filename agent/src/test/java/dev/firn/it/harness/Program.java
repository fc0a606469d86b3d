package dev.firn.it.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A program on the path, and the Debian package that has it. */
public record Program(String name, String debianPackage) {
  public static final Program PROMTOOL = new Program("promtool", "prometheus");
  public static final Program NPM = new Program("npm", "npm");

  public Command run(Path directory, String... arguments) throws Exception {
    return finish(in(directory, arguments));
  }

  /** Runs with the file as its standard input. */
  public Command read(Path input, String... arguments) throws Exception {
    return finish(in(input.getParent(), arguments).redirectInput(input.toFile()));
  }

  ProcessBuilder in(Path directory, String... arguments) {
    Path program = Machine.program(name, "apt-get install " + debianPackage, Stream.empty());
    ProcessBuilder builder = new ProcessBuilder(program.toString());
    builder.command().addAll(List.of(arguments));
    return builder.directory(directory.toFile()).redirectErrorStream(true);
  }

  private static Command finish(ProcessBuilder builder) throws Exception {
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Command(process.waitFor(), output);
  }
}
