package dev.firn.control;

import dev.firn.Firn;
import dev.firn.config.BadSettings;
import dev.firn.config.Configuration;
import dev.firn.console.Answers;
import dev.firn.log.Log;
import java.lang.instrument.Instrumentation;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** One stay of Firn in a JVM, from loading to detach, and what each command does to it. */
final class Session {
  /** How long an agent that was loaded by a command waits for that command's request. */
  private static final Duration ATTACH_PATIENCE = Duration.ofSeconds(30);

  private record Running(Firn firn, Configuration configuration) {}

  private final Instrumentation instrumentation;
  private final long loaded = System.nanoTime();
  private @Nullable Running running;
  private boolean ended;

  Session(Instrumentation instrumentation) {
    this.instrumentation = instrumentation;
  }

  void start(Configuration configuration) {
    running = new Running(Firn.start(instrumentation, configuration.settings()), configuration);
  }

  boolean hasEnded() {
    return ended;
  }

  void tick() {
    if (running != null) {
      running.configuration().reread(running.firn()::apply);
    } else if (System.nanoTime() - loaded > ATTACH_PATIENCE.toNanos()) {
      ended = true;
    }
  }

  Reply answer(Request request) {
    String json =
        running == null
            ? null
            : Answers.toCommand(request.command(), request.words(), running.firn().reports());
    return json == null ? obey(request) : new Reply(Status.DONE, json);
  }

  /** Whatever Firn logs meanwhile is also part of the answer. */
  private Reply obey(Request request) {
    Queue<String> lines = new ConcurrentLinkedQueue<>();
    Log.copyTo(lines::add);
    try {
      Reply reply = running == null ? attach(request) : perform(request, running);
      lines.add(reply.body());
      return new Reply(reply.status(), String.join("\n", lines).strip());
    } catch (BadSettings e) {
      return new Reply(Status.BAD_INPUT, "nothing was changed: " + e.getMessage());
    } catch (RuntimeException | LinkageError | OutOfMemoryError e) {
      Log.line(request.command() + " failed: " + e);
      return new Reply(Status.FAILED, String.join("\n", lines));
    } finally {
      Log.copyTo(null);
    }
  }

  private Reply attach(Request request) {
    if (!request.command().equals("attach")) {
      return new Reply(Status.NOT_ATTACHED, "Firn is not attached");
    }
    try {
      start(Configuration.ofCommand(request.words()));
    } finally {
      ended = running == null;
    }
    return done("attached");
  }

  private Reply perform(Request request, Running target) {
    return switch (request.command()) {
      case "attach" ->
          new Reply(Status.ALREADY_ATTACHED, "Firn is already attached: use set, or detach first");
      case "set" -> set(request.words(), target);
      case "flush" -> flush(request.words().contains("fleet"), target.firn());
      case "suspend" ->
          target.firn().suspend()
              ? done("suspended the warehouse")
              : new Reply(Status.FAILED, "the warehouse tier is not on");
      case "detach" -> {
        ended = true;
        target.firn().close();
        yield done("detached");
      }
      default -> new Reply(Status.FAILED, "the attached Firn is too old for " + request.command());
    };
  }

  private static Reply flush(boolean fleet, Firn firn) {
    firn.flush();
    if (fleet && !firn.flushOthers()) {
      return new Reply(
          Status.FAILED,
          "flushed this JVM alone: its shared tier is off, or Redis does not answer");
    }
    return done(fleet ? "flushed the cache, and told the fleet to" : "flushed the cache");
  }

  private static Reply set(List<String> words, Running target) {
    target.configuration().set(words, target.firn()::apply);
    return new Reply(
        Status.DONE, "mode in force: " + target.configuration().settings().mode().label());
  }

  private static Reply done(String message) {
    Log.line(message);
    return new Reply(Status.DONE, "");
  }
}
