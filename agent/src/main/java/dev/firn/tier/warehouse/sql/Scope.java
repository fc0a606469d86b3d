package dev.firn.tier.warehouse.sql;

import static dev.firn.tier.warehouse.sql.Obstacle.RELATION;

import dev.firn.tier.warehouse.sql.Expr.Aggregate;
import dev.firn.tier.warehouse.sql.Expr.Call;
import dev.firn.tier.warehouse.sql.Expr.Cast;
import dev.firn.tier.warehouse.sql.Expr.Field;
import dev.firn.tier.warehouse.sql.Expr.Name;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The relations whose columns an expression can name. */
record Scope(List<Scope.Relation> relations) {
  record Relation(String alias, List<Field> fields) {}

  Scope with(Scope other) {
    List<Relation> both = Stream.concat(relations.stream(), other.relations.stream()).toList();
    RELATION.unless(both.stream().map(Relation::alias).distinct().count() == both.size());
    return new Scope(both);
  }

  /** All columns of the relation with this alias, or of all relations for an empty one. */
  List<Field> fields(String alias) {
    return relations.stream()
        .filter(relation -> alias.isEmpty() || relation.alias.equals(alias))
        .flatMap(relation -> relation.fields.stream())
        .toList();
  }

  /** Null if the name can only mean a column of an outer query. */
  @Nullable Field find(Name name) {
    Field found = null;
    boolean tableIsHere = false;
    for (Relation relation : relations) {
      boolean named = relation.alias.equals(name.table());
      tableIsHere |= named;
      for (Field field : named || name.table().isEmpty() ? relation.fields : List.<Field>of()) {
        if (field.name().equals(name.name())) {
          RELATION.unless(found == null);
          found = field;
        }
      }
    }
    RELATION.unless(found != null || !tableIsHere);
    return found;
  }

  /** The expression with its columns resolved, so that all spellings of them are equal. */
  Expr resolved(Expr expr) {
    if (expr instanceof Name name) {
      return Objects.requireNonNullElse(find(name), expr);
    }
    if (expr instanceof Cast cast) {
      return new Cast(resolved(cast.operand()), cast.type());
    }
    if (expr instanceof Call call) {
      return new Call(call.operation(), call.arguments().stream().map(this::resolved).toList());
    }
    if (expr instanceof Aggregate call && call.argument() != null) {
      return new Aggregate(call.name(), call.distinct(), resolved(call.argument()), call.filter());
    }
    return expr;
  }
}
