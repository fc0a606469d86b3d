package dev.firn.profile;

import dev.firn.log.Faults;
import dev.firn.model.Execution;
import dev.firn.model.Recorder;
import dev.firn.model.ServerTier;
import dev.firn.vendor.Evidence;
import dev.firn.vendor.Surveyor;
import dev.firn.vendor.Wire;
import java.util.Map;

/** What a {@link Surveyor} found after one statement, about it and those before it. */
public final class Survey {
  private final Profile profile;
  private final Execution latest;
  private Map<Execution, Evidence> found = Map.of();

  /** Takes a sample if one is due. The statement has succeeded, and is not recorded yet. */
  public Survey(Profile profile, Surveyor surveyor, Wire wire, Execution latest) {
    this.profile = profile;
    this.latest = latest;
    try {
      surveyor.note(wire, latest);
      if (profile.takeSample(latest.source)) {
        found = surveyor.sample(wire);
      }
    } catch (Throwable e) { // A deep plan can overflow the stack, and the call must still end.
      Faults.report("profile", e);
    }
    Evidence evidence = found.get(latest);
    ServerTier tier = evidence == null ? null : Reading.tierOf(evidence);
    if (tier != null) {
      latest.servedBy(tier);
    }
  }

  /** The history must have the statement by now. */
  public void publish(Recorder recorder) {
    found.forEach(
        (execution, evidence) -> {
          ServerTier tier = Reading.tierOf(evidence);
          if (tier != null && execution != latest) {
            recorder.servedEarlier(execution, tier);
          }
          profile.history.attach(execution, Reading.of(evidence));
        });
  }
}
