package dev.firn.control;

import dev.firn.log.Faults;
import dev.firn.log.Log;
import java.io.IOException;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The one thread that answers commands and rereads the file, so that changes never overlap. */
public final class ControlLoop {
  /** The command line tells by this name whether Firn runs in a process. */
  public static final String THREAD_NAME = "firn-control";

  private static final Duration TICK = Duration.ofMillis(500);

  /** A silent caller must not hold up the kill switch. */
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  private final Session session;
  private final Runnable onEnd;
  private final Selector selector = Selector.open();
  private final Thread atExit = new Thread(this::stopListening, "firn-control-exit");
  private @Nullable ControlSocket socket;

  ControlLoop(Session session, Runnable onEnd) throws IOException {
    this.session = session;
    this.onEnd = onEnd;
  }

  void start() {
    Runtime.getRuntime().addShutdownHook(atExit);
    listen();
    Thread thread = new Thread(this::run, THREAD_NAME);
    thread.setDaemon(true);
    thread.start();
  }

  private void run() {
    long lastTick = System.nanoTime();
    while (selector.isOpen() && !session.hasEnded()) {
      try {
        Thread.interrupted(); // Left set by the application, it would make this loop spin.
        selector.select(ready -> {}, TICK.toMillis());
        answerCaller();
        if (System.nanoTime() - lastTick >= TICK.toNanos() && !session.hasEnded()) {
          lastTick = System.nanoTime();
          session.tick();
          listen();
        }
      } catch (Throwable e) {
        if (selector.isOpen()) {
          Faults.report("control", e);
          LockSupport.parkNanos(TICK.toNanos());
        }
      }
    }
    if (stopListening()) {
      Runtime.getRuntime().removeShutdownHook(atExit);
      JdkCaches.forgetFirn();
    }
    onEnd.run();
  }

  private void answerCaller() throws IOException {
    try (SocketChannel caller = nextCaller()) {
      if (caller != null) {
        answer(caller);
      }
    }
  }

  private void answer(SocketChannel caller) {
    try {
      Reply reply = session.answer(Request.decode(Sockets.receive(caller, PATIENCE)));
      Sockets.send(caller, reply.encode(), PATIENCE);
    } catch (IOException e) {
      Log.once("control caller", "a command's caller went away: " + e.getMessage());
    }
  }

  private synchronized @Nullable SocketChannel nextCaller() throws IOException {
    return socket == null ? null : socket.accept();
  }

  private synchronized void listen() {
    if (!selector.isOpen()
        || !LinuxProcess.isSupported()
        || (socket != null && socket.isReachable())) {
      return;
    }
    try {
      closeSocket();
      socket = new ControlSocket(selector);
    } catch (IOException e) {
      Log.once("control socket", "set, flush and detach need a socket in a writable /tmp: " + e);
    }
  }

  /** Returns whether it was still listening. A JVM exits late while a thread waits on a socket. */
  private synchronized boolean stopListening() {
    boolean listening = selector.isOpen();
    try (selector) {
      closeSocket();
    } catch (IOException e) {
      Faults.report("control", e);
    }
    return listening;
  }

  private void closeSocket() throws IOException {
    ControlSocket old = socket;
    socket = null;
    if (old != null) {
      old.close();
    }
  }
}
