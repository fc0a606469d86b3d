package dev.firn.model;

/** One database under the queue limit, at one moment. */
public record QueueLoad(Source source, int running, int queued) {}
