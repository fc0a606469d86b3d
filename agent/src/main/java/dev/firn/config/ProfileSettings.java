package dev.firn.config;

import java.time.Duration;

/** The {@code firn.profile} settings. */
public record ProfileSettings(boolean enabled, Duration minDuration) {}
