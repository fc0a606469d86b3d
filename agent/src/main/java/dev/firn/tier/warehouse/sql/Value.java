package dev.firn.tier.warehouse.sql;

import static dev.firn.tier.warehouse.sql.Obstacle.TOO_COMPLEX;

import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A translated expression: the engine's SQL, and what is known of it in PostgreSQL. Immutable. */
final class Value {
  static final int MAX_LENGTH = 1 << 20;

  /** The constant of a null. */
  static final Object NULL = new Object();

  /** Whether its type may have a length or a precision, which a result's description shows. */
  enum Modifier {
    NONE,
    DECLARED,
    /** That of one branch of a choice, if PostgreSQL's planner can rule the others out. */
    CHOSEN
  }

  /** The column of a table that a value is. */
  record Origin(Scan scan, Column column) {}

  /** A search that all rows satisfy for which a condition is true. */
  record Finding(Scan scan, Scan.Search search) {}

  /** It needs no brackets around it. A numeric is a DECIMAL of exactly {@link #scale}. */
  final String sql;

  final Type type;

  private Bounds bounds = Bounds.PLAIN;
  private int scale;
  private @Nullable String shownScale;
  private boolean neverZero;
  private boolean variable;
  private @Nullable Collation collation;
  private int padding;
  private Modifier modifier = Modifier.NONE;
  private @Nullable Object constant;
  private @Nullable Origin origin;
  private List<Finding> findings = List.of();

  Value(Type type, String sql) {
    this.type = type;
    this.sql = capped(sql);
  }

  static Value of(Scan scan, Column column, String sql) {
    Value value = new Value(column.knownType(), sql);
    value.bounds = Objects.requireNonNullElse(column.bounds(), Bounds.PLAIN);
    value.scale = column.scale();
    value.variable = true;
    value.collation = column.collation();
    value.padding = column.padding();
    value.modifier = column.modifier() < 0 ? Modifier.NONE : Modifier.DECLARED;
    value.origin = new Origin(scan, column);
    return value;
  }

  static Value condition(String sql) {
    return new Value(Type.BOOL, "(" + sql + ")").variableIf(true);
  }

  /** Some operations repeat an operand, so nesting them could make the SQL grow exponentially. */
  static String capped(String sql) {
    TOO_COMPLEX.unless(sql.length() <= MAX_LENGTH);
    return sql;
  }

  /** Another expression with the same facts, but neither a known constant nor a table's column. */
  Value as(Type newType, String newSql) {
    Value value = new Value(newType, newSql);
    value.bounds = bounds;
    value.scale = scale;
    value.shownScale = shownScale;
    value.neverZero = neverZero;
    value.variable = variable;
    value.collation = collation;
    value.modifier = modifier;
    value.padding = newType == Type.BPCHAR ? padding : 0;
    return value;
  }

  Value as(String newSql) {
    return as(type, newSql);
  }

  /** The same value as the result of a subquery, whose scale is then another. */
  Value through(String newSql, Supplier<String> newShownScale) {
    Value value = as(newSql);
    value.shownScale = shownScale == null ? null : capped(newShownScale.get());
    return value;
  }

  private Value copy() {
    Value value = as(sql);
    value.constant = constant;
    value.origin = origin;
    value.findings = findings;
    return value;
  }

  Bounds bounds() {
    return bounds;
  }

  Value withBounds(Bounds newBounds) {
    Value value = copy();
    value.bounds = newBounds;
    return value;
  }

  int scale() {
    return scale;
  }

  /** A numeric in PostgreSQL has a scale of its own: a CASE may give 0 here and 0.00 there. */
  boolean hasVaryingScale() {
    return shownScale != null;
  }

  /** The engine's SQL for the digits that PostgreSQL shows after the point. */
  String shownScale() {
    return shownScale == null ? String.valueOf(scale) : shownScale;
  }

  Value withScale(int held, @Nullable String shown) {
    Value value = copy();
    value.scale = held;
    value.shownScale = shown == null ? null : capped(shown);
    return value;
  }

  boolean mayBeZero() {
    return !neverZero && bounds.low().signum() <= 0 && bounds.high().signum() >= 0;
  }

  Value neverZero() {
    Value value = copy();
    value.neverZero = true;
    return value;
  }

  /**
   * False if PostgreSQL's planner might reduce it to a constant other than null. For a condition,
   * see {@link Inputs#mayBeSimplified}.
   */
  boolean isVariable() {
    return variable;
  }

  Value variableIf(boolean isVariable) {
    Value value = copy();
    value.variable = isVariable;
    return value;
  }

  /** Null for the database's own. */
  @Nullable Collation collation() {
    return collation == null || collation.isDefault() ? null : collation;
  }

  Value withCollation(@Nullable Collation newCollation) {
    Value value = copy();
    value.collation = newCollation;
    return value;
  }

  Modifier modifier() {
    return modifier;
  }

  Value withModifier(Modifier newModifier) {
    Value value = copy();
    value.modifier = newModifier;
    return value;
  }

  int padding() {
    return padding;
  }

  /** A String, BigDecimal, LocalDateTime or the like, or {@link #NULL}; null unless constant. */
  @Nullable Object constant() {
    return constant;
  }

  boolean isNull() {
    return constant == NULL;
  }

  Value withConstant(Object known) {
    Value value = copy();
    value.constant = known;
    return value;
  }

  @Nullable Origin origin() {
    return origin;
  }

  List<Finding> findings() {
    return findings;
  }

  Value withFindings(List<Finding> found) {
    Value value = copy();
    value.findings = found;
    return value;
  }

  /** This condition, noted as a search if it is about a table's column. */
  Value searching(Value subject, boolean substring, List<String> terms) {
    Origin column = subject.origin;
    if (column == null || terms.isEmpty()) {
      return this;
    }
    Scan.Search search = new Scan.Search(column.column(), substring, terms);
    return withFindings(List.of(new Finding(column.scan(), search)));
  }
}
