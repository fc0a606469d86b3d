package dev.firn.it.history;

import java.util.HashSet;
import java.util.Random;
import java.util.Set;

/** A party to a history. This base drives its transactions with SQL alone. */
abstract class Actor {
  /** The families written by the open transaction, which nobody else may write meanwhile. */
  final Set<Family> held = new HashSet<>();

  boolean inTransaction;

  /** Such a transaction only reads, and must be given no answer from outside its snapshot. */
  boolean inSnapshot;

  private final String name;
  private boolean hasSavepoint;

  Actor(String name) {
    this.name = name;
  }

  abstract void run(String sql) throws Exception;

  /** Returns what it did, for the record. */
  String write(Family family, Random random) throws Exception {
    String sql = family.write(random);
    run(sql);
    return sql;
  }

  void begin(Random random) throws Exception {
    run("begin");
  }

  void finish(boolean commit, Random random) throws Exception {
    run(commit ? "commit" : "rollback");
  }

  /** Sets a savepoint, or goes back to the one that is set. */
  final String savepoint() throws Exception {
    String sql = hasSavepoint ? "rollback to savepoint s" : "savepoint s";
    run(sql);
    hasSavepoint = !hasSavepoint;
    return sql;
  }

  final void forgetTransaction() {
    inTransaction = false;
    inSnapshot = false;
    hasSavepoint = false;
    held.clear();
  }

  @Override
  public String toString() {
    return name;
  }
}
