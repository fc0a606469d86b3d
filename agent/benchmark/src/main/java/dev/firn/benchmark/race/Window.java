package dev.firn.benchmark.race;

import java.io.Serializable;

/**
 * One turn of repeated calls. All figures but the count are per call.
 *
 * @param micros elapsed time on the calling thread
 * @param bytes allocated by the calling thread
 * @param bytesInAllThreads allocated by the whole JVM, so that work handed off still shows
 */
public record Window(long calls, double micros, double bytes, double bytesInAllThreads)
    implements Serializable {}
