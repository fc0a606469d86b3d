package dev.firn.config;

import dev.firn.model.Labelled;
import dev.firn.model.Source;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Picks queries by one of their traits, as in {@code table:app.order*}. */
record Selector(Kind kind, String pattern) {
  enum Kind implements Labelled {
    SOURCE,
    USER,
    TABLE,
    QUERY
  }

  static Selector parse(String text) {
    String[] parts = text.toLowerCase(Locale.ROOT).replaceAll("[\"'`]", "").split(":", 2);
    for (Kind kind : Kind.values()) {
      if (kind.label().equals(parts[0]) && parts.length == 2) {
        return checked(kind, parts[1], text);
      }
    }
    throw new BadValue(text, "a selector, which starts with source:, user:, table: or query:");
  }

  /** An exclusion that can never match would be silently useless, so it is refused. */
  private static Selector checked(Kind kind, String pattern, String text) {
    record Form(String regex, String description) {}
    Form form =
        switch (kind) {
          case SOURCE ->
              new Form("(?!jdbc:|.*://)[^=]+", "host, host:port, host:port/database or a database");
          case USER -> new Form("[^=]+", "a user's name");
          case TABLE -> new Form("[^.=:]+(\\.[^.=:]+)?", "table or schema.table");
          case QUERY -> new Form("[0-9a-f]{16}|[0-9a-f]*\\*[0-9a-f*]*", "an id of 16 hex digits");
        };
    if (!pattern.matches(form.regex())) {
      throw new BadValue(text, kind.label() + ": followed by " + form.description());
    }
    return new Selector(kind, pattern);
  }

  /** Whether this picks the query as a whole, which a table selector never does. */
  boolean picks(Subject subject) {
    return switch (kind) {
      case SOURCE -> picks(subject.source());
      case USER -> matches(subject.user());
      case QUERY -> matches(subject.queryId());
      case TABLE -> false;
    };
  }

  private boolean picks(Source source) {
    String address = source.host() + ":" + source.port();
    return matches(source.database())
        || matches(source.host())
        || matches(address)
        || matches(address + "/" + source.database())
        || matches(source.host() + "/" + source.database());
  }

  boolean picksTable(String table) {
    return kind == Kind.TABLE
        && matches(pattern.contains(".") ? table : table.substring(table.indexOf('.') + 1));
  }

  private boolean matches(@Nullable String name) {
    if (name == null) {
      return false;
    }
    String text = name.toLowerCase(Locale.ROOT);
    String[] pieces = pattern.split("\\*", -1);
    if (pieces.length == 1) {
      return text.equals(pattern);
    }
    if (!text.startsWith(pieces[0])) {
      return false;
    }
    int from = pieces[0].length();
    for (int i = 1; i < pieces.length - 1; i++) {
      int at = text.indexOf(pieces[i], from);
      if (at < 0) {
        return false;
      }
      from = at + pieces[i].length();
    }
    return text.substring(from).endsWith(pieces[pieces.length - 1]);
  }
}
