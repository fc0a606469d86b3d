package dev.firn.config;

import org.jspecify.annotations.Nullable;

/**
 * The {@code firn.shared.*} settings. The tier is on if there is a URL.
 *
 * @param password for Redis, in place of the one in the URL
 */
public record SharedSettings(
    @Nullable RedisUrl url, @Nullable String password, @Nullable String secret) {

  @Override
  public String toString() {
    return "SharedSettings[url=" + url + "]";
  }
}
