package dev.firn.it.history;

import dev.firn.it.harness.Database;
import dev.firn.it.harness.Task;
import dev.firn.it.harness.Vendor;
import dev.firn.it.history.Family.Query;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Random;

/**
 * A random history of reads, writes, transactions and DDL, in which each read is compared with the
 * database's answer to the same connection. One thread takes all the steps, so a seed repeats them.
 */
final class History {
  static final String WRONG = "Wrong answer";

  private static final int SESSIONS = 4;
  private static final int STEPS_SHOWN = 25;

  private final List<Family> families =
      List.of(new Family("a", true), new Family("b", false), new Family("c", false));
  private final List<Query> queries = families.stream().flatMap(f -> f.queries().stream()).toList();
  private final List<Reader> sessions;
  private final List<Actor> actors = new ArrayList<>();
  private final Deque<String> steps = new ArrayDeque<>();
  private final Vendor vendor;
  private final long seed;
  private final Random random;
  private final Grace grace;

  History(Database db, long seed, Duration staleness) throws Exception {
    this(db, seed, staleness, sessionsOn(db));
  }

  History(Database db, long seed, Duration staleness, List<Reader> sessions) throws Exception {
    this.sessions = sessions;
    this.seed = seed;
    vendor = db.vendor();
    random = new Random(seed);
    for (Family family : families) {
      db.outside(family.schema(vendor).toArray(String[]::new));
    }
    actors.addAll(sessions);
    actors.add(
        new Actor("outsider") {
          @Override
          void run(String sql) throws Exception {
            db.outside(sql);
          }
        });
    grace = new Grace(staleness, new Session("observer", db));
  }

  private static List<Reader> sessionsOn(Database db) throws SQLException {
    List<Reader> sessions = new ArrayList<>();
    for (int i = 0; i < SESSIONS; i++) {
      sessions.add(new Session("session " + i, db));
    }
    return sessions;
  }

  void play(int reads) throws Exception {
    for (int read = 0; read < reads; read++) {
      // Changes come in bursts, so that entries live to be hit and transactions still interleave.
      if (random.nextInt(40) == 0) {
        for (int burst = random.nextInt(6); burst >= 0; burst--) {
          change(pick(actors));
        }
      }
      check(read, pick(sessions), pick(queries));
    }
  }

  /** Has every session read every query. */
  void checkAll() {
    sessions.forEach(session -> queries.forEach(query -> check(0, session, query)));
  }

  void commitAll() throws Exception {
    for (Actor actor : actors) {
      if (actor.inTransaction) {
        finish(actor, true);
      }
    }
  }

  private void check(int number, Reader session, Query query) {
    long began = System.nanoTime();
    List<String> answer = session.read(query);
    List<String> truth = session.readUncached(query);
    boolean mayLag = !session.inSnapshot && !session.held.contains(query.family());
    if (!answer.equals(truth) && !(mayLag && grace.excuses(query, answer, began))) {
      throw new AssertionError(
          "%s at read %d of seed %d: %s got %s for %s, but the database says %s. Before that:%n%s"
              .formatted(
                  WRONG, number, seed, session, answer, query, truth, String.join("\n", steps)));
    }
  }

  private void change(Actor actor) throws Exception {
    int dice = random.nextInt(100);
    if (!actor.inTransaction) {
      if (dice < 2) {
        alter(actor, pick(families));
      } else if (dice < 40) {
        actor.begin(random);
        actor.inTransaction = true;
        note(actor, actor.inSnapshot ? "begin a snapshot" : "begin");
      } else {
        write(actor, pick(families));
      }
    } else if (dice < 40 || actor.inSnapshot) {
      finish(actor, random.nextInt(4) > 0);
    } else if (dice < 55) {
      attempt(actor, () -> note(actor, actor.savepoint()));
    } else {
      write(actor, pick(families));
    }
  }

  private void write(Actor actor, Family family) throws Exception {
    if (actors.stream().anyMatch(other -> other != actor && blocks(other, family))) {
      return;
    }
    Task write = () -> attempt(actor, () -> note(actor, actor.write(family, random)));
    if (actor.inTransaction) {
      actor.held.add(family);
      write.run();
    } else {
      committing(actor, List.of(family), write);
    }
  }

  private boolean blocks(Actor actor, Family family) {
    return vendor == Vendor.SQLITE ? !actor.held.isEmpty() : actor.held.contains(family);
  }

  private void finish(Actor actor, boolean commit) throws Exception {
    note(actor, commit ? "commit" : "rollback");
    committing(actor, actor.held, () -> actor.finish(commit, random));
    actor.forgetTransaction();
  }

  /** DDL would wait for the locks of open transactions, so those end first. */
  private void alter(Actor actor, Family family) throws Exception {
    commitAll();
    for (String sql : family.ddl(random, vendor)) {
      note(actor, sql);
      committing(actor, List.of(family), () -> actor.run(sql));
    }
  }

  private void committing(Actor actor, Collection<Family> changed, Task commit) throws Exception {
    grace.watch(changed, !(actor instanceof Reader), commit);
  }

  /** Goes on after the failures that a history provokes on purpose, and after no other. */
  private void attempt(Actor actor, Task step) throws Exception {
    try {
      step.run();
    } catch (SQLException e) {
      String failure = e.getSQLState() + " " + e.getMessage();
      if (!failure.matches("(?s)(23|25P02).*|.*SQLITE_(CONSTRAINT|BUSY).*")) {
        throw e;
      }
      note(actor, "failed: " + failure.lines().findFirst().orElseThrow());
    }
  }

  private void note(Actor actor, String step) {
    steps.addLast("  " + actor + ": " + step);
    if (steps.size() > STEPS_SHOWN) {
      steps.removeFirst();
    }
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
