package dev.firn.model;

import org.jspecify.annotations.Nullable;

/**
 * What may be shown of a statement: no literal and no comment is left in it. Statements that differ
 * only in those, in white space or in the length of an {@code IN} list have the same id.
 *
 * @param id 16 hex digits, the same in every JVM
 * @param text the masked SQL, cut to a bounded length
 * @param operation the leading keyword in upper case, from a closed list
 * @param table the first table that the statement names
 * @param procedure the stored procedure that it calls
 */
public record Query(
    String id,
    String text,
    @Nullable String operation,
    @Nullable String table,
    @Nullable String procedure) {

  public Query(String id, String text, @Nullable String operation, @Nullable String table) {
    this(id, text, operation, table, null);
  }

  /** What the operation is applied to. */
  public @Nullable String target() {
    return procedure != null ? procedure : table;
  }
}
