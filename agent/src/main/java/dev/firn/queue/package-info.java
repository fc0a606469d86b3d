/**
 * The queue limit: a cap on the statements that run at once on each database.
 *
 * <p>A running statement may be waiting for a lock, so whoever may hold one must never wait for its
 * place. Such a statement runs at once, over the cap. Where the holder waits for something that
 * Firn cannot see, such as another thread, the line stalls, and is then widened.
 */
package dev.firn.queue;
