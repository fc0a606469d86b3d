package dev.firn.history.report;

import dev.firn.model.Labelled;
import dev.firn.model.Query;
import dev.firn.model.Reason;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Whether one statement can be cached.
 *
 * @param reason null if it can
 * @param why in plain words, which also say what the verdict rests on
 * @param tables that it reads, as far as the basis tells
 * @param seen how it has fared in this JVM; null if it has not run
 */
public record Verdict(
    Query query,
    boolean cacheable,
    @Nullable Reason reason,
    Basis basis,
    String why,
    List<String> tables,
    Advice.@Nullable Item seen) {

  /** What the verdict rests on. */
  public enum Basis implements Labelled {
    /** The text alone: the catalog may yet rule it out. */
    TEXT,
    /** What the database's catalog said when the statement last ran in {@code cache} mode. */
    CATALOG
  }
}
