package dev.firn.testapp.problems;

import dev.firn.testapp.catalogue.Products;
import java.math.BigDecimal;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Starves the pool: it holds a connection while it waits for a slow payment provider. */
@Service
class Payments {
  private static final long PROVIDER_MILLIS = 300;

  private final Products products;

  Payments(Products products) {
    this.products = products;
  }

  @Transactional(readOnly = true)
  public BigDecimal payFor(int product) throws InterruptedException {
    BigDecimal price = products.require(product).price();
    Thread.sleep(PROVIDER_MILLIS);
    return price;
  }
}
