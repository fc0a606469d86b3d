package dev.firn.tier.warehouse.sql;

import static dev.firn.tier.warehouse.sql.Obstacle.RELATION;
import static dev.firn.tier.warehouse.sql.Obstacle.TOO_COMPLEX;
import static dev.firn.tier.warehouse.sql.Obstacle.VALUE;

import dev.firn.tier.warehouse.sql.Expr.Literal;
import dev.firn.tier.warehouse.sql.Expr.Placeholder;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one translation is made from, and the scans that it has found so far. */
final class Inputs {
  private static final int MAX_CHARACTERS = 8 * Value.MAX_LENGTH;

  final SessionSettings settings;
  final Depth depth = new Depth();
  final List<Scan> scans = new ArrayList<>();

  /** Whether PostgreSQL's planner might find some condition constant, or some value null. */
  boolean mayBeSimplified;

  private final Map<String, Table> tables;
  private final List<Parameter> parameters;
  private int aliases;
  private int characters;

  Inputs(Map<String, Table> tables, List<Parameter> parameters, SessionSettings settings) {
    this.tables = tables;
    this.parameters = parameters;
    this.settings = settings;
  }

  Scan scan(String name) {
    Table table = tables.get(name);
    if (table == null) {
      throw RELATION.refusal();
    }
    TOO_COMPLEX.unless(scans.size() < SelectParser.MAX_RELATIONS);
    Scan scan = new Scan(table, new LinkedHashSet<>(), new ArrayList<>());
    scans.add(scan);
    return scan;
  }

  /** The engine's name for one more relation. */
  String alias() {
    return "t" + aliases++;
  }

  /** Caps the work on the whole query, as {@link Value#capped} does for one expression. */
  Value counted(Value value) {
    characters += value.sql.length() + value.shownScale().length();
    TOO_COMPLEX.unless(characters <= MAX_CHARACTERS);
    return value;
  }

  Value constant(Expr constant) {
    if (constant instanceof Literal literal) {
      return constant(literal.type(), literal.text());
    }
    Parameter parameter = parameters.get(((Placeholder) constant).index());
    Type type = Type.of(parameter.type());
    if (type == null) {
      throw VALUE.refusal();
    }
    Object value = parameter.value();
    String text = value instanceof byte[] bytes ? BinaryFormat.toText(type, bytes) : (String) value;
    return constant(type, text);
  }

  private Value constant(Type type, @Nullable String text) {
    TOO_COMPLEX.unless(text == null || text.length() <= Value.MAX_LENGTH);
    return counted(Constants.of(type, text, settings));
  }
}
