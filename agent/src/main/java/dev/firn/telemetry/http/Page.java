package dev.firn.telemetry.http;

import java.io.IOException;

/** What the server answers at one path. */
public interface Page {
  Response get(Request request) throws IOException;

  /** Whether anyone who can reach the port may read this page. */
  default boolean isPublic() {
    return false;
  }
}
