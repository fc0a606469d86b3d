package dev.firn.model;

import java.time.Duration;

/** The executions that one tier has answered, and the time that they took. */
public record Answered(Tier tier, long executions, Duration time) {
  Answered plus(Answered more) {
    return new Answered(tier, executions + more.executions, time.plus(more.time));
  }
}
