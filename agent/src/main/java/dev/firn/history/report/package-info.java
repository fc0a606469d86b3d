/**
 * What the history shows, as immutable records. None holds a row, a literal or a bind value, but
 * their text (SQL, table, thread and class names) is the application's and needs escaping.
 */
package dev.firn.history.report;
