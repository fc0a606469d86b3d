package dev.firn.sql;

import static dev.firn.sql.Dialect.words;

import dev.firn.sql.Dialect.Feature;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;

/**
 * All that a text may refer to. No grammar is consulted, so no clause can hide a table or a call:
 * each set holds too much rather than too little, and the catalog says which names are real.
 *
 * @param names every word and quoted name
 * @param unqualified the names that follow no dot
 * @param calls the names before an opening bracket, or applied to a bracket with a dot
 * @param targets the names among which are the tables written
 * @param updates whether it may update rows, which can cascade
 * @param deletes whether it may delete rows
 * @param locks whether it has a locking clause
 * @param looksVolatile whether it reads the clock, a variable, a sequence or the like
 */
public record Mentions(
    Set<String> names,
    Set<String> unqualified,
    Set<String> calls,
    Set<String> targets,
    boolean updates,
    boolean deletes,
    boolean locks,
    boolean looksVolatile) {

  private static final int FEW = 256;
  private static final Set<String> UPDATING = words("update merge replace");
  private static final Set<String> DELETING = words("delete merge replace");
  private static final Set<String> LOCK_STRENGTHS = words("update share key no");
  private static final Set<String> AFTER_INSERT_TARGET =
      words("( values value select with set using table default ;");
  private static final Set<String> AFTER_UPDATE_TARGET = words("set ;");
  private static final Set<String> AFTER_DELETE_TARGET = words("where returning ;");

  public static Mentions of(Tokens tokens) {
    Dialect dialect = tokens.dialect();
    Set<String> names = new HashSet<>();
    Set<String> unqualified = new HashSet<>();
    Set<String> calls = new HashSet<>();
    Set<String> targets = new HashSet<>();
    boolean updates = false;
    boolean deletes = false;
    boolean locks = false;
    boolean looksVolatile = false;
    int targetsEnd = 0;
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.at(i);
      Token next = tokens.at(i + 1);
      if (token.isName()) {
        names.add(token.value());
        boolean afterDot = tokens.at(i - 1).is(".");
        if (!afterDot) {
          unqualified.add(token.value());
        }
        if (next.is("(") || (afterDot && tokens.at(i - 2).is(")"))) {
          calls.add(token.value());
          looksVolatile |= dialect.isVolatileCall(token.value());
        }
      }
      if (Kind.beginsWrite(tokens, i)) {
        // A verb among another's targets is rare, and scanning afresh for each would be quadratic.
        targetsEnd = i < targetsEnd ? tokens.size() : endOfTargets(tokens, i);
      } else if (i < targetsEnd && token.isName()) {
        targets.add(token.value());
      }
      updates |= UPDATING.contains(token.keyword());
      deletes |= DELETING.contains(token.keyword());
      locks |=
          (token.is("for") && LOCK_STRENGTHS.contains(next.keyword()))
              || (token.is("lock") && next.is("in"));
      looksVolatile |=
          (token.type() == TokenType.WORD && dialect.isVolatileWord(token.value()))
              || (token.is("value") && next.is("for"))
              || (token.keyword().startsWith("$") && dialect.has(Feature.DOLLAR_VARIABLES))
              || (token.is("@") && dialect.has(Feature.VARIABLES));
    }
    return new Mentions(
        frozen(names),
        frozen(unqualified),
        frozen(calls),
        frozen(targets),
        updates,
        deletes,
        locks,
        looksVolatile);
  }

  /** The same for the query of a view that is written to. */
  public Mentions allWritten() {
    return new Mentions(names, unqualified, calls, names, true, true, locks, looksVolatile);
  }

  /** {@link Set#copyOf} is compact, but takes quadratic time over names with close hash codes. */
  private static Set<String> frozen(Set<String> names) {
    return names.size() <= FEW ? Set.copyOf(names) : Collections.unmodifiableSet(names);
  }

  /** The word that ends the targets is one of them, since a table may be called {@code set}. */
  private static int endOfTargets(Tokens tokens, int verb) {
    Set<String> enders =
        switch (tokens.at(verb).keyword()) {
          case "update" -> AFTER_UPDATE_TARGET;
          case "delete" -> AFTER_DELETE_TARGET;
          default -> AFTER_INSERT_TARGET;
        };
    int depth = 0;
    for (int i = verb + 1; i < tokens.size(); i++) {
      if (depth < 0 || (depth == 0 && enders.contains(tokens.keywordAt(i)))) {
        return i + 1;
      }
      depth += tokens.nestingAt(i);
    }
    return tokens.size();
  }
}
