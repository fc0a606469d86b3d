package dev.firn.sql;

import static dev.firn.sql.Dialect.words;

import dev.firn.model.Query;
import dev.firn.sql.Dialect.Feature;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes the form of a statement that may leave the JVM. */
final class Masker {
  private static final int MAX_TEXT = 2_000;
  private static final String MASK = "?";
  private static final long FNV_BASIS = 0xcbf29ce484222325L;
  private static final long FNV_PRIME = 0x100000001b3L;

  private static final Set<String> OPERATIONS =
      words(
          """
          select with values table insert update delete merge replace upsert call exec execute do
          create alter drop truncate grant revoke begin start commit end rollback savepoint release
          set reset use show describe explain analyze vacuum copy lock unlock refresh pragma xa
          """);
  private static final Set<String> SETTERS = words("set alter");

  /** Outside DML, what follows these words is a secret even without quotes. */
  private static final Set<String> BEFORE_SECRET =
      words("password identified secret credentials encryption connect pragma cipher");

  private final Tokens tokens;
  private final BitSet targets;
  private final boolean plain;
  private final StringBuilder text = new StringBuilder();
  private long hash = FNV_BASIS;
  private @Nullable String table;

  private Masker(Tokens tokens, Kind kind) {
    this.tokens = tokens;
    this.targets = Targets.in(tokens);
    this.plain = kind == Kind.SELECT || kind == Kind.WRITE;
  }

  static Query mask(Tokens tokens, Kind kind) {
    return new Masker(tokens, kind).query();
  }

  private Query query() {
    boolean maySet = false;
    boolean inSet = false;
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.at(i);
      if (i > 0 && i == tokens.size() - 1 && token.is(";")) {
        break;
      }
      append(token.spaced(), isLiteral(i) ? MASK : token.text());
      if (mayEndTooEarly(i) || mayBeginComment(i)) {
        break;
      }
      if (beginsStatement(i)) {
        maySet = SETTERS.contains(token.keyword());
        inSet = false;
      }
      inSet |= maySet && token.is("set");
      boolean beforeValue = inSet && (token.is("=") || token.is("to"));
      if (!plain && (beforeValue || isBeforeSecret(token)) && i + 1 < tokens.size()) {
        append(true, MASK);
        break;
      }
      if (table == null && targets.get(i + 1)) {
        table = nameAt(i + 1);
      }
      if (token.is("in") && tokens.at(i + 1).is("(")) {
        i = tokens.isReadable() ? collapseList(i) : i;
      }
    }
    String verb = Kind.verbOf(tokens);
    String operation = OPERATIONS.contains(verb) ? verb.toUpperCase(Locale.ROOT) : null;
    String id = HexFormat.of().toHexDigits(hash);
    return new Query(id, text.toString(), operation, table, procedure());
  }

  /** {@code EXECUTE} is left out: most databases use it for a prepared statement or a text. */
  private @Nullable String procedure() {
    int verb = Kind.indexOfVerb(tokens);
    return tokens.at(verb).is("call") ? nameAt(verb + 1) : null;
  }

  /** After a quote that the application failed to escape, the rest of a value looks like SQL. */
  private boolean mayEndTooEarly(int index) {
    Token next = tokens.at(index + 1);
    return tokens.at(index).type() == TokenType.STRING
        && (!tokens.isReadable() || (next.type() == TokenType.WORD && !next.spaced()));
  }

  /** The lexer lets {@code #} pass after any {@code FROM}, also where no table can stand. */
  private boolean mayBeginComment(int index) {
    Dialect dialect = tokens.dialect();
    return tokens.at(index).is("#")
        && dialect.has(Feature.UNSURE_HASH)
        && !(dialect.has(Feature.HASH_TABLES)
            && targets.get(tokens.at(index - 1).is("#") ? index - 1 : index));
  }

  private boolean beginsStatement(int index) {
    return index == 0 || tokens.at(index - 1).is(";");
  }

  private static boolean isBeforeSecret(Token token) {
    return BEFORE_SECRET.contains(token.keyword()) || token.keyword().endsWith("_password");
  }

  private boolean isLiteral(int index) {
    Token token = tokens.at(index);
    Token before = tokens.at(index - 1);
    return switch (token.type()) {
      case STRING, NUMBER, UNREADABLE -> true;
      case NAME_OR_STRING ->
          !before.is(".")
              && !tokens.at(index + 1).is(".")
              && !(plain && (before.is("as") || targets.get(index)));
      case WORD -> ((token.is("true") || token.is("false")) && !before.is("is")) || isMoney(token);
      case PARAMETER -> isMoney(token);
      default -> false;
    };
  }

  private boolean isMoney(Token token) {
    return tokens.dialect().has(Feature.MONEY)
        && Character.getType(token.text().charAt(0)) == Character.CURRENCY_SYMBOL;
  }

  private @Nullable String nameAt(int index) {
    int last = index;
    // A database may come before the schema, and Snowflake lets the schema be left out after it.
    for (int dots = 0; dots < 2 && tokens.at(last + 1).is("."); dots++) {
      last += tokens.at(last + 2).is(".") ? 3 : 2;
    }
    Token name = tokens.at(last);
    if (!name.isName() || isLiteral(last) || isBeforeSecret(name) || tokens.at(last + 1).is(")")) {
      return null;
    }
    String shown = name.type() == TokenType.WORD ? name.text() : name.value();
    return shown.length() <= 128 ? shown : null;
  }

  /** Writes {@code (?)} for a list of values, and returns the index of its last token. */
  private int collapseList(int in) {
    int i = in + 2;
    while (isLiteral(i)
        || tokens.at(i).type() == TokenType.PARAMETER
        || tokens.at(i).is(",")
        || tokens.at(i).is("-")) {
      i++;
    }
    if (!tokens.at(i).is(")")) {
      return in;
    }
    append(tokens.at(in + 1).spaced(), "(?)");
    return i;
  }

  private void append(boolean spaced, String piece) {
    for (int i = 0; i < piece.length(); i++) {
      hash = (hash ^ Character.toLowerCase(piece.charAt(i))) * FNV_PRIME;
    }
    hash *= FNV_PRIME;
    if (text.length() < MAX_TEXT) {
      text.append(spaced && !text.isEmpty() ? " " : "");
      text.append(piece, 0, Math.min(piece.length(), MAX_TEXT - text.length()));
    }
  }
}
