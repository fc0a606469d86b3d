package dev.firn.cache;

import static dev.firn.sql.Dialect.words;

import dev.firn.model.Reason;
import dev.firn.sql.Dialect;
import dev.firn.sql.Mentions;
import dev.firn.sql.Sql;
import dev.firn.sql.Tokens;
import dev.firn.vendor.Catalog;
import dev.firn.vendor.Findings;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Follows one statement through views, triggers, cascades and functions to the tables. */
final class Analysis implements Findings {
  private static final int MAX_PIECES = 200;
  private static final Set<String> BEFORE_STATEMENT =
      words("; : begin atomic then else loop repeat do");
  private static final Set<String> UNBOUNDED_VERBS =
      words(
          """
          alter call cluster commit copy create deallocate discard do drop explain grant import load
          prepare reassign refresh rename reset revoke rollback set truncate use
          """);

  private enum Role {
    EVALUATED,
    WRITTEN_THROUGH,
    ROUTINE
  }

  private record Piece(String text, Role role, boolean inRoutine) {}

  /** Each table read, with what its checksum is asked by; views have none and need none. */
  final Map<String, @Nullable String> tables = new HashMap<>();

  final Set<String> views = new HashSet<>();
  final Set<String> signals = new HashSet<>();

  private final Set<String> writes = new HashSet<>();
  private final Set<Piece> seen = new HashSet<>();
  private final Queue<Piece> waiting = new ArrayDeque<>();
  private final Dialect dialect;
  private @Nullable Reason refusal;
  private boolean inRoutine;
  private boolean runsRoutine;
  private boolean sideEffect;
  private boolean opaque;

  Analysis(Sql sql, Catalog catalog) throws SQLException {
    dialect = sql.dialect();
    Mentions mentions = sql.shape().mentions();
    sideEffect = mentions.locks();
    if (catalog.describesSchema(sql)) {
      tables.put(Table.SCHEMA, null);
    } else if (sql.shape().showsSchema()) {
      refusal = Reason.NOT_A_QUERY;
    } else {
      catalog.examine(sql.tokens(), mentions, false, this);
    }
    while (!waiting.isEmpty() && !opaque) {
      examine(waiting.remove(), catalog);
    }
  }

  @Nullable Reason refusal() {
    if (refusal == null && (opaque || !writes.isEmpty() || sideEffect)) {
      return opaque ? Reason.UNKNOWN_STATEMENT : Reason.VOLATILE;
    }
    return refusal == null && tables.isEmpty() ? Reason.NO_TABLE : refusal;
  }

  Plan.Effects effects() {
    return new Plan.Effects(Set.copyOf(writes), runsRoutine, sideEffect, opaque);
  }

  private void examine(Piece piece, Catalog catalog) throws SQLException {
    Tokens tokens = new Tokens(piece.text(), dialect);
    Mentions mentions = Mentions.of(tokens);
    if (!tokens.isReadable() || (piece.role() == Role.ROUTINE && isUnbounded(tokens))) {
      isOpaque();
      return;
    }
    if (mentions.locks() || (piece.role() == Role.ROUTINE && tokens.contains("lock"))) {
      refuse(Reason.LOCKING_READ);
      hasSideEffect();
    }
    if (mentions.looksVolatile()) {
      refuse(Reason.VOLATILE);
    }
    inRoutine = piece.inRoutine();
    boolean written = piece.role() == Role.WRITTEN_THROUGH;
    catalog.examine(tokens, written ? mentions.allWritten() : mentions, inRoutine, this);
  }

  /** Whether a body builds SQL, or holds a statement other than a query or plain DML. */
  private static boolean isUnbounded(Tokens tokens) {
    for (int i = 0; i < tokens.size(); i++) {
      boolean begins = i == 0 || BEFORE_STATEMENT.contains(tokens.keywordAt(i - 1));
      boolean setsColumn = tokens.at(i).is("set") && tokens.at(i + 1).is("new");
      if (tokens.keywordAt(i).equals("execute")
          || (begins && !setsColumn && UNBOUNDED_VERBS.contains(tokens.keywordAt(i)))) {
        return true;
      }
    }
    return false;
  }

  private void add(String text, Role role) {
    Piece piece = new Piece(text, role, inRoutine || role == Role.ROUTINE);
    if (seen.add(piece)) {
      waiting.add(piece);
      opaque |= seen.size() > MAX_PIECES;
    }
  }

  @Override
  public void reads(String table, @Nullable String checksumName) {
    tables.put(table, checksumName);
  }

  @Override
  public void dependsOn(String signal) {
    signals.add(signal);
  }

  @Override
  public void readsView(String view, String definition) {
    views.add(view);
    add(definition, Role.EVALUATED);
  }

  @Override
  public void writes(String table) {
    writes.add(table);
  }

  @Override
  public void writesThrough(String definition) {
    add(definition, Role.WRITTEN_THROUGH);
  }

  @Override
  public void evaluates(String sql) {
    add(sql, Role.EVALUATED);
  }

  @Override
  public void runsRoutine(String body) {
    runsRoutine = true;
    add(body, Role.ROUTINE);
  }

  @Override
  public void hasSideEffect() {
    sideEffect = true;
  }

  @Override
  public void isOpaque() {
    opaque = true;
  }

  @Override
  public void refuse(Reason reason) {
    refusal = refusal == null ? reason : refusal;
  }
}
