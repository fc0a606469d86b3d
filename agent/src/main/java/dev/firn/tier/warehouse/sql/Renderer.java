package dev.firn.tier.warehouse.sql;

import static dev.firn.tier.warehouse.sql.Obstacle.FLOATING_POINT;
import static dev.firn.tier.warehouse.sql.Obstacle.MAY_FAIL;
import static dev.firn.tier.warehouse.sql.Obstacle.TIED_LIMIT;
import static dev.firn.tier.warehouse.sql.Obstacle.TIME_ZONE;
import static dev.firn.tier.warehouse.sql.Obstacle.TOO_LARGE;
import static dev.firn.tier.warehouse.sql.Obstacle.VALUE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.vendor.DecodedCells;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says what to fetch from the engine, and writes it as PostgreSQL would. */
final class Renderer {
  private static final int BYTES_PER_COLUMN = 150;
  private static final int BYTES_PER_ROW = 24;
  private static final int BYTES_PER_CELL = 24 + DecodedCells.BYTES_PER_CELL;

  /** Where a column of the result is among those fetched; its scale is at 0 unless it varies. */
  private record Place(Value value, int index, int scaleIndex) {}

  private final List<String> columns = new ArrayList<>();
  private final List<Place> places = new ArrayList<>();
  private final List<Integer> keyIndexes = new ArrayList<>();
  private final int hazardIndex;
  private final Window window;

  /** Whether rows that sort alike can differ, so that a cut between them is PostgreSQL's choice. */
  private final boolean tiesMatter;

  Renderer(
      List<Value> outputs,
      List<Value> keys,
      @Nullable String hazard,
      Window window,
      Projection projection,
      SessionSettings settings) {
    this.window = window;
    for (Value output : outputs) {
      TIME_ZONE.unless(output.type != Type.TIMESTAMPTZ || settings.utc());
      FLOATING_POINT.unless(!output.type.isFloat() || settings.exactFloats());
      String sql = projection.add(output.sql);
      int index = fetch(output.type.isFloat() ? sql : asText(sql));
      places.add(
          new Place(
              output,
              index,
              output.hasVaryingScale() ? fetch(projection.add(output.shownScale())) : 0));
    }
    tiesMatter = window.cuts() && outputs.stream().anyMatch(output -> differsInTies(output, keys));
    if (tiesMatter) {
      keys.forEach(key -> keyIndexes.add(fetch(asText(projection.add(key.sql)))));
    }
    hazardIndex = hazard == null ? 0 : fetch(projection.add(hazard));
  }

  static boolean differsInTies(Value output, List<Value> keys) {
    return output.hasVaryingScale() || keys.stream().noneMatch(key -> key.sql.equals(output.sql));
  }

  List<String> columns() {
    return columns;
  }

  long rowsToFetch(long maxBytes) {
    return window.rowsToFetch(maxBytes / (BYTES_PER_ROW + (long) BYTES_PER_CELL * places.size()));
  }

  Cells render(ResultSet rows, long maxBytes) throws SQLException {
    List<byte[][]> cells = new ArrayList<>();
    long bytes = (long) BYTES_PER_COLUMN * places.size();
    List<@Nullable String> keyBeforeCut = null;
    for (long row = 0; rows.next(); row++) {
      MAY_FAIL.unless(hazardIndex == 0 || !rows.getBoolean(hazardIndex));
      TIED_LIMIT.unless(keyBeforeCut == null || !keyBeforeCut.equals(key(rows)));
      boolean beforeCut = row + 1 == window.start() || row + 1 == window.end();
      keyBeforeCut = tiesMatter && beforeCut ? key(rows) : null;
      if (row >= window.start() && row < window.end()) {
        byte[][] line = new byte[places.size()][];
        bytes += BYTES_PER_ROW + (long) BYTES_PER_CELL * line.length;
        for (int i = 0; i < line.length; i++) {
          String text = text(rows, places.get(i));
          if (text != null) {
            line[i] = text.getBytes(UTF_8);
            bytes += 2L * line[i].length;
          }
        }
        TOO_LARGE.unless(bytes <= maxBytes);
        cells.add(line);
      }
    }
    return new Cells(cells.toArray(new byte[0][][]), bytes);
  }

  private int fetch(String sql) {
    columns.add(sql);
    return columns.size();
  }

  private static String asText(String sql) {
    return "CAST(" + sql + " AS VARCHAR)";
  }

  private List<@Nullable String> key(ResultSet row) throws SQLException {
    List<@Nullable String> key = new ArrayList<>();
    for (int index : keyIndexes) {
      key.add(row.getString(index));
    }
    return key;
  }

  private static @Nullable String text(ResultSet row, Place place) throws SQLException {
    Object fetched = row.getObject(place.index);
    if (!(fetched instanceof String text)) {
      return fetched == null ? null : FloatText.of((Number) fetched);
    }
    Value value = place.value;
    return switch (value.type) {
      case BOOL -> text.substring(0, 1);
      case BPCHAR -> text + " ".repeat(value.padding() - text.codePointCount(0, text.length()));
      case NUMERIC -> {
        int scale = place.scaleIndex == 0 ? value.scale() : row.getInt(place.scaleIndex);
        yield new BigDecimal(text).setScale(scale).toPlainString();
      }
      case DATE, TIMESTAMP, TIMESTAMPTZ -> {
        VALUE.unless(!text.contains("BC"));
        yield value.type == Type.TIMESTAMPTZ && !text.endsWith("infinity") ? text + "+00" : text;
      }
      default -> text;
    };
  }
}
