package dev.firn.config;

import java.time.Duration;

/**
 * The {@code firn.queue} settings.
 *
 * @param limit 0 if there is no queue
 * @param timeout zero if a statement may wait for ever
 */
public record QueueSettings(int limit, Duration timeout) {
  public static final QueueSettings OFF = new QueueSettings(0, Duration.ZERO);
}
