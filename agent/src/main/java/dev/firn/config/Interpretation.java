package dev.firn.config;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** What a layer's text means. A bad value gives way to the default, and is noted as a problem. */
record Interpretation(Settings settings, List<Problem> problems, boolean cachingRefused) {
  static final String SAMPLER = "otel.traces.sampler";

  static Interpretation of(Layer layer) {
    Reader reader = new Reader(layer.values, new ArrayList<>(layer.problems));
    Mode mode = reader.read(Name.MODE, Values::mode).orElse(Mode.OBSERVE);
    CacheSettings cache = reader.cache();
    List<String> drivers = reader.read(Name.DRIVERS, Values::packages).orElse(List.of());
    HttpSettings http = reader.http();
    FeedSettings feed = reader.feed();
    QueueSettings queue = reader.queue();
    ProfileSettings profile = reader.profile();
    WarehouseSettings warehouse = reader.warehouse();
    SharedSettings shared = reader.shared();
    Map<String, String> otel = reader.otel(layer.otel);
    boolean refused =
        mode == Mode.CACHE && reader.problems().stream().anyMatch(Problem::stopsCaching);
    Settings settings =
        new Settings(
            refused ? Mode.OBSERVE : mode,
            cache,
            drivers,
            http,
            feed,
            queue,
            profile,
            warehouse,
            shared,
            otel);
    return new Interpretation(settings, reader.problems(), refused);
  }

  private record Reader(Map<Name, String> values, List<Problem> problems) {
    CacheSettings cache() {
      boolean autoCost = "auto".equalsIgnoreCase(values.get(Name.MIN_COST));
      return new CacheSettings(
          read(Name.STALENESS, Values::duration).orElse(Duration.ZERO),
          read(Name.VERIFY, Values::share).orElse(0.0),
          autoCost ? null : read(Name.MIN_COST, Values::duration).orElse(null),
          read(Name.MAX_SIZE, Values::heapBytes).orElse(Runtime.getRuntime().maxMemory() / 20),
          read(Name.IDLE, Values::duration).orElse(Duration.ofHours(24)),
          read(Name.MAX_AGE, Values::duration).orElse(Duration.ofDays(31)),
          read(Name.KEPT_SIZE, Values::heapBytes).orElse(0L),
          new Rules(
              read(Name.INCLUDE, Rules::selectors).orElse(List.of()),
              read(Name.EXCLUDE, Rules::selectors).orElse(List.of()),
              read(Name.STALENESS_FOR, Rules::bounds).orElse(List.of())));
    }

    HttpSettings http() {
      return new HttpSettings(
          text(Name.HTTP_HOST).orElse("127.0.0.1"),
          read(Name.HTTP_PORT, Values::port).orElse(9477),
          text(Name.HTTP_TOKEN).orElse(null));
    }

    FeedSettings feed() {
      return new FeedSettings(
          read(Name.FEED, Values::flag).orElse(false),
          text(Name.FEED_USER).orElse(null),
          text(Name.FEED_PASSWORD).orElse(null));
    }

    QueueSettings queue() {
      return new QueueSettings(
          read(Name.QUEUE_LIMIT, Values::limit).orElse(0),
          read(Name.QUEUE_TIMEOUT, Values::duration).orElse(Duration.ofSeconds(30)));
    }

    ProfileSettings profile() {
      return new ProfileSettings(
          read(Name.PROFILE, Values::flag).orElse(false),
          read(Name.PROFILE_MIN_DURATION, Values::duration).orElse(Duration.ofMillis(100)));
    }

    WarehouseSettings warehouse() {
      Runtime jvm = Runtime.getRuntime();
      long memory = Math.max(128 << 20, Math.min(jvm.maxMemory() / 2, 1 << 30));
      return new WarehouseSettings(
          read(Name.WAREHOUSE_DIR, Values::path).orElse(null),
          read(Name.WAREHOUSE_MAX_SIZE, text -> Values.megabytesOrMore(text, 1)).orElse(10L << 30),
          read(Name.WAREHOUSE_MEMORY, text -> Values.megabytesOrMore(text, 32)).orElse(memory),
          read(Name.WAREHOUSE_THREADS, Values::threads)
              .orElse(Math.max(1, Math.min(jvm.availableProcessors() / 2, 8))),
          read(Name.WAREHOUSE_IDLE, Values::duration).orElse(Duration.ofMinutes(10)));
    }

    SharedSettings shared() {
      return new SharedSettings(
          read(Name.SHARED_URL, text -> RedisUrl.parse(Secrets.text(text))).orElse(null),
          read(Name.SHARED_PASSWORD, Secrets::text).orElse(null),
          read(Name.SHARED_SECRET, Secrets::key).orElse(null));
    }

    /** Sampling is checked here, so that a slip in a live change does not stop all spans. */
    Map<String, String> otel(Map<String, String> typed) {
      Map<String, String> otel = new TreeMap<>(typed);
      otel.values().removeIf(String::isEmpty);
      otel.computeIfPresent(
          SAMPLER, (name, text) -> parse(name, text, Values::sampler, false).orElse(null));
      otel.computeIfPresent(
          SAMPLER + ".arg",
          (name, text) ->
              parse(name, text, Values::share, false).map(Object::toString).orElse(null));
      return otel;
    }

    <T> Optional<T> read(Name name, Function<String, T> parser) {
      return text(name).flatMap(text -> parse(name.full, text, parser, name.guardsCache()));
    }

    <T> Optional<T> parse(
        String name, String text, Function<String, T> parser, boolean guardsCache) {
      try {
        return Optional.of(parser.apply(text));
      } catch (BadValue e) {
        problems.add(new Problem(name + ": " + e.getMessage(), guardsCache));
        return Optional.empty();
      }
    }

    /** An empty value stands for the default. */
    Optional<String> text(Name name) {
      return Optional.ofNullable(values.get(name)).filter(value -> !value.isEmpty());
    }
  }
}
