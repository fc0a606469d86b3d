/**
 * Answers new queries from local copies of PostgreSQL's columns, on embedded DuckDB.
 *
 * <p>{@link dev.firn.tier.warehouse.Warehouse} is the tier, and an {@code Attempt} follows one
 * query through it. A {@code Stock} keeps one table's copies and decides when another will pay. The
 * {@code Builder} makes them in the background, in the {@code Engine}.
 */
package dev.firn.tier.warehouse;
