package dev.firn.config;

import org.jspecify.annotations.Nullable;

/** The {@code firn.postgres.feed} settings. */
public record FeedSettings(boolean enabled, @Nullable String user, @Nullable String password) {
  @Override
  public String toString() {
    return "FeedSettings[enabled=" + enabled + ", user=" + user + "]";
  }
}
