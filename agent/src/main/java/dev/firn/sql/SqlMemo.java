package dev.firn.sql;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.firn.model.HotKeys;
import dev.firn.sql.Dialect.Feature;
import dev.firn.sql.Sql.Hint;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads SQL on the query path. A text seen before costs one look-up; a new text costs one pass of
 * the lexer, which finds its {@link Shape}; only a new shape is studied token by token.
 */
final class SqlMemo {
  /** Longer SQL is neither studied nor kept. */
  static final int MAX_LENGTH = 100_000;

  private static final int SHOWN_OF_LONG_SQL = 2_000;
  private static final int TEXT_CHARACTERS = 1_000_000;
  private static final int SHAPE_CHARACTERS = 1_000_000;
  private static final int CHARACTERS_PER_ENTRY = 150;
  private static final int CHARACTERS_PER_NAME = 20;

  /**
   * Most texts with literals never return, and keeping one costs more than reading it. So one
   * reading in this many keeps it, and a text that does return is soon known.
   */
  private static final int READINGS_PER_KEEPING = 64;

  private static final Pattern HINT =
      Pattern.compile("firn\\s*:\\s*(no[-_]?)?cache", Pattern.CASE_INSENSITIVE);

  private final Dialect dialect;
  private final Cache<String, Sql> texts = boundedBy(TEXT_CHARACTERS, Sql::shape);
  private final Cache<String, Shape> shapes = boundedBy(SHAPE_CHARACTERS, shape -> shape);

  SqlMemo(Dialect dialect) {
    this.dialect = dialect;
  }

  Sql read(String text) {
    if (text.length() > MAX_LENGTH) {
      Shape shape = new Shape(new Tokens(text.substring(0, SHOWN_OF_LONG_SQL), dialect), false);
      return new Sql("", dialect, shape, "", 0, Hint.NONE);
    }
    Sql sql = HotKeys.find(texts, text);
    return sql == null ? scan(text) : sql;
  }

  private Sql scan(String text) {
    Lexer lexer = new Lexer(text, dialect);
    StringBuilder outline = new StringBuilder(text.length());
    int copied = 0;
    int parameters = 0;
    Hint hint = Hint.NONE;
    boolean evenlySpaced = true;
    while (lexer.hasNext()) {
      TokenType type = lexer.next();
      int start = lexer.start();
      String standIn = standInFor(type);
      if (standIn != null) {
        outline.append(text, copied, start).append(standIn);
        copied = lexer.end();
      }
      switch (type) {
        case PARAMETER -> parameters++;
        case SYMBOL -> parameters += isNamedParameter(text, lexer) ? 1 : 0;
        case SPACE ->
            evenlySpaced &=
                lexer.end() == start + 1
                    && text.charAt(start) == ' '
                    && start > 0
                    && lexer.hasNext();
        case COMMENT -> hint = hint == Hint.NO_CACHE ? hint : hintIn(text, lexer, hint);
        default -> {}
      }
    }
    String shapeKey = copied == 0 ? text : outline.append(text, copied, text.length()).toString();
    String key = evenlySpaced || dialect.has(Feature.LABELS_FROM_TEXT) ? text : evenOut(text);
    Sql sql = new Sql(text, dialect, shapeOf(shapeKey, text), key, parameters, hint);
    if (copied == 0 || ThreadLocalRandom.current().nextInt(READINGS_PER_KEEPING) == 0) {
      texts.put(text, sql);
    }
    return sql;
  }

  private Shape shapeOf(String shapeKey, String text) {
    Shape shape = HotKeys.find(shapes, shapeKey);
    if (shape == null) {
      shape = new Shape(new Tokens(text, dialect), true);
      shapes.put(shapeKey, shape);
    }
    return shape;
  }

  /** Control characters are unreadable outside quotes, so no real token can pass for these. */
  private static @Nullable String standInFor(TokenType type) {
    return switch (type) {
      case STRING -> "\1";
      case NUMBER -> "\2";
      case COMMENT -> "\3";
      case UNREADABLE -> "\4";
      default -> null;
    };
  }

  private static boolean isNamedParameter(String text, Lexer lexer) {
    char symbol = text.charAt(lexer.start());
    return lexer.end() == lexer.start() + 1 && (symbol == ':' || symbol == '@');
  }

  private static Hint hintIn(String text, Lexer comment, Hint otherwise) {
    Matcher found = HINT.matcher(text).region(comment.start(), comment.end());
    if (!found.find()) {
      return otherwise;
    }
    return found.group(1) == null ? Hint.CACHE : Hint.NO_CACHE;
  }

  /** A line break ends a comment and joins two strings, so in those places it is kept. */
  private String evenOut(String text) {
    Lexer lexer = new Lexer(text, dialect);
    StringBuilder even = new StringBuilder(text.length());
    TokenType previous = TokenType.SPACE;
    while (lexer.hasNext()) {
      TokenType type = lexer.next();
      boolean betweenStrings = previous == TokenType.STRING && text.startsWith("'", lexer.end());
      if (type != TokenType.SPACE || previous == TokenType.COMMENT || betweenStrings) {
        even.append(text, lexer.start(), lexer.end());
      } else if (lexer.start() > 0 && lexer.hasNext()) {
        even.append(' ');
      }
      previous = type;
    }
    return even.toString();
  }

  private static <V> Cache<String, V> boundedBy(int characters, Function<V, Shape> shapeOf) {
    return Caffeine.newBuilder()
        .executor(Runnable::run)
        .maximumWeight(characters)
        .<String, V>weigher((text, value) -> weigh(text, shapeOf.apply(value)))
        .build();
  }

  /** A list of short names takes far more memory than its text. */
  private static int weigh(String text, Shape shape) {
    int names = shape.mentions().names().size();
    return Math.max(text.length() + CHARACTERS_PER_ENTRY, names * CHARACTERS_PER_NAME);
  }
}
