package dev.firn.tier.warehouse.sql;

import static dev.firn.tier.warehouse.sql.Obstacle.TIME_ZONE;
import static dev.firn.tier.warehouse.sql.Obstacle.VALUE;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads dates and times in ISO form, and intervals of one field. */
final class TimeConstants {
  private static final int MAX_OFFSET_SECONDS = 15 * 3600;
  private static final Pattern TIME =
      Pattern.compile(
          "(?<date>\\d{4}-\\d\\d-\\d\\d)(?:[ T](?<time>\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d{1,6})?)?))?"
              + "(?:(?: |(?<=:\\d\\d|\\.\\d{1,6}))(?<offset>Z|[+-]\\d\\d(?::\\d\\d){0,2}))?");
  private static final Pattern INTERVAL =
      Pattern.compile("(-?\\d{1,6}) (year|month|week|day|hour|minute|second)s?");

  /** So many of one unit. */
  record Interval(long count, ChronoUnit unit) {}

  private TimeConstants() {}

  static Value time(Type type, String text, SessionSettings settings) {
    if (text.equals("infinity") || text.equals("-infinity")) {
      return Constants.cast(type, text).withBounds(Bounds.PLAIN.withPlain(false));
    }
    Matcher parts = TIME.matcher(text);
    VALUE.unless(parts.matches() && !text.startsWith("0000"));
    String clock = parts.group("time");
    String zone = parts.group("offset");
    TIME_ZONE.unless(type != Type.TIMESTAMPTZ || zone != null || settings.utc());
    try {
      LocalDateTime time =
          LocalDate.parse(parts.group("date"))
              .atTime(clock == null ? LocalTime.MIDNIGHT : LocalTime.parse(clock));
      int offset = zone == null ? 0 : ZoneOffset.of(zone).getTotalSeconds();
      VALUE.unless(Math.abs(offset) <= MAX_OFFSET_SECONDS);
      return of(type, type == Type.TIMESTAMPTZ ? time.minusSeconds(offset) : time);
    } catch (DateTimeException e) {
      throw VALUE.refusal();
    }
  }

  static Value of(Type type, LocalDateTime time) {
    VALUE.unless(time.getYear() >= 1 && time.getYear() <= 9999);
    if (type == Type.DATE) {
      LocalDate date = time.toLocalDate();
      return Constants.cast(type, date.toString()).withConstant(date.atStartOfDay());
    }
    return Constants.cast(type, DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time))
        .withConstant(time);
  }

  static Value interval(String text) {
    Matcher parts = INTERVAL.matcher(text.toLowerCase(Locale.ROOT));
    VALUE.unless(parts.matches());
    ChronoUnit unit = ChronoUnit.valueOf(parts.group(2).toUpperCase(Locale.ROOT) + "S");
    return Constants.cast(Type.INTERVAL, parts.group())
        .withConstant(new Interval(Long.parseLong(parts.group(1)), unit));
  }
}
