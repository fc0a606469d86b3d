package dev.firn.config;

import dev.firn.model.Labelled;

/** How much Firn does. */
public enum Mode implements Labelled {
  OBSERVE,
  CACHE,
  OFF
}
