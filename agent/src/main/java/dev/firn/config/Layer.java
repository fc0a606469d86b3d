package dev.firn.config;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The settings of one origin, or of several laid over each other, with values still as text. */
final class Layer {
  private static final String OTEL = "otel.";

  final Map<Name, String> values = new EnumMap<>(Name.class);
  final Map<String, String> otel = new TreeMap<>();
  final List<Problem> problems = new ArrayList<>();

  /** Picks Firn's own from system properties or environment variables. */
  static Layer ofProcess(Map<?, ?> variables, String origin) {
    Layer layer = new Layer();
    variables.forEach(
        (key, value) -> {
          if (key instanceof String name
              && value instanceof String text
              && (Name.fold(name).startsWith(Name.PREFIX) || Name.hasMistypedPrefix(name))) {
            layer.add(name, text, origin);
          }
        });
    return layer;
  }

  /** Reads {@code name=value} pairs between commas. A list's own commas stay in its value. */
  static Layer ofArguments(String arguments) {
    return ofWords(List.of(arguments));
  }

  /** Reads a command's words, each of which has the form of {@link #ofArguments}. */
  static Layer ofWords(List<String> words) {
    List<String> pairs = new ArrayList<>();
    for (String word : words) {
      pairs.addAll(pairsIn(word));
    }
    return ofPairs(pairs);
  }

  private static List<String> pairsIn(String arguments) {
    List<String> pairs = new ArrayList<>();
    for (String piece : arguments.split(",", -1)) {
      int last = pairs.size() - 1;
      if (last >= 0 && continues(pairs.get(last), piece)) {
        pairs.set(last, pairs.get(last) + "," + piece);
      } else if (!piece.isBlank()) {
        pairs.add(piece);
      }
    }
    return pairs;
  }

  private static boolean continues(String pair, String piece) {
    if (piece.isBlank() || !pair.contains("=")) {
      return false;
    }
    String name = nameIn(piece);
    boolean inOtelMap = nameIn(pair).matches("otel\\..*(attributes|headers)");
    return !piece.contains("=")
        || name.contains(":")
        || name.contains("?")
        || (inOtelMap && !name.startsWith(OTEL) && !Name.nearest(name).resembles(name));
  }

  private static String nameIn(String pair) {
    return Name.fold(pair.split("=", 2)[0].strip());
  }

  private static Layer ofPairs(List<String> pairs) {
    Layer layer = new Layer();
    for (String pair : pairs) {
      String[] parts = pair.split("=", 2);
      if (parts.length == 2) {
        layer.add(parts[0], parts[1], "the arguments");
      } else {
        String message = "'" + Problem.excerpt(pair) + "' in the arguments is not name=value";
        layer.problems.add(new Problem(message, true));
      }
    }
    return layer;
  }

  /** A name given twice takes its last value, but lists add up, so that no exclusion is lost. */
  void add(String typedName, String typedValue, String origin) {
    String typed = typedName.strip();
    String value = unquoted(typedValue.strip());
    Name name = Name.find(typed);
    if (value.contains("\ufffd")) {
      String message =
          Problem.excerpt(typed) + " in " + origin + " has a garbled letter: use UTF-8";
      problems.add(new Problem(message, name != null && name.guardsCache()));
    } else if (Name.fold(typed).startsWith(OTEL)) {
      otel.put(Name.fold(typed), value);
    } else if (name == null) {
      problems.add(unknown(typed, origin));
    } else {
      values.merge(name, value, (first, next) -> name.isList() ? first + "," + next : next);
    }
  }

  private static String unquoted(String value) {
    return value.matches("\"[^\"]*\"|'[^']*'") ? value.substring(1, value.length() - 1) : value;
  }

  private static Problem unknown(String typed, String origin) {
    String shown = Problem.excerpt(typed);
    Name nearest = Name.nearest(shown);
    String message =
        "unknown setting " + shown + " in " + origin + ": did you mean " + nearest.full + "?";
    return new Problem(
        message,
        Name.fold(typed).contains("cache") || (nearest.guardsCache() && nearest.resembles(shown)));
  }

  /** The full names of the settings to which the other layer gives another value, or none. */
  List<String> differences(Layer other) {
    Set<String> names = new TreeSet<>(byFullName().keySet());
    names.addAll(other.byFullName().keySet());
    return names.stream().filter(name -> !text(name).equals(other.text(name))).toList();
  }

  /** The value of a setting, which is empty for the default. */
  String text(String fullName) {
    return byFullName().getOrDefault(fullName, "");
  }

  Map<String, String> byFullName() {
    Map<String, String> all = new TreeMap<>(otel);
    values.forEach((name, value) -> all.put(name.full, value));
    return all;
  }

  Layer without(List<String> fullNames) {
    Layer rest = under(new Layer());
    rest.values.keySet().removeIf(name -> fullNames.contains(name.full));
    rest.otel.keySet().removeAll(fullNames);
    return rest;
  }

  /** This layer, with another's settings taking the place of its own. */
  Layer under(Layer upper) {
    Layer both = new Layer();
    for (Layer layer : List.of(this, upper)) {
      both.values.putAll(layer.values);
      both.otel.putAll(layer.otel);
      both.problems.addAll(layer.problems);
    }
    return both;
  }
}
