package dev.firn.it.history;

import dev.firn.it.history.Family.Query;
import java.util.List;

/** An actor under the agent, whose reads are checked. */
abstract class Reader extends Actor {
  Reader(String name) {
    super(name);
  }

  final List<String> read(Query query) {
    return answer(query.sql(), query.parameters());
  }

  final List<String> readUncached(Query query) {
    return answer("/* firn:no-cache */ " + query.sql(), query.parameters());
  }

  abstract List<String> answer(String sql, List<Object> parameters);
}
