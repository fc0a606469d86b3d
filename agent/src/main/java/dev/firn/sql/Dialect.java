package dev.firn.sql;

import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** How one kind of database spells SQL. */
public final class Dialect {
  /** A rule that only some databases follow. */
  public enum Feature {
    /** A backslash escapes the next character of any string. */
    BACKSLASH_ESCAPES,
    /** Nobody knows whether it does, so nothing after {@code \'} can be trusted or shown. */
    UNSURE_BACKSLASH,
    /** {@code E'a\''} */
    ESCAPE_STRINGS,
    /** {@code $$a$$} and {@code $tag$a$tag$} */
    DOLLAR_QUOTES,
    /** {@code q'[a]'} */
    Q_QUOTES,
    /** {@code "a"} may be a string as well as a name. */
    DOUBLE_QUOTED_STRINGS,
    /** {@code [a]} is a name. */
    BRACKET_NAMES,
    /** Nobody knows whether it is, so a quote or comment between brackets ends the reading. */
    UNSURE_BRACKETS,
    NESTED_COMMENTS,
    HASH_COMMENTS,
    /**
     * Nobody knows whether {@code #} begins a comment, so it ends the reading unless it names a
     * table.
     */
    UNSURE_HASH,
    /** Where a table can stand, {@code #name} is surely no comment, and so may be shown. */
    HASH_TABLES,
    /** Nobody knows whether three quotes begin a string in which a single one is plain text. */
    UNSURE_TRIPLE_QUOTES,
    SLASH_COMMENTS,
    /**
     * Nobody knows whether comments nest, end at a carriage return or begin with {@code //}, so the
     * reading ends where that matters.
     */
    UNSURE_COMMENTS,
    /** {@code $5} and {@code £5} may be amounts of money. */
    MONEY,
    /** {@code 1--1} is arithmetic: the dashes of a comment need a space after them. */
    SPACED_DASH_COMMENTS,
    /** A carriage return does not end a line comment. */
    LINE_FEED_ENDS_COMMENTS,
    /** The server runs comments that start with {@code !} or {@code M!}. */
    EXECUTABLE_COMMENTS,
    /** {@code @a} is a variable of the session. */
    VARIABLES,
    /** {@code $a} is a variable of the session, so that dollar quotes have no tags. */
    DOLLAR_VARIABLES,
    /** {@code a ->> b} runs two statements. */
    PIPES,
    /** The server has {@code ALTER SESSION} and {@code UNSET}, and {@code DESCRIBE} only reads. */
    SESSION_COMMANDS,
    /** Column labels are cut from the text, so its white space matters. */
    LABELS_FROM_TEXT
  }

  private static final String CLOCK_AND_USER =
      """
      current_catalog current_date current_role current_schema current_time current_timestamp
      current_user localtime localtimestamp session_user sysdate system_user systimestamp
      """;

  /** For a database that Firn does not know: in doubt, it takes text for a literal. */
  public static final Dialect GENERIC =
      new Dialect(
          Set.of(
              Feature.UNSURE_BACKSLASH,
              Feature.UNSURE_BRACKETS,
              Feature.UNSURE_COMMENTS,
              Feature.UNSURE_HASH,
              Feature.UNSURE_TRIPLE_QUOTES,
              Feature.DOLLAR_QUOTES,
              Feature.Q_QUOTES,
              Feature.DOUBLE_QUOTED_STRINGS,
              Feature.MONEY,
              Feature.SLASH_COMMENTS),
          words("nextval currval"),
          words("now rand random uuid newid getdate sys_guid"),
          Set.of());

  private final Set<Feature> features = EnumSet.noneOf(Feature.class);
  private final Set<String> volatileWords = new HashSet<>(words(CLOCK_AND_USER));
  private final Set<String> volatileCalls;
  private final Set<String> sharedSettings;
  private final SqlMemo memo = new SqlMemo(this);

  /**
   * @param volatileWords keywords whose value changes by itself, beside the standard's
   * @param volatileCalls built-in functions whose value does so, and that write no table
   * @param sharedSettings words that make a {@code SET} reach beyond its own connection
   */
  public Dialect(
      Set<Feature> features,
      Set<String> volatileWords,
      Set<String> volatileCalls,
      Set<String> sharedSettings) {
    this.features.addAll(features);
    this.volatileWords.addAll(volatileWords);
    this.volatileCalls = volatileCalls;
    this.sharedSettings = sharedSettings;
  }

  /** The set of the words in a text. */
  public static Set<String> words(String text) {
    return Set.copyOf(List.of(text.strip().toLowerCase(Locale.ROOT).split("\\s+", -1)));
  }

  /** The same dialect for a connection on which a setting adds a feature. */
  public Dialect with(Feature feature) {
    Set<Feature> more = EnumSet.of(feature);
    more.addAll(features);
    return new Dialect(more, volatileWords, volatileCalls, sharedSettings);
  }

  public Sql read(String text) {
    return memo.read(text);
  }

  public boolean isVolatileCall(String function) {
    return volatileCalls.contains(function);
  }

  boolean has(Feature feature) {
    return features.contains(feature);
  }

  boolean isVolatileWord(String word) {
    return volatileWords.contains(word);
  }

  boolean isSharedSetting(String word) {
    return sharedSettings.contains(word);
  }
}
