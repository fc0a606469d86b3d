/**
 * Translates PostgreSQL's SQL to DuckDB's, where the two can be shown to answer alike.
 *
 * <p>{@link dev.firn.tier.warehouse.sql.Query} parses an allowed part of the syntax. For each
 * execution, a {@code Block} resolves one {@code SELECT}, and {@code Expressions} gives each of its
 * expressions a {@code Value}: the engine's SQL, PostgreSQL's type, and bounds. No text of the
 * application's reaches the engine except as a literal that {@code Constants} wrote.
 *
 * <p>Which rows PostgreSQL evaluates an expression on depends on its plan. So an overflow or a
 * division by zero must be ruled out for all rows, by the bounds of the columns, or else stand in
 * the outermost select list, where {@code Hazards} looks for it while the query runs.
 */
package dev.firn.tier.warehouse.sql;
