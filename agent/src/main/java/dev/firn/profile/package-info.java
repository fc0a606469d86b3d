/**
 * {@code firn.profile}: what the server says of slow queries, and of statements that hang.
 *
 * <p>This package decides when to ask and what an answer means; each vendor's {@link
 * dev.firn.vendor.Profiler} does the asking. A server's counters must be read before a query as
 * well as after it, so the first slow execution of a shape yields only its plan, and marks the
 * shape to be watched.
 */
package dev.firn.profile;
