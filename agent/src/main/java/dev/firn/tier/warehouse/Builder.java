package dev.firn.tier.warehouse;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.firn.config.WarehouseSettings;
import dev.firn.log.Faults;
import dev.firn.log.Log;
import dev.firn.model.WarehouseStats.TableCopy;
import dev.firn.tier.warehouse.Hindrance.Hindered;
import dev.firn.vendor.OwnThread;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The warehouse from a resume to the next suspend. Its one thread starts the engine, and makes
 * copies and access paths in turn.
 */
final class Builder {
  /** A copy that was used more recently than this does not give way to a new one. */
  private static final long IN_USE = Duration.ofMinutes(1).toNanos();

  private final WarehouseSettings settings;
  private final Tally tally;
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(
          task -> OwnThread.unattached(task, "firn-warehouse", Engine.STACK_BYTES));
  private final Map<Copy, Stock> copies = new ConcurrentHashMap<>();
  private final AtomicInteger jobs = new AtomicInteger();

  private volatile @Nullable Engine engine;
  private volatile @Nullable Loading loading;
  private volatile long memoryBytes;
  private volatile boolean closed;
  private int files;

  Builder(WarehouseSettings settings, Tally tally) {
    this.settings = settings;
    this.tally = tally;
  }

  void order(Stock stock, Order order) {
    submit(() -> make(stock, order));
  }

  void orderPath(Copy copy, AccessPath.Target target) {
    submit(() -> makePath(copy, target));
  }

  private void submit(Runnable job) {
    jobs.incrementAndGet();
    thread.execute(
        () -> {
          try {
            job.run();
          } catch (Throwable e) {
            Faults.report("warehouse", e);
          } finally {
            jobs.decrementAndGet();
          }
        });
  }

  private void make(Stock stock, Order order) {
    Loading work = null;
    Hindrance failure = null;
    try {
      Hindrance.TABLE_CHANGED.unless(!closed);
      work = new Loading(engine(), order, newName(), () -> check(order.basis().isSettled()));
      loading = work;
      Copy made = work.run();
      copies.put(made, stock);
      stock.copies.add(made);
      tally.copiesMade.increment();
      discard(old -> old != made && stock.copies.contains(old) && replaces(made, old));
    } catch (Throwable e) {
      tally.copiesFailed.increment();
      failure = explain(e, order.relation().name());
    } finally {
      loading = null;
      stock.finished(work == null ? 0 : work.databaseNanos(), failure);
      if (work != null) {
        tally.copied(work.rows(), work.databaseNanos());
      }
    }
  }

  private static boolean replaces(Copy made, Copy old) {
    return made.columns().containsAll(old.columns());
  }

  private void makePath(Copy copy, AccessPath.Target target) {
    try {
      Runnable check = () -> check(copies.containsKey(copy));
      check.run();
      AccessPath path = AccessPath.build(copy, target, copy.engine.file(newName()), check);
      if (path != null) {
        copy.paths.put(target, path);
        if (!copies.containsKey(copy)) {
          path.delete();
        }
      }
    } catch (SQLException | IOException | Hindered e) {
      // The copy is scanned instead.
    }
  }

  /** Null if nothing is wrong but the timing. A server's message could quote a row. */
  private @Nullable Hindrance explain(Throwable problem, String table) {
    Hindrance hindrance = problem instanceof Hindered e ? e.hindrance : Hindrance.COPY_FAILED;
    if (closed || hindrance == Hindrance.TABLE_CHANGED) {
      return null;
    }
    String why;
    if (hindrance == Hindrance.NO_ROOM) {
      why = "firn.warehouse.max-size is reached, or the disk is nearly full";
    } else if (problem instanceof SQLException e) {
      why =
          e.getSQLState() == null
              ? String.valueOf(e.getMessage()).split(":", 2)[0] + " in the engine"
              : "SQLState " + e.getSQLState() + " on its own connection to the database";
    } else {
      why = problem + (problem.getCause() == null ? "" : ", from " + problem.getCause());
    }
    Log.once("warehouse " + why, "the warehouse could not copy " + table + ": " + why);
    return hindrance;
  }

  private Engine engine() throws SQLException, IOException {
    Engine running = engine;
    if (running == null) {
      running = Engine.start(Objects.requireNonNull(settings.directory()), settings);
      engine = running;
    }
    return running;
  }

  private String newName() {
    return "firn_" + ++files;
  }

  private void check(boolean stillWanted) {
    Hindrance.TABLE_CHANGED.unless(stillWanted && !closed);
    Workspace workspace = Objects.requireNonNull(engine).workspace;
    long room = settings.diskBytes() - settings.diskBytes() / Engine.SPILL_SHARE;
    while (workspace.bytes() > room || workspace.isDiskFull()) {
      Copy unused =
          copies.keySet().stream()
              .filter(copy -> System.nanoTime() - copy.lastUsed > IN_USE)
              .min(Comparator.comparingLong(copy -> copy.lastUsed))
              .orElseThrow(Hindrance.NO_ROOM::exception);
      discard(copy -> copy == unused);
    }
  }

  void discard(Predicate<Copy> unwanted) {
    for (Copy copy : List.copyOf(copies.keySet())) {
      Stock stock = unwanted.test(copy) ? copies.remove(copy) : null;
      if (stock != null) {
        stock.copies.remove(copy);
        try {
          copy.delete();
        } catch (SQLException | IOException e) {
          Faults.report("warehouse", e);
        }
      }
    }
  }

  /** Returns false if the engine has broken down. */
  boolean keepHouse() {
    Engine running = engine;
    if (running == null) {
      return true;
    }
    running.keepHouse();
    discard(copy -> !copy.basis.isSettled());
    try {
      memoryBytes = running.memoryBytes();
      return true;
    } catch (SQLException e) {
      return false;
    }
  }

  int jobs() {
    return jobs.get();
  }

  long memoryBytes() {
    return memoryBytes;
  }

  long diskBytes() {
    Engine running = engine;
    return running == null ? 0 : running.workspace.bytes();
  }

  List<TableCopy> report() {
    return Stream.concat(
            copies.keySet().stream().map(Copy::report),
            Stream.ofNullable(loading).map(Loading::report))
        .sorted(Comparator.comparing(TableCopy::table))
        .toList();
  }

  /** Frees everything. It waits a few seconds for that, and then leaves it to the thread. */
  void close() {
    closed = true;
    Loading work = loading;
    if (work != null) {
      work.abort();
    }
    submit(this::stopEngine);
    thread.shutdown();
    try {
      thread.awaitTermination(5, SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void stopEngine() {
    try (Engine unused = engine) {
      discard(copy -> true);
    } catch (SQLException | IOException e) {
      Faults.report("warehouse", e);
    }
  }
}
