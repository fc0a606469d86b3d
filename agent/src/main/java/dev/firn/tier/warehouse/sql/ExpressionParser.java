package dev.firn.tier.warehouse.sql;

import static dev.firn.tier.warehouse.sql.Obstacle.SYNTAX;
import static java.util.Objects.requireNonNull;

import dev.firn.tier.warehouse.sql.Expr.Call;
import dev.firn.tier.warehouse.sql.Expr.Literal;
import dev.firn.tier.warehouse.sql.Expr.Placeholder;
import dev.firn.tier.warehouse.sql.Expr.Subquery;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Parses operators by PostgreSQL's precedence, from the loosest down. */
final class ExpressionParser {
  private static final Operation[] COMPARISONS = {
    Operation.EQUAL, Operation.UNEQUAL, Operation.LESS,
    Operation.AT_MOST, Operation.GREATER, Operation.AT_LEAST
  };

  private final Cursor in;
  private final Depth depth;
  private final Supplier<Select> select;
  private final OperandParser operands;

  ExpressionParser(Cursor in, Depth depth, Supplier<Select> select, boolean masked) {
    this.in = in;
    this.depth = depth;
    this.select = select;
    this.operands = new OperandParser(in, this::nested, select, masked);
  }

  /** An expression that a clause holds. */
  Expr whole() {
    Expr expr = nested();
    Depth.checkChain(expr);
    return expr;
  }

  Expr constant() {
    Expr expr = operands.operand();
    SYNTAX.unless(expr instanceof Literal || expr instanceof Placeholder);
    return expr;
  }

  boolean sawBackslash() {
    return operands.sawBackslash();
  }

  private Expr nested() {
    return depth.deeper(() -> list(Operation.OR, () -> list(Operation.AND, this::negation)));
  }

  private Expr list(Operation connective, Supplier<Expr> term) {
    List<Expr> terms = new ArrayList<>();
    do {
      terms.add(term.get());
    } while (in.take(connective == Operation.OR ? "or" : "and"));
    return terms.size() == 1 ? terms.get(0) : new Call(connective, terms);
  }

  private Expr negation() {
    return in.take("not") ? new Call(Operation.NOT, depth.deeper(this::negation)) : test();
  }

  private Expr test() {
    Expr left = comparison();
    if (!in.take("is")) {
      return left;
    }
    boolean negated = in.take("not");
    if (in.take("distinct", "from")) {
      return negatedIf(negated, new Call(Operation.IS_DISTINCT, left, concatenation()));
    }
    Operation test =
        switch (in.next().keyword()) {
          case "null" -> Operation.IS_NULL;
          case "true" -> Operation.IS_TRUE;
          case "false" -> Operation.IS_FALSE;
          default -> throw SYNTAX.refusal();
        };
    return negatedIf(negated, new Call(test, left));
  }

  private Expr comparison() {
    Expr left = membership();
    Operation comparison = in.takeOperator(COMPARISONS);
    return comparison == null ? left : new Call(comparison, left, membership());
  }

  private Expr membership() {
    Expr left = concatenation();
    boolean negated = in.take("not");
    if (in.take("between")) {
      Expr low = concatenation();
      in.expect("and");
      return negatedIf(negated, new Call(Operation.BETWEEN, left, low, concatenation()));
    }
    if (in.take("in", "(")) {
      return negatedIf(negated, in.closed(among(left)));
    }
    Operation like = in.take("like") ? Operation.LIKE : in.take("ilike") ? Operation.ILIKE : null;
    if (like != null) {
      Expr pattern = concatenation();
      Expr escape = in.take("escape") ? concatenation() : new Literal(Type.UNKNOWN, "\\");
      return negatedIf(negated, new Call(like, left, pattern, escape));
    }
    SYNTAX.unless(!negated);
    return left;
  }

  private Expr among(Expr left) {
    if (in.peek(0).is("select")) {
      return new Call(Operation.IN_QUERY, left, new Subquery(select.get()));
    }
    List<Expr> arguments = in.commaList(this::nested);
    // In more brackets it is still a set of rows, and an empty one is not a null.
    SYNTAX.unless(arguments.size() > 1 || !(arguments.get(0) instanceof Subquery));
    arguments.add(0, left);
    return new Call(Operation.IN, arguments);
  }

  private static Expr negatedIf(boolean negated, Expr expr) {
    return negated ? new Call(Operation.NOT, expr) : expr;
  }

  private Expr concatenation() {
    return chain(this::sum, Operation.CONCATENATE);
  }

  private Expr sum() {
    return chain(this::product, Operation.ADD, Operation.SUBTRACT);
  }

  private Expr product() {
    return chain(this::signed, Operation.MULTIPLY, Operation.DIVIDE, Operation.REMAINDER);
  }

  private Expr chain(Supplier<Expr> operand, Operation... operators) {
    Expr left = operand.get();
    for (Operation next = in.takeOperator(operators);
        next != null;
        next = in.takeOperator(operators)) {
      left = new Call(next, left, operand.get());
    }
    return left;
  }

  /** A sign is part of a number, and so decides with it what its type is. */
  private Expr signed() {
    if (in.takeOperator(Operation.SUBTRACT) == null) {
      return operands.withCasts();
    }
    Expr operand = depth.deeper(this::signed);
    if (operand instanceof Literal literal && literal.type().isExact()) {
      String digits = requireNonNull(literal.text());
      return OperandParser.number(digits.startsWith("-") ? digits.substring(1) : "-" + digits);
    }
    return new Call(Operation.NEGATE, operand);
  }
}
