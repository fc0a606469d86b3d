package dev.firn.sql;

import static dev.firn.sql.Dialect.words;

import java.util.BitSet;
import java.util.Set;

/** Finds the places where only a table's name can stand. */
final class Targets {
  private static final Set<String> BEFORE_TABLE = words("join into update table");
  private static final Set<String> HAVE_FROM = words("select delete update");

  private Targets() {}

  /**
   * {@code FROM} also comes before values: in {@code TRIM}, {@code EXTRACT}, {@code IS DISTINCT
   * FROM} and {@code FOR SYSTEM_TIME}. So it counts once for each verb, and at that verb's depth.
   */
  static BitSet in(Tokens tokens) {
    BitSet targets = new BitSet();
    BitSet depthsAwaitingFrom = new BitSet();
    int depth = 0;
    for (int i = 0; i < tokens.size(); i++) {
      String word = tokens.keywordAt(i);
      if (word.equals("from") && !tokens.at(i - 1).is("distinct")) {
        targets.set(i + 1, depthsAwaitingFrom.get(depth));
        depthsAwaitingFrom.clear(depth);
      } else if (BEFORE_TABLE.contains(word)) {
        targets.set(i + 1);
      }
      if (HAVE_FROM.contains(word)) {
        depthsAwaitingFrom.set(depth);
      } else if (tokens.nestingAt(i) < 0) {
        depthsAwaitingFrom.clear(depth);
      }
      depth = Math.max(0, depth + tokens.nestingAt(i));
    }
    return targets;
  }
}
