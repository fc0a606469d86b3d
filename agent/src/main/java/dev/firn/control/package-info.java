/**
 * Starts Firn in a JVM, and changes or ends it on request.
 *
 * <p>Commands arrive on a Unix socket that only the JVM's own user can reach: one {@link
 * dev.firn.control.Request} and one {@link dev.firn.control.Reply} per connection. Only loading the
 * agent needs the JVM's attach mechanism, so all else works where that is switched off.
 */
package dev.firn.control;
