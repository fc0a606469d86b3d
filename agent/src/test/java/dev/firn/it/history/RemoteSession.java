package dev.firn.it.history;

import dev.firn.it.fleet.Member;
import dev.firn.it.harness.Database;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;

/** A {@link Session} in one JVM of a fleet. If that JVM is restarted, it connects again. */
final class RemoteSession extends Reader {
  private interface Step<T> extends Serializable {
    T take(Session session) throws Exception;
  }

  /** In the child. */
  private static final Map<String, Session> SESSIONS = new ConcurrentHashMap<>();

  private final Member member;
  private final Database db;

  RemoteSession(String name, Member member, Database db) {
    super(name);
    this.member = member;
    this.db = db;
  }

  @Override
  List<String> answer(String sql, List<Object> parameters) {
    try {
      return there(session -> session.answer(sql, parameters));
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  void run(String sql) throws Exception {
    there(
        session -> {
          session.run(sql);
          return null;
        });
  }

  @Override
  String write(Family family, Random random) throws Exception {
    String name = family.name();
    long seed = random.nextLong();
    return there(session -> session.write(new Family(name, false), new Random(seed)));
  }

  @Override
  void begin(Random random) throws Exception {
    long seed = random.nextLong();
    inSnapshot =
        there(
            session -> {
              session.forgetTransaction();
              session.begin(new Random(seed));
              return session.inSnapshot;
            });
  }

  @Override
  void finish(boolean commit, Random random) throws Exception {
    long seed = random.nextLong();
    there(
        session -> {
          session.finish(commit, new Random(seed));
          return null;
        });
  }

  private <T> T there(Step<T> step) throws Exception {
    Database database = db;
    String key = this + " of " + db.name();
    return member
        .jvm()
        .call(
            () -> {
              if (!SESSIONS.containsKey(key)) {
                SESSIONS.put(key, new Session(key, database));
              }
              return step.take(SESSIONS.get(key));
            });
  }
}
