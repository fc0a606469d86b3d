package dev.firn.testapp.problems;

import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/problems")
class ProblemController {
  /** Three times the size of the pool. */
  private static final int PAYERS = 30;

  private final StockList stockList;
  private final Payments payments;
  private final Statistics statistics;

  ProblemController(StockList stockList, Payments payments, Statistics statistics) {
    this.stockList = stockList;
    this.payments = payments;
    this.statistics = statistics;
  }

  @GetMapping("/n-plus-one")
  long loopOverProducts() {
    return stockList.unitsIn(1);
  }

  @GetMapping("/starved-pool")
  BigDecimal starvePool() throws InterruptedException, ExecutionException {
    Callable<BigDecimal> payment = () -> payments.payFor(1);
    ExecutorService payers = Executors.newFixedThreadPool(PAYERS);
    try {
      BigDecimal total = BigDecimal.ZERO;
      for (Future<BigDecimal> paid : payers.invokeAll(Collections.nCopies(PAYERS, payment))) {
        total = total.add(paid.get());
      }
      return total;
    } finally {
      payers.shutdown();
    }
  }

  @GetMapping("/exploding-join")
  List<Long> explodeJoin() {
    return statistics.reviewsThatAgree();
  }

  @GetMapping("/spilling-sort")
  List<Long> spillSort() {
    return statistics.lowestRank();
  }
}
