package dev.firn.jdbc;

import com.github.benmanes.caffeine.cache.Interner;
import dev.firn.model.Source;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads host, port and database from a JDBC URL, and nothing that could be part of a password. */
final class Sources {
  private static final int MAX_URL = 4_000;
  private static final String HOST = "(?<host>[\\w.-]{1,255}|\\[[\\p{XDigit}:.]+])";
  private static final String PORT = "(?::(?<port>\\d{1,5}))?";
  private static final String NAME = "(?<name>[\\p{L}\\p{N}_$. -]{1,128})";
  private static final Pattern SERVER =
      Pattern.compile(HOST + PORT + "(?:,[^/]*|\\\\\\w+)?(?:[/:](?:.*[/:])??" + NAME + "?)?:?");
  private static final Pattern EMBEDDED = Pattern.compile(".*?[:/\\\\]" + NAME + ":?");
  private static final Pattern NAMED_DATABASE =
      Pattern.compile("(?i)^[^{\"']*?[;?&](?:database(?:name)?|db)=" + NAME + "(?:[;&]|$)");

  /** Where the properties begin. DB2 puts them behind a colon, Teradata behind a slash. */
  private static final Pattern PROPERTIES = Pattern.compile("[?;(]|(?<=[:/])\\w+=");

  /** Anywhere else, an {@code @} may end a password that only seemed to begin the properties. */
  private static final Pattern PROPERTIES_WITH_AT =
      Pattern.compile("(?i)(?:(?:user|username|password|pwd)=[^;&]*+|[^@])*+");

  private static final Interner<Source> KNOWN = Interner.newWeakInterner();

  private Sources() {}

  static Source parse(@Nullable String knownSystem, String url) {
    String system = Objects.requireNonNullElse(knownSystem, "other_sql");
    String address = addressOf(url);
    int slashes = address.indexOf("//");
    boolean afterCredentials = address.startsWith("@");
    String host = null;
    String port = null;
    String name = null;
    if (slashes >= 0 || afterCredentials) {
      Matcher server = SERVER.matcher(address.substring(slashes >= 0 ? slashes + 2 : 1));
      if (server.matches() && (afterCredentials || !isCredentials(server))) {
        host = server.group("host").toLowerCase(Locale.ROOT);
        port = server.group("port");
        name = server.group("name");
      }
    } else if (knownSystem != null) {
      name = nameIn(EMBEDDED.matcher(address), true);
    }
    if (name == null && host != null) {
      name = nameIn(NAMED_DATABASE.matcher(url), false);
    }
    return KNOWN.intern(new Source(system, host, port == null ? 0 : Integer.parseInt(port), name));
  }

  /** Without an {@code @} to say otherwise, {@code a:b} may be a user and a password. */
  private static boolean isCredentials(Matcher server) {
    return server.group("port") == null && server.group().startsWith(":", server.end("host"));
  }

  /** What lies between credentials and properties; empty if the two cannot be told apart. */
  private static String addressOf(String url) {
    if (url.length() > MAX_URL) {
      return "";
    }
    Matcher properties = PROPERTIES.matcher(url);
    int end = properties.find() ? properties.start() : url.length();
    if (!PROPERTIES_WITH_AT.matcher(url).region(end, url.length()).matches()) {
      return "";
    }
    return url.substring(Math.max(url.lastIndexOf('@', end), 0), end);
  }

  private static @Nullable String nameIn(Matcher matcher, boolean whole) {
    return (whole ? matcher.matches() : matcher.find()) ? matcher.group("name") : null;
  }
}
