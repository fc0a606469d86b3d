package dev.firn.testapp.problems;

import dev.firn.testapp.catalogue.Products;
import dev.firn.testapp.catalogue.Stocks;
import org.springframework.data.domain.Pageable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** An N+1 loop: one query for a category's products, then one for the stock of each. */
@Service
class StockList {
  private final Products products;
  private final Stocks stocks;

  StockList(Products products, Stocks stocks) {
    this.products = products;
    this.stocks = stocks;
  }

  @Transactional(readOnly = true)
  public long unitsIn(int category) {
    long units = 0;
    for (var product :
        products.findByCategoryIdOrderByPriceAscIdAsc(category, Pageable.unpaged())) {
      units += stocks.findById(product.id()).orElseThrow().units();
    }
    return units;
  }
}
