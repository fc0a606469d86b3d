package dev.firn.sql;

import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Tells the {@code SHOW} statements that list definitions from those that give figures. */
final class Shows {
  /**
   * A table's status, indexes and definition all hold counters that move with its rows. {@code SHOW
   * GRANTS} and {@code SHOW CREATE} must leave {@code FOUND_ROWS()} as it was, which a probe
   * cannot.
   */
  private static final Pattern OF_SCHEMA =
      Pattern.compile(
          "show (extended |full )*(columns|fields|tables|triggers|databases|schemas)( .*)?");

  private Shows() {}

  static boolean listsSchema(Tokens tokens) {
    String opening = tokens.stream().limit(4).map(Token::keyword).collect(Collectors.joining(" "));
    return OF_SCHEMA.matcher(opening).matches();
  }
}
