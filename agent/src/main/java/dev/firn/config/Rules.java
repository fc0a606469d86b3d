package dev.firn.config;

import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Which queries may be cached, and how old their proof may be. Too slow for the query path. */
public final class Rules {
  /** Admits every query, under the general staleness bound. */
  public static final Rules NONE = new Rules(List.of(), List.of(), List.of());

  record Bound(Selector selector, Duration staleness) {}

  private final List<Selector> include;
  private final List<Selector> exclude;
  private final List<Bound> bounds;

  Rules(List<Selector> include, List<Selector> exclude, List<Bound> bounds) {
    this.include = include;
    this.exclude = exclude;
    this.bounds = bounds;
  }

  /** A hint in the query stands in for the allow-list, but never outranks an exclusion. */
  public boolean admits(Subject subject, boolean hintedIn) {
    return !excludes(subject) && (hintedIn || include.isEmpty() || includes(subject));
  }

  public boolean listsAnyTable() {
    return listing().anyMatch(selector -> selector.kind() == Selector.Kind.TABLE);
  }

  /** Whether each of its tables is named in the allow-list, or has a bound of its own. */
  public boolean lists(Subject subject) {
    return subject.tables().stream()
        .allMatch(table -> listing().anyMatch(selector -> selector.picksTable(table)));
  }

  private Stream<Selector> listing() {
    return Stream.concat(include.stream(), bounds.stream().map(Bound::selector));
  }

  private boolean excludes(Subject subject) {
    return exclude.stream()
        .anyMatch(s -> s.picks(subject) || subject.tables().stream().anyMatch(s::picksTable));
  }

  private boolean includes(Subject subject) {
    return include.stream().anyMatch(s -> s.picks(subject))
        || (!subject.tables().isEmpty()
            && subject.tables().stream()
                .allMatch(table -> include.stream().anyMatch(s -> s.picksTable(table))));
  }

  /**
   * Each table has the smallest bound of the rules that match it or the query, or the general one
   * if none does. The query has the smallest bound of its tables.
   */
  public Duration staleness(Subject subject, Duration general) {
    return subject.tables().stream()
        .map(table -> smallest(s -> s.picks(subject) || s.picksTable(table), general))
        .min(Comparator.naturalOrder())
        .orElseGet(() -> smallest(s -> s.picks(subject), general));
  }

  private Duration smallest(Predicate<Selector> applies, Duration general) {
    return bounds.stream()
        .filter(bound -> applies.test(bound.selector()))
        .map(Bound::staleness)
        .min(Comparator.naturalOrder())
        .orElse(general);
  }

  static List<Selector> selectors(String list) {
    return items(list).map(Selector::parse).toList();
  }

  static List<Bound> bounds(String list) {
    return items(list.replaceAll("(=\\h*[\\d.]+)\\h+(?=\\p{Alpha}+([,;\\s]|$))", "$1"))
        .map(Rules::bound)
        .toList();
  }

  private static Bound bound(String item) {
    String[] parts = item.split("=", 2);
    if (parts.length != 2) {
      throw new BadValue(item, "selector=duration, such as table:product=5s");
    }
    return new Bound(Selector.parse(parts[0]), Values.duration(parts[1]));
  }

  private static Stream<String> items(String list) {
    return Arrays.stream(list.replaceAll("\\h*([:=])\\h*", "$1").split("[,;\\s\\h]+"))
        .filter(item -> !item.isEmpty());
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Rules that
        && include.equals(that.include)
        && exclude.equals(that.exclude)
        && bounds.equals(that.bounds);
  }

  @Override
  public int hashCode() {
    return Objects.hash(include, exclude, bounds);
  }

  @Override
  public String toString() {
    return "Rules[include=" + include + ", exclude=" + exclude + ", bounds=" + bounds + "]";
  }
}
