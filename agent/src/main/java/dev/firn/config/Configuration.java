package dev.firn.config;

import dev.firn.log.Log;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The settings in force, and how they change. Not thread-safe.
 *
 * <p>From weakest to strongest: the environment, system properties, arguments, the file, {@code
 * set}. The file outranks all that is fixed at launch so that it can serve as a kill switch, and
 * for the same reason an edit to a setting ends an earlier {@code set} of it.
 */
public final class Configuration {
  private final Layer launch;
  private final @Nullable ConfigFile file;
  private Layer fromFile;
  private Layer fromSet = new Layer();
  private Interpretation current;

  Configuration(Layer launch) {
    this.launch = launch;
    String path = launch.text(Name.CONFIG.full);
    file = path.isEmpty() ? null : new ConfigFile(path);
    fromFile = file == null ? new Layer() : file.layer();
    current = Interpretation.of(launch.under(fromFile));
    for (Problem problem : current.problems()) {
      Log.line(problem.message());
    }
    explainRefusedCaching();
  }

  /** For {@code -javaagent}, where nobody can correct a mistake: it is logged and passed over. */
  public static Configuration ofAgent(String arguments) {
    return new Configuration(ofThisProcess().under(Layer.ofArguments(arguments)));
  }

  /**
   * For the {@code attach} command.
   *
   * @throws BadSettings if anything in the words is wrong
   */
  public static Configuration ofCommand(List<String> words) {
    return new Configuration(ofThisProcess().under(checked(words)));
  }

  private static Layer ofThisProcess() {
    return Layer.ofProcess(System.getenv(), "the environment")
        .under(Layer.ofProcess(System.getProperties(), "the system properties"));
  }

  private static Layer checked(List<String> words) {
    Layer layer = Layer.ofWords(words);
    BadSettings.throwIfAny(Interpretation.of(layer).problems());
    return layer;
  }

  public Settings settings() {
    return current.settings();
  }

  /**
   * Changes all of the settings that the words name, or none.
   *
   * @throws BadSettings if anything in the words is wrong
   */
  public void set(List<String> words, Consumer<Settings> apply) {
    Layer typed = checked(words);
    for (String name : typed.byFullName().keySet()) {
      if (!isLive(name)) {
        throw new BadSettings(readAtStart(name));
      }
    }
    change(fromFile, fromSet.under(typed), apply);
  }

  /** Looks at the file, and applies an edit unless it brings a new problem. */
  public void reread(Consumer<Settings> apply) {
    Layer edited = file == null ? null : file.edit();
    if (edited == null) {
      return;
    }
    try {
      List<Problem> known = Interpretation.of(fromFile).problems();
      BadSettings.throwIfAny(
          Interpretation.of(edited).problems().stream().filter(p -> !known.contains(p)).toList());
      change(edited, fromSet.without(edited.differences(fromFile)), apply);
    } catch (BadSettings e) {
      Log.line("keeping the last good settings: " + e.getMessage());
    }
  }

  private void change(Layer newFile, Layer newSet, Consumer<Settings> apply) {
    Layer before = launch.under(fromFile).under(fromSet);
    Layer after = launch.under(newFile).under(newSet);
    Interpretation next = Interpretation.of(after);
    if (!next.settings().equals(current.settings())) {
      apply.accept(next.settings());
    }
    fromFile = newFile;
    fromSet = newSet;
    current = next;
    for (String name : after.differences(before)) {
      Log.line(describe(name, before.text(name), after.text(name)));
    }
    explainRefusedCaching();
  }

  private void explainRefusedCaching() {
    if (current.cachingRefused()) {
      Problem cause =
          current.problems().stream().filter(Problem::stopsCaching).findFirst().orElseThrow();
      Log.line("caching stays off until this is corrected: " + cause.message());
    }
  }

  private static String describe(String fullName, String before, String after) {
    if (!isLive(fullName)) {
      return readAtStart(fullName);
    }
    Name name = Name.find(fullName);
    // OpenTelemetry's headers and addresses can hold credentials.
    boolean secret = name == null ? !fullName.startsWith(Interpretation.SAMPLER) : name.isSecret();
    return secret
        ? fullName + " has changed"
        : fullName + " is now " + shown(after) + ", was " + shown(before);
  }

  private static boolean isLive(String fullName) {
    Name name = Name.find(fullName);
    return name == null || name.isLive();
  }

  private static String readAtStart(String fullName) {
    return fullName + " is read only when Firn starts: detach and attach again to change it";
  }

  private static String shown(String value) {
    return value.isEmpty() ? "the default" : value;
  }
}
