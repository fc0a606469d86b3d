package dev.firn.config;

import org.jspecify.annotations.Nullable;

/**
 * The {@code firn.http.*} settings.
 *
 * @param port 0 for any free port
 */
public record HttpSettings(String host, int port, @Nullable String token) {
  @Override
  public String toString() {
    return "HttpSettings[host=" + host + ", port=" + port + "]";
  }
}
