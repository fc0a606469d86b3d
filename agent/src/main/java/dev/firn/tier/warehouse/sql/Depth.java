package dev.firn.tier.warehouse.sql;

import static dev.firn.tier.warehouse.sql.Obstacle.TOO_COMPLEX;

import dev.firn.tier.warehouse.sql.Expr.Aggregate;
import dev.firn.tier.warehouse.sql.Expr.Call;
import dev.firn.tier.warehouse.sql.Expr.Cast;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps a recursion off the end of the application's stack. */
final class Depth {
  private static final int MAX = 48;

  private int depth;

  <T> T deeper(Supplier<T> step) {
    TOO_COMPLEX.unless(++depth <= MAX);
    T result = step.get();
    depth--;
    return result;
  }

  /**
   * A chain such as {@code a + b + c} is read by a loop, but makes a tree as deep as it is long.
   */
  static void checkChain(Expr chain) {
    check(chain, 0);
  }

  private static void check(@Nullable Expr expr, int depth) {
    TOO_COMPLEX.unless(depth <= MAX);
    if (expr instanceof Cast cast) {
      check(cast.operand(), depth + 1);
    } else if (expr instanceof Aggregate call) {
      check(call.argument(), depth + 1);
      check(call.filter(), depth + 1);
    } else if (expr instanceof Call call) {
      call.arguments().forEach(argument -> check(argument, depth + 1));
    }
  }
}
