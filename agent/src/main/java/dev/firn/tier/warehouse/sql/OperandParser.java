package dev.firn.tier.warehouse.sql;

import static dev.firn.tier.warehouse.sql.Obstacle.FUNCTION;
import static dev.firn.tier.warehouse.sql.Obstacle.OPERAND_TYPES;
import static dev.firn.tier.warehouse.sql.Obstacle.SYNTAX;

import dev.firn.sql.Dialect;
import dev.firn.sql.Token;
import dev.firn.sql.TokenType;
import dev.firn.tier.warehouse.sql.Expr.Aggregate;
import dev.firn.tier.warehouse.sql.Expr.Call;
import dev.firn.tier.warehouse.sql.Expr.Cast;
import dev.firn.tier.warehouse.sql.Expr.Literal;
import dev.firn.tier.warehouse.sql.Expr.Name;
import dev.firn.tier.warehouse.sql.Expr.Subquery;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Parses what operators stand between: constants, columns, calls, casts and brackets. */
final class OperandParser {
  private static final Set<String> AGGREGATES =
      Dialect.words("count sum avg min max bool_and bool_or");
  private static final Set<String> INTERVAL_FIELDS =
      Dialect.words("year month day hour minute second");
  private static final Pattern INTEGER = Pattern.compile("-?0*\\d{1,19}");

  private final Cursor in;
  private final Supplier<Expr> expression;
  private final Supplier<Select> select;

  /** Whether question marks stand for the literals too. */
  private final boolean masked;

  private boolean sawBackslash;

  OperandParser(Cursor in, Supplier<Expr> expression, Supplier<Select> select, boolean masked) {
    this.in = in;
    this.expression = expression;
    this.select = select;
    this.masked = masked;
  }

  boolean sawBackslash() {
    return sawBackslash;
  }

  static Literal number(String text) {
    int bits = INTEGER.matcher(text).matches() ? new BigInteger(text).bitLength() : Long.SIZE;
    Type type = bits < Integer.SIZE ? Type.INT4 : bits < Long.SIZE ? Type.INT8 : Type.NUMERIC;
    return new Literal(type, text);
  }

  Expr withCasts() {
    Expr expr = operand();
    while (in.take("::")) {
      expr = new Cast(expr, type());
    }
    return expr;
  }

  Expr operand() {
    return switch (in.peek(0).type()) {
      case NUMBER -> number(in.next().text());
      case STRING -> new Literal(Type.UNKNOWN, string());
      case PARAMETER -> in.placeholder();
      case WORD -> word();
      case QUOTED_NAME -> column();
      default -> {
        in.expect("(");
        yield in.closed(in.peek(0).is("select") ? new Subquery(select.get()) : expression.get());
      }
    };
  }

  private String string() {
    String text = in.next().text();
    if (masked && text.equals("?")) {
      return "1";
    }
    SYNTAX.unless(text.startsWith("'"));
    sawBackslash |= text.contains("\\");
    return text.substring(1, text.length() - 1).replace("''", "'");
  }

  private Expr word() {
    if (in.take("null")) {
      return Expr.NULL;
    }
    if (in.peek(0).is("true") || in.peek(0).is("false")) {
      return new Literal(Type.BOOL, in.next().value());
    }
    if (in.take("case")) {
      return choice();
    }
    if (in.take("exists", "(")) {
      return in.closed(new Call(Operation.EXISTS, new Subquery(select.get())));
    }
    if (in.take("cast", "(")) {
      Expr operand = expression.get();
      in.expect("as");
      return in.closed(new Cast(operand, type()));
    }
    Token after = in.peek(1);
    if (after.is("(")) {
      return call();
    }
    boolean typed =
        after.type() == TokenType.STRING
            || (masked && after.type() == TokenType.PARAMETER)
            || (in.peek(0).is("timestamp") && in.peek(2).is("time"));
    return typed ? typedLiteral() : column();
  }

  private Expr column() {
    String first = in.name();
    return in.take(".") ? new Name(first, in.label()) : new Name("", first);
  }

  private Expr typedLiteral() {
    Type type = type();
    SYNTAX.unless(masked || in.peek(0).type() == TokenType.STRING);
    String text = string();
    if (type == Type.INTERVAL && INTERVAL_FIELDS.contains(in.peek(0).keyword())) {
      text += " " + in.next().keyword();
    }
    return new Cast(new Literal(Type.UNKNOWN, text), type);
  }

  private Type type() {
    return switch (in.next().keyword()) {
      case "boolean", "bool" -> Type.BOOL;
      case "smallint", "int2" -> Type.INT2;
      case "integer", "int", "int4" -> Type.INT4;
      case "bigint", "int8" -> Type.INT8;
      case "numeric", "decimal" -> Type.NUMERIC;
      case "text" -> Type.TEXT;
      case "varchar" -> Type.VARCHAR;
      case "date" -> Type.DATE;
      case "timestamptz" -> Type.TIMESTAMPTZ;
      case "timestamp" ->
          !in.take("without", "time", "zone") && in.take("with", "time", "zone")
              ? Type.TIMESTAMPTZ
              : Type.TIMESTAMP;
      case "interval" -> Type.INTERVAL;
      case "uuid" -> Type.UUID;
      default -> throw OPERAND_TYPES.refusal();
    };
  }

  private Expr choice() {
    Expr subject = in.peek(0).is("when") ? null : expression.get();
    // The subject is repeated for each branch, and a constant there would be text.
    SYNTAX.unless(subject == null || subject instanceof Name);
    List<Expr> arguments = new ArrayList<>();
    while (in.take("when")) {
      Expr condition = expression.get();
      arguments.add(subject == null ? condition : new Call(Operation.EQUAL, subject, condition));
      in.expect("then");
      arguments.add(expression.get());
    }
    SYNTAX.unless(!arguments.isEmpty());
    arguments.add(in.take("else") ? expression.get() : Expr.NULL);
    in.expect("end");
    return new Call(Operation.CASE, arguments);
  }

  private Expr call() {
    String name = in.next().value();
    in.expect("(");
    if (AGGREGATES.contains(name)) {
      return aggregate(name);
    }
    Operation function = Operation.function(name);
    List<Expr> arguments = new ArrayList<>();
    if (function == Operation.EXTRACT) {
      arguments.add(new Literal(Type.UNKNOWN, in.name()));
      in.expect("from");
    }
    arguments.addAll(in.commaList(expression));
    if (function == Operation.SUBSTRING && arguments.size() == 1 && in.take("from")) {
      arguments.add(expression.get());
      if (in.take("for")) {
        arguments.add(expression.get());
      }
    }
    FUNCTION.unless(function.takes(arguments.size()));
    boolean cast = function == Operation.DATE && arguments.get(0) instanceof Literal;
    return in.closed(cast ? new Cast(arguments.get(0), Type.DATE) : new Call(function, arguments));
  }

  private Expr aggregate(String name) {
    boolean distinct = in.take("distinct");
    boolean star = !distinct && name.equals("count") && in.take("*");
    Expr argument = star ? null : expression.get();
    in.expect(")");
    Expr filter = in.take("filter", "(", "where") ? in.closed(expression.get()) : null;
    return new Aggregate(name, distinct, argument, filter);
  }
}
