package dev.firn.queue;

import dev.firn.model.QueueLoad;
import dev.firn.model.Source;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * One database's places, given out in order of arrival. A semaphore would not do: a waiter that
 * wakes to look at its connection would lose its turn. Nothing blocks under the monitor.
 */
final class Line {
  final Source source;

  private final Queue queue;
  private final Set<Ticket> waiters = new LinkedHashSet<>();
  private int running;
  private long movedAt;

  /** Places beyond the limit, until one of the statements that stalled the line ends. */
  private int extra;

  private long widenedAt;

  Line(Queue queue, Source source) {
    this.queue = queue;
    this.source = source;
  }

  synchronized boolean tryEnter(Ticket ticket) {
    boolean free = waiters.isEmpty() && hasRoom();
    if (free) {
      enter(ticket);
    }
    return free;
  }

  /** Whether there is room or not. */
  synchronized void enter(Ticket ticket) {
    running++;
    ticket.hasPlace = true;
    ticket.enteredAt = System.nanoTime();
  }

  synchronized void join(Ticket ticket) {
    if (waiters.isEmpty()) {
      movedAt = System.nanoTime();
    }
    waiters.add(ticket);
    admitWaiters();
  }

  /** Gives up a place or a wait for one. It does no harm to call it twice. */
  synchronized void leave(Ticket ticket) {
    if (ticket.hasPlace) {
      ticket.hasPlace = false;
      running--;
      extra = ticket.enteredAt - widenedAt < 0 ? 0 : extra;
      admitWaiters();
    } else {
      waiters.remove(ticket);
    }
    extra = running == 0 ? 0 : extra;
  }

  synchronized void admitWaiters() {
    for (Iterator<Ticket> next = waiters.iterator(); next.hasNext() && hasRoom(); ) {
      Ticket ticket = next.next();
      next.remove();
      enter(ticket);
      movedAt = ticket.enteredAt;
      ticket.wake();
    }
  }

  synchronized boolean isStalledSince(long moment) {
    return !waiters.isEmpty() && movedAt - moment < 0;
  }

  synchronized void widen() {
    if (extra++ == 0) {
      widenedAt = System.nanoTime();
    }
    admitWaiters();
  }

  synchronized QueueLoad load() {
    return new QueueLoad(source, running, waiters.size());
  }

  private boolean hasRoom() {
    int limit = queue.settings.limit();
    return limit == 0 || running - extra < limit;
  }
}
