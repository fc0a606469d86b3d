package dev.firn.testapp.load;

import dev.firn.testapp.catalogue.Catalogue;
import dev.firn.testapp.orders.Checkout;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.springframework.stereotype.Service;

/** Drives the service layer from threads of this process, each a customer who never pauses. */
@Service
public class LoadGenerator {
  private final Catalogue catalogue;
  private final Checkout checkout;

  public LoadGenerator(Catalogue catalogue, Checkout checkout) {
    this.catalogue = catalogue;
    this.checkout = checkout;
  }

  /** Runs the plan to its end. Loads take turns, so that the bound on threads holds. */
  public synchronized LoadResult run(LoadPlan plan) throws InterruptedException {
    Tally tally = new Tally();
    Map<Integer, Integer> stockOnReceipts = new ConcurrentHashMap<>();
    long start = System.nanoTime();
    long deadline = start + (long) (plan.seconds() * 1e9);
    List<Thread> threads =
        IntStream.range(0, plan.threads())
            .mapToObj(n -> new Customer(catalogue, checkout, stockOnReceipts, tally))
            .map(customer -> new Thread(() -> customer.shop(plan.orders(), deadline), "customer"))
            .toList();
    threads.forEach(Thread::start);
    for (Thread thread : threads) {
      thread.join();
    }
    return tally.result((System.nanoTime() - start) / 1e9);
  }
}
