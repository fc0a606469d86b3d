package dev.firn.scan;

import static dev.firn.cache.EarlierResults.refusal;

import dev.firn.cache.EarlierResults;
import dev.firn.scan.ScanQuery.Description;
import dev.firn.scan.ScanQuery.LastQueryId;
import dev.firn.scan.ScanQuery.Literal;
import dev.firn.scan.ScanQuery.Parameter;
import dev.firn.scan.ScanQuery.Part;
import dev.firn.scan.ScanQuery.Reference;
import dev.firn.scan.ScanQuery.ResultScan;
import dev.firn.scan.ScanQuery.Text;
import dev.firn.vendor.Tabulator.Column;
import dev.firn.vendor.Tabulator.Table;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A {@link ScanQuery} as SQL that the database knows, with the values to bind to it. */
final class Rewrite {
  private static final Pattern ID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){4}\\p{XDigit}{8}");

  final StringBuilder sql = new StringBuilder();
  final List<Argument> arguments = new ArrayList<>();

  private final EarlierResults results;
  private final Map<Integer, Argument> bound;

  Rewrite(ScanQuery query, Map<Integer, Argument> bound, EarlierResults results)
      throws SQLException {
    this.results = results;
    this.bound = bound;
    for (Part part : query.parts) {
      append(part);
    }
  }

  private void append(Part part) throws SQLException {
    if (part instanceof Text text) {
      sql.append(text.sql());
    } else if (part instanceof Parameter parameter) {
      sql.append('?');
      arguments.add(argumentOf(parameter));
    } else if (part instanceof LastQueryId call) {
      Object id = valueOf(call);
      sql.append(id == null ? "null" : "'" + id + "'");
    } else if (part instanceof ResultScan scan) {
      appendRows(tableOf(scan.query()));
    } else {
      appendDescription(tableOf(((Description) part).query()));
    }
  }

  private void appendRows(Table table) throws SQLException {
    String quote = results.wire.connection().getMetaData().getIdentifierQuoteString();
    List<String> names = namesOf(table);
    StringJoiner items = new StringJoiner(", ", "(select ", " from " + table.source() + ")");
    for (int i = 0; i < names.size(); i++) {
      String quoted = quote + names.get(i).replace(quote, quote + quote) + quote;
      items.add(table.columns().get(i).expression() + " as " + quoted);
    }
    sql.append(items);
    table.values().forEach(value -> arguments.add(Argument.of(value)));
  }

  private void appendDescription(Table table) {
    List<String> names = namesOf(table);
    sql.append("select name, type from (select 0 as n, '' as name, '' as type");
    for (int i = 0; i < names.size(); i++) {
      sql.append(" union all select ").append(i + 1).append(", coalesce(?, ''), coalesce(?, '')");
      arguments.add(Argument.of(names.get(i)));
      arguments.add(Argument.of(table.columns().get(i).type()));
    }
    sql.append(") described where n > 0 order by n");
  }

  /** A table cannot repeat a name, as a result can. */
  private static List<String> namesOf(Table table) {
    Set<String> taken = new HashSet<>();
    List<String> names = new ArrayList<>();
    for (Column column : table.columns()) {
      String name = column.label();
      for (int n = 1; !taken.add(name.toLowerCase(Locale.ROOT)); n++) {
        name = column.label() + "_" + n;
      }
      names.add(name);
    }
    return names;
  }

  private Table tableOf(Reference query) throws SQLException {
    Object value = valueOf(query);
    Object id = value instanceof Number index ? results.idOf(index.longValue()) : value;
    if (id == null) {
      throw refusal("there is no such earlier query on this connection");
    }
    String typed = id.toString().strip().toLowerCase(Locale.ROOT);
    if (!ID.matcher(typed).matches()) {
      throw refusal("that is not a query id: take one from LAST_QUERY_ID()");
    }
    return results.tabulator.tabulate(results.wire, results.rowsOf(typed));
  }

  private @Nullable Object valueOf(Reference reference) throws SQLException {
    if (reference instanceof Literal literal) {
      return literal.value();
    }
    if (reference instanceof Parameter parameter) {
      return argumentOf(parameter).content();
    }
    if (valueOf(((LastQueryId) reference).index()) instanceof Number index) {
      return results.idOf(index.longValue());
    }
    throw refusal("LAST_QUERY_ID takes a whole number, such as -2");
  }

  private Argument argumentOf(Parameter parameter) throws SQLException {
    Argument argument = bound.get(parameter.number());
    if (argument == null) {
      throw refusal("parameter " + parameter.number() + " has no value");
    }
    return argument;
  }
}
