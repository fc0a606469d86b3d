package dev.firn.benchmark.tpch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.trino.tpch.Distribution;
import io.trino.tpch.Distributions;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The generator's 22 queries, with other values in place of its own. No text comes twice. */
public final class TpchQueries {
  public static final int COUNT = 22;

  private static final Distributions WORDS = Distributions.getDefaultDistributions();
  private static final Pattern VIEW =
      Pattern.compile("(?s)CREATE OR REPLACE VIEW revenue AS(.*?);");

  private final Random random = new Random(1);
  private final Set<String> used = new HashSet<>();
  private final double scale;

  public TpchQueries(double scale) {
    this.scale = scale;
  }

  /** Query 15's view becomes a {@code WITH} query. */
  public static String template(int number) {
    try (InputStream in = TpchTable.class.getResourceAsStream("queries/q" + number + ".sql")) {
      String text = new String(requireNonNull(in).readAllBytes(), UTF_8).replaceAll("--.*", "");
      return VIEW.matcher(text)
          .replaceFirst("WITH revenue AS ($1)")
          .replaceAll("[\\s;]+", " ")
          .strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public String next(int number) {
    String template = template(number);
    return unused(() -> substitute(template, values(number)));
  }

  /** Draws until a text is new. */
  public String unused(Supplier<String> draw) {
    return Stream.generate(draw).limit(1_000).filter(used::add).findFirst().orElseThrow();
  }

  public int between(int low, int high) {
    return random.nextInt(low, high + 1);
  }

  public LocalDate month() {
    return LocalDate.of(between(1993, 1997), between(1, 12), 1);
  }

  private static String substitute(String template, Map<String, Object> values) {
    if (!values.keySet().stream().allMatch(template::contains)) {
      throw new IllegalStateException("The generator's query lacks one of " + values.keySet());
    }
    return Pattern.compile(values.keySet().stream().map(Pattern::quote).collect(joining("|")))
        .matcher(template)
        .replaceAll(found -> String.valueOf(values.get(found.group())));
  }

  private Map<String, Object> values(int number) {
    List<String> nations = shuffled(WORDS.getNations().getValues());
    List<String> modes = shuffled(WORDS.getShipModes().getValues());
    String region = any(WORDS.getRegions());
    String type = any(WORDS.getPartTypes());
    LocalDate year = month().withMonth(1);
    return switch (number) {
      case 1 -> Map.of("90", between(60, 120));
      case 2 ->
          Map.of(
              "15",
              between(1, 50),
              "BRASS",
              type.substring(type.lastIndexOf(' ') + 1),
              "EUROPE",
              region);
      case 3 ->
          Map.of(
              "BUILDING",
              any(WORDS.getMarketSegments()),
              "1995-03-15",
              LocalDate.of(1995, 3, between(1, 31)));
      case 4 -> Map.of("1993-07-01", month());
      case 5 -> Map.of("ASIA", region, "1994-01-01", year);
      case 6 -> Map.of("1994-01-01", year, "0.06", "0.0" + between(2, 9), "24", between(24, 25));
      case 7 -> Map.of("FRANCE", nations.get(0), "GERMANY", nations.get(1));
      case 8 -> Map.of("BRAZIL", nations.get(0), "AMERICA", region, "ECONOMY ANODIZED STEEL", type);
      case 9 -> Map.of("green", any(WORDS.getPartColors()));
      case 10 -> Map.of("1993-10-01", month().withYear(between(1993, 1994)));
      case 11 ->
          Map.of(
              "GERMANY",
              nations.get(0),
              "0.0001",
              String.format(Locale.ROOT, "%.4f", 0.0001 / scale));
      case 12 -> Map.of("MAIL", modes.get(0), "SHIP", modes.get(1), "1994-01-01", year);
      case 13 ->
          Map.of(
              "special", any(List.of("special", "pending", "unusual", "express")),
              "requests", any(List.of("packages", "requests", "accounts", "deposits")));
      case 14 -> Map.of("1995-09-01", month());
      case 15 -> Map.of("1996-01-01", month());
      case 16 ->
          Map.of(
              "Brand#45", brand(),
              "MEDIUM POLISHED", type.substring(0, type.lastIndexOf(' ')),
              "49, 14, 23, 45, 19, 3, 36, 9", distinct(8, 1, 50, ", "));
      case 17 -> Map.of("Brand#23", brand(), "MED BOX", any(WORDS.getPartContainers()));
      case 18 -> Map.of("300", between(290, 315));
      case 19 -> Map.of("Brand#12", brand(), "Brand#23", brand(), "Brand#34", brand());
      case 20 ->
          Map.of(
              "forest", any(WORDS.getPartColors()), "1994-01-01", year, "CANADA", nations.get(0));
      case 21 -> Map.of("SAUDI ARABIA", nations.get(0));
      default -> Map.of("13', '31', '23', '29', '30', '18', '17", distinct(7, 10, 34, "', '"));
    };
  }

  private String brand() {
    return "Brand#" + between(1, 5) + between(1, 5);
  }

  private String distinct(int count, int low, int high, String separator) {
    return random
        .ints(low, high + 1)
        .distinct()
        .limit(count)
        .mapToObj(String::valueOf)
        .collect(joining(separator));
  }

  private String any(Distribution words) {
    return any(words.getValues());
  }

  private String any(List<String> words) {
    return words.get(random.nextInt(words.size()));
  }

  private List<String> shuffled(List<String> words) {
    List<String> copy = new ArrayList<>(words);
    Collections.shuffle(copy, random);
    return copy;
  }
}
