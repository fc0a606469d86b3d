package dev.firn.testapp.orders;

import dev.firn.testapp.catalogue.Products;
import dev.firn.testapp.catalogue.Stocks;
import java.math.BigDecimal;
import java.util.List;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Places orders and lists them. */
@Service
public class Checkout {
  public record Receipt(long order, int leftInStock) {}

  public record PastOrder(long order, int product, int quantity, BigDecimal price) {}

  private final Products products;
  private final Stocks stocks;
  private final Orders orders;

  Checkout(Products products, Stocks stocks, Orders orders) {
    this.products = products;
    this.stocks = stocks;
    this.orders = orders;
  }

  @Transactional
  public Receipt order(int customer, int product, int quantity) {
    PlacedOrder order = new PlacedOrder();
    order.customerId = customer;
    order.productId = product;
    order.quantity = quantity;
    order.price = products.require(product).price();
    int left = stocks.findLockedByProductId(product).take(quantity);
    return new Receipt(orders.save(order).id, left);
  }

  /** Returns the customer's last few orders, newest first. */
  @Transactional(readOnly = true)
  public List<PastOrder> latestOrders(int customer) {
    return orders.findTop5ByCustomerIdOrderByCustomerIdAscIdDesc(customer).stream()
        .map(order -> new PastOrder(order.id, order.productId, order.quantity, order.price))
        .toList();
  }
}
