package dev.firn.jdbc;

import dev.firn.bridge.Hooks;
import dev.firn.cache.Forecast;
import dev.firn.cache.ResultCache;
import dev.firn.config.ProfileSettings;
import dev.firn.config.QueueSettings;
import dev.firn.history.History;
import dev.firn.log.Faults;
import dev.firn.model.QueueLoad;
import dev.firn.model.Recorder;
import dev.firn.profile.Profile;
import dev.firn.queue.Queue;
import dev.firn.scan.Scans;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the calls work with while Firn is on, as the settings have it now. */
public final class Parts {
  final Drivers drivers;
  final Recorder recorder;
  final History history;
  final Registry registry;
  final Cursors cursors;
  final Forecast forecast = new Forecast();

  /** Null in {@code observe} mode. */
  volatile @Nullable ResultCache cache;

  /** Null unless there is a queue limit. */
  volatile @Nullable Queue queue;

  /** Null unless {@code firn.profile} is on. */
  volatile @Nullable Profile profile;

  /** Null unless results are kept for {@code RESULT_SCAN}. */
  volatile @Nullable Scans scans;

  /** Null once every call that began before Firn listened has ended. */
  private volatile @Nullable Stragglers stragglers;

  private final Hooks hooks;
  private boolean knowsStragglers;
  volatile boolean keepsLogins;

  public Parts(Drivers drivers, Recorder recorder, History history) {
    this.drivers = drivers;
    this.stragglers = new Stragglers(drivers);
    this.recorder = recorder;
    this.history = history;
    this.registry = new Registry(drivers);
    this.cursors = new Cursors(recorder, history);
    this.hooks = new JdbcHooks(this);
  }

  /** From now on, the advice in the drivers reports here. */
  public void listen() {
    Hooks.current = hooks;
    checkStragglers();
  }

  public synchronized void use(@Nullable ResultCache newCache) {
    if (newCache != null) {
      newCache.suspendBounds(stragglers != null);
    }
    boolean keepsResults = newCache != null && newCache.keepsResults();
    scans = keepsResults ? Objects.requireNonNullElseGet(scans, Scans::new) : null;
    cache = newCache;
    registry.forgetSessions();
  }

  /** Called by one thread at a time. */
  public void limit(QueueSettings settings) {
    Queue current = queue;
    if (current != null) {
      current.apply(settings);
    }
    queue = settings.limit() == 0 ? null : current == null ? new Queue(settings) : current;
  }

  /** Says whether Firn may have to open connections of its own. */
  public void keepLogins(boolean wanted) {
    keepsLogins = wanted;
  }

  /** Called by one thread at a time. */
  public void profile(ProfileSettings settings) {
    Profile current = profile;
    if (current == null || !current.settings.equals(settings)) {
      profile = settings.enabled() ? new Profile(settings, history) : null;
    }
  }

  public List<QueueLoad> queueLoads() {
    Queue current = queue;
    return current == null ? List.of() : current.loads();
  }

  /** Called by one thread, about once a second. */
  public void keepHouse() {
    checkStragglers();
    registry.expunge();
    cursors.endIdle();
    Queue current = queue;
    if (current != null) {
      current.keepHouse();
    }
    Profile profiling = profile;
    if (profiling != null) {
      profiling.keepHouse();
    }
  }

  /** Only the cache needs to know, and stacks cost a pause. */
  private synchronized void checkStragglers() {
    Stragglers waitedFor = stragglers;
    ResultCache current = cache;
    if (waitedFor == null || current == null || Hooks.current != hooks) {
      return;
    }
    if (!knowsStragglers) {
      waitedFor.find();
      knowsStragglers = true;
    }
    if (waitedFor.areGone()) {
      current.mayHaveWritten();
      current.suspendBounds(false);
      stragglers = null;
    }
  }

  public void close() {
    use(null);
    limit(QueueSettings.OFF);
    cursors.endAll();
    history.forgetConnections();
  }

  /** This thread is in no call that Firn has missed. */
  void outermostCallBegins() {
    Stragglers waitedFor = stragglers;
    if (waitedFor != null && cache != null) {
      waitedFor.callBegins();
    }
  }

  /** Never throws, since the call's own outcome has yet to reach the application. */
  void lostTrack() {
    try {
      wroteAside(null);
      registry.disturbAll();
    } catch (Throwable e) {
      Faults.report(JdbcHooks.COMPONENT, e);
    }
  }

  void wroteAside(@Nullable Object session) {
    ResultCache current = cache;
    if (current != null) {
      if (session != null) {
        registry.disturb(session);
      }
      current.mayHaveWritten();
    }
  }
}
