package dev.firn.benchmark.work;

import java.sql.PreparedStatement;
import java.sql.Statement;
import java.util.function.LongFunction;

/** The ways in which applications send a query. */
public enum Style {
  REUSED("statement reused"),
  PREPARED_AGAIN("re-prepared"),
  LITERALS("literals");

  private final String label;

  Style(String label) {
    this.label = label;
  }

  public String caseName(Query query) {
    return query.name() + ", " + label;
  }

  public Workload overJdbc(Query query) {
    return switch (this) {
      case REUSED ->
          connection -> {
            PreparedStatement statement = connection.prepareStatement(query.text());
            return (n, sink) -> query.execute(statement, n, sink);
          };
      case PREPARED_AGAIN ->
          connection ->
              (n, sink) -> {
                try (PreparedStatement statement = connection.prepareStatement(query.text())) {
                  query.execute(statement, n, sink);
                }
              };
      case LITERALS ->
          connection -> {
            LongFunction<String> text = query.withLiterals();
            return (n, sink) -> {
              try (Statement statement = connection.createStatement()) {
                query.readAll(statement.executeQuery(text.apply(n)), sink);
              }
            };
          };
    };
  }
}
