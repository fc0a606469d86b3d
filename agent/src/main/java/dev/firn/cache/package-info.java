/**
 * The result cache, the same for every vendor.
 *
 * <p>Each call of the application takes a {@link dev.firn.cache.Turn} on its connection's {@link
 * dev.firn.cache.Session}. The {@code Planner} says what the statement reads and writes, a {@code
 * Lookup} finds or stores the result, and {@code Freshness} decides whether it may be served.
 *
 * <p>Nothing is searched or removed when data changes. Each database's {@code Ledger} notes when
 * Firn learnt of a change, which is never before readers could see it; each result notes when its
 * query was sent. A result is dead once a change to one of its tables is as late as that. All these
 * times are on the {@link System#nanoTime} clock, and every tie counts against the result.
 */
package dev.firn.cache;
