/**
 * {@code LAST_QUERY_ID}, {@code RESULT_SCAN} and {@code DESCRIBE RESULT}. Firn evaluates none of a
 * query: it sends the database the same query with the kept rows bound as data, and replays the
 * answer on the application's statement.
 */
package dev.firn.scan;
