package dev.firn.it.differential;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.sql.Date;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The literals and parameters of one query. Their places follow one seed, their values another. */
final class Constants {
  /** Stands for a parameter, with its number, until the text is complete. */
  private static final Pattern MARK = Pattern.compile("\0(\\d+)\0");

  /** A null parameter of a JDBC type. */
  record Null(int type) {}

  private final Dice shape;
  private final Dice values;
  private final List<Object> bound = new ArrayList<>();

  Constants(Dice shape, Dice values) {
    this.shape = shape;
    this.values = values;
  }

  static String quoted(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  String of(Kind kind) {
    String text = values.value(kind, values.oneIn(4));
    if (shape.oneIn(40)) {
      return shape.oneIn(2)
          ? "null"
          : bind(new Null(kind == Kind.INTEGER ? Types.INTEGER : Types.OTHER));
    }
    if (shape.oneIn(3)) {
      return bind(object(kind, text, shape.oneIn(2)));
    }
    boolean untyped = shape.oneIn(8);
    return switch (kind) {
      case INTEGER, DECIMAL -> untyped ? quoted(text) : text;
      case BOOLEAN -> shape.of("true", "false", "'t'");
      case DATE, TIMESTAMP, TIMESTAMPTZ -> (untyped ? "" : kind + " ") + quoted(text);
      default -> quoted(text);
    };
  }

  String small(int from, int to) {
    int number = from + values.below(to - from + 1);
    return shape.oneIn(4) ? bind(number) : String.valueOf(number);
  }

  String interval() {
    String unit = shape.of("year", "month", "day", "hour", "second");
    int count = values.below(40) - 10;
    return (shape.oneIn(2) ? "interval '%s' %s" : "interval '%s %ss'").formatted(count, unit);
  }

  String pattern() {
    String pattern =
        Stream.generate(
                () ->
                    values.of(
                        "%",
                        "%", "%", "_", "_", "a", "a", "b", "B", " ", "é", "\\%", "\\_", "\\\\", "!",
                        "\\", "ÿ", "\u007f"))
            .limit(values.below(5))
            .collect(joining());
    return (shape.oneIn(3) ? bind(pattern) : quoted(pattern))
        + shape.of("", "", "", " escape '!'", " escape ''");
  }

  /** The query, with its parameters in the order of the text. */
  Trial finish(String marked, List<Integer> sortedBy, boolean inUtc) {
    List<Object> parameters =
        MARK.matcher(marked)
            .results()
            .map(mark -> bound.get(Integer.parseInt(mark.group(1))))
            .toList();
    return new Trial(MARK.matcher(marked).replaceAll("?"), parameters, sortedBy, inUtc);
  }

  private String bind(Object value) {
    bound.add(value);
    return "\0" + (bound.size() - 1) + "\0";
  }

  /** Most kinds have two classes that an application might bind. */
  private static Object object(Kind kind, String text, boolean other) {
    if (text.endsWith("infinity")) {
      return text.startsWith("-") ? LocalDate.MIN : LocalDate.MAX;
    }
    return switch (kind) {
      case INTEGER -> other ? (Object) Long.valueOf(text) : (Object) Long.valueOf(text).intValue();
      case DECIMAL -> new BigDecimal(text);
      case FLOAT -> other ? (Object) Float.valueOf(text) : (Object) Double.valueOf(text);
      case TEXT, PADDED -> text;
      case DATE -> other ? Date.valueOf(text) : LocalDate.parse(text);
      case TIMESTAMP ->
          other ? Timestamp.valueOf(text) : LocalDateTime.parse(text.replace(' ', 'T'));
      case TIMESTAMPTZ -> OffsetDateTime.parse(text.replace(' ', 'T'));
      case BOOLEAN -> text.startsWith("t");
      case UUID -> UUID.fromString(text);
    };
  }
}
