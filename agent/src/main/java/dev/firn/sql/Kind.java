package dev.firn.sql;

import static dev.firn.sql.Dialect.words;

import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What a statement does, as far as its text tells. */
public enum Kind {
  SELECT,
  /** Plain DML, also inside a query. */
  WRITE,
  BEGIN,
  COMMIT,
  ROLLBACK,
  /** Changes only its own connection: a setting, a savepoint, a lock. */
  SESSION,
  /** Changes nothing: {@code SHOW}, or an empty statement. */
  HARMLESS,
  /** {@code ALTER SESSION SET USE_CACHED_RESULT = FALSE} */
  CACHE_OFF,
  /** The same with {@code TRUE}, or {@code UNSET}. */
  CACHE_ON,
  /** May do anything. */
  UNKNOWN;

  private static final Set<String> WRITE_VERBS = words("insert update delete merge replace");
  private static final Set<String> DESCRIBING_VERBS = words("describe desc explain list ls");
  private static final Pattern CACHE_SWITCH =
      Pattern.compile(
          "alter session (set use_cached_result = (true|false)|unset use_cached_result)");
  private static final Pattern TRANSACTION_BOUNDARY =
      Pattern.compile("(begin|start|commit|end|rollback|abort)( work| transaction)?");
  private static final Pattern TRANSACTION_WITH_OPTIONS =
      Pattern.compile(
          "(begin|start transaction)( (work|transaction|isolation level|read|only|write|committed"
              + "|uncommitted|repeatable|serializable|deferrable|deferred|immediate|exclusive"
              + "|with consistent snapshot|,))+");

  static Kind of(Tokens tokens) {
    int length = tokens.at(tokens.size() - 1).is(";") ? tokens.size() - 1 : tokens.size();
    if (!tokens.isReadable() || !tokens.isOneStatement()) {
      return UNKNOWN;
    }
    String verb = verbOf(tokens);
    if (tokens.dialect().has(Dialect.Feature.SESSION_COMMANDS)) {
      if (verb.equals("unset") || (verb.equals("alter") && tokens.at(1).is("session"))) {
        return tokens.at(2).is("policy") ? UNKNOWN : SESSION;
      }
      if (DESCRIBING_VERBS.contains(verb)) {
        return HARMLESS;
      }
    }
    return switch (verb) {
      case "select", "with", "values", "table" -> ofQuery(tokens);
      case "savepoint", "release", "reset", "use", "discard", "lock", "unlock" -> SESSION;
      case "set" -> isOwnSetting(tokens) ? SESSION : UNKNOWN;
      case "show", "listen", "unlisten" -> tokens.contains("(") ? UNKNOWN : HARMLESS;
      default -> {
        if (length == 0) {
          yield HARMLESS;
        }
        yield WRITE_VERBS.contains(verb) ? WRITE : ofPhrase(tokens, length);
      }
    };
  }

  static String verbOf(Tokens tokens) {
    return tokens.at(indexOfVerb(tokens)).keyword();
  }

  /** The first word, behind any opening brackets and the result of {@code {? = call f()}}. */
  static int indexOfVerb(Tokens tokens) {
    if (tokens.at(0).is("{") && tokens.at(2).is("=") && tokens.at(3).is("call")) {
      return 3;
    }
    int first = 0;
    while (tokens.at(first).is("(") || tokens.at(first).is("{")) {
      first++;
    }
    return first;
  }

  /** Whether the word at an index begins DML, and is no function or locking clause. */
  static boolean beginsWrite(Tokens tokens, int index) {
    if (!WRITE_VERBS.contains(tokens.keywordAt(index))) {
      return false;
    }
    Token before = tokens.at(index - 1);
    boolean function = tokens.at(index + 1).is("(") && !tokens.at(index).is("update");
    return !function && !before.is("for") && !before.is("key");
  }

  private static Kind ofQuery(Tokens tokens) {
    for (int i = 0; i < tokens.size(); i++) {
      if (beginsWrite(tokens, i)) {
        return WRITE;
      }
      if (tokens.keywordAt(i).equals("into")) {
        return UNKNOWN;
      }
    }
    return SELECT;
  }

  /** Brackets may hold a call, and {@code FOR} a whole statement. */
  private static boolean isOwnSetting(Tokens tokens) {
    return tokens.stream()
        .map(Token::keyword)
        .noneMatch(
            word ->
                word.equals("(") || word.equals("for") || tokens.dialect().isSharedSetting(word));
  }

  private static Kind ofPhrase(Tokens tokens, int length) {
    if (length > 12) {
      return UNKNOWN;
    }
    String phrase =
        tokens.stream().limit(length).map(Token::keyword).collect(Collectors.joining(" "));
    if (CACHE_SWITCH.matcher(phrase).matches()) {
      return phrase.endsWith("false") ? CACHE_OFF : CACHE_ON;
    }
    if (TRANSACTION_BOUNDARY.matcher(phrase).matches()) {
      return switch (tokens.at(0).keyword()) {
        case "begin", "start" -> BEGIN;
        case "commit", "end" -> COMMIT;
        default -> ROLLBACK;
      };
    }
    boolean toSavepoint = tokens.at(0).is("rollback") && tokens.contains("to");
    return toSavepoint || TRANSACTION_WITH_OPTIONS.matcher(phrase).matches() ? SESSION : UNKNOWN;
  }
}
