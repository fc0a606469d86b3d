package dev.firn.console;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonDeserializationContext;
import com.google.gson.JsonDeserializer;
import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializationContext;
import com.google.gson.JsonSerializer;
import dev.firn.model.Labelled;
import java.lang.reflect.Type;
import java.time.Duration;
import java.time.Instant;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reports as JSON: durations in seconds, instants in ISO 8601, and constants by their labels. */
public final class Json {
  private static final Pattern BEYOND_ASCII = Pattern.compile("[^\\n -~]+");
  private static final Gson GSON =
      new GsonBuilder()
          .serializeNulls()
          .disableHtmlEscaping()
          .enableComplexMapKeySerialization()
          .registerTypeAdapter(
              Duration.class,
              new Scalar<Duration>(
                  duration ->
                      new JsonPrimitive(duration.toSeconds() + duration.toNanosPart() / 1e9),
                  (json, type) -> Duration.ofNanos(Math.round(json.getAsDouble() * 1e9))))
          .registerTypeAdapter(
              Instant.class,
              new Scalar<Instant>(
                  instant -> new JsonPrimitive(instant.toString()),
                  (json, type) -> Instant.parse(json.getAsString())))
          .registerTypeHierarchyAdapter(
              Labelled.class,
              new Scalar<Labelled>(constant -> new JsonPrimitive(constant.label()), Json::constant))
          .create();

  private record Scalar<T>(Function<T, JsonElement> writer, BiFunction<JsonElement, Type, T> reader)
      implements JsonSerializer<T>, JsonDeserializer<T> {
    @Override
    public JsonElement serialize(T value, Type type, JsonSerializationContext context) {
      return writer.apply(value);
    }

    @Override
    public T deserialize(JsonElement json, Type type, JsonDeserializationContext context) {
      return reader.apply(json, type);
    }
  }

  private Json() {}

  public static String write(Object report) {
    return inAscii(GSON.toJson(report));
  }

  public static <T> T read(String json, Class<T> type) {
    return GSON.fromJson(json, type);
  }

  public static String indented(String json) {
    return inAscii(
        GSON.newBuilder().setPrettyPrinting().create().toJson(JsonParser.parseString(json)));
  }

  /** So that it survives any locale, and steers no terminal that it is printed on. */
  private static String inAscii(String json) {
    return BEYOND_ASCII
        .matcher(json)
        .replaceAll(
            run -> {
              StringBuilder escapes = new StringBuilder();
              run.group().chars().forEach(c -> escapes.append("\\\\u%04x".formatted(c)));
              return escapes.toString();
            });
  }

  private static Labelled constant(JsonElement json, Type type) {
    return Stream.of((Labelled[]) ((Class<?>) type).getEnumConstants())
        .filter(constant -> constant.label().equals(json.getAsString()))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException(json + " is from another version of Firn"));
  }
}
