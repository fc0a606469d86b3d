package dev.firn.tier.warehouse.sql;

import static dev.firn.tier.warehouse.sql.Obstacle.OPERAND_TYPES;
import static dev.firn.tier.warehouse.sql.Obstacle.VALUE;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Rewrites a constant pattern for the engine, which has no escape character unless told. */
final class Like {
  /** On a pattern with more than texts and percent signs, the engine backtracks at each of them. */
  private static final int MAX_BACKTRACKING = 3;

  private final StringBuilder escaped = new StringBuilder();
  private final StringBuilder fragment = new StringBuilder();
  private final List<String> fragments = new ArrayList<>();
  private boolean needsEscapes;
  private boolean hasUnderscore;
  private int percentSigns;

  private Like(String pattern, String escape) {
    VALUE.unless(escape.length() <= 1 && !escape.equals("%") && !escape.equals("_"));
    boolean literal = false;
    for (int i = 0; i < pattern.length(); i++) {
      char next = pattern.charAt(i);
      if (!literal && escape.indexOf(next) == 0) {
        literal = true;
      } else if (!literal && (next == '%' || next == '_')) {
        wildcard(next);
      } else {
        character(next);
        literal = false;
      }
    }
    VALUE.unless(!literal);
    VALUE.unless(!(needsEscapes || hasUnderscore) || percentSigns <= MAX_BACKTRACKING);
    endFragment();
  }

  static Value match(Operation operation, List<Value> arguments, SessionSettings settings) {
    Value subject = arguments.get(0);
    OPERAND_TYPES.unless(subject.type.isText() && subject.constant() == null);
    Like like = new Like(Constants.textOf(arguments.get(1)), Constants.textOf(arguments.get(2)));
    // Unlike a comparison, a pattern sees the padding.
    String text =
        subject.padding() == 0
            ? subject.sql
            : "rpad(%s, %s, ' ')".formatted(subject.sql, subject.padding());
    String pattern = Constants.quoted(like.escaped.toString());
    String escape = like.needsEscapes ? " ESCAPE '\\'" : "";
    if (operation == Operation.ILIKE) {
      Texts.requirePlainCase(arguments, settings);
      return Value.condition(
          "lower(" + text + ") LIKE " + pattern.toLowerCase(Locale.ROOT) + escape);
    }
    Value condition = Value.condition(text + " LIKE " + pattern + escape);
    return subject.padding() == 0 ? condition.searching(subject, true, like.fragments) : condition;
  }

  private void wildcard(char wildcard) {
    escaped.append(wildcard);
    hasUnderscore |= wildcard == '_';
    percentSigns += wildcard == '%' ? 1 : 0;
    endFragment();
  }

  private void character(char character) {
    if ("%_\\".indexOf(character) >= 0) {
      escaped.append('\\');
      needsEscapes = true;
    }
    escaped.append(character);
    fragment.append(character);
  }

  private void endFragment() {
    if (!fragment.isEmpty()) {
      fragments.add(fragment.toString());
      fragment.setLength(0);
    }
  }
}
