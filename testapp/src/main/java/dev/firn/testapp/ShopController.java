package dev.firn.testapp;

import dev.firn.testapp.catalogue.Catalogue;
import dev.firn.testapp.load.LoadGenerator;
import dev.firn.testapp.load.LoadPlan;
import dev.firn.testapp.load.LoadResult;
import dev.firn.testapp.orders.Checkout;
import dev.firn.testapp.orders.SalesReport;
import java.util.List;
import java.util.NoSuchElementException;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
class ShopController {
  private final Catalogue catalogue;
  private final Checkout checkout;
  private final SalesReport salesReport;
  private final LoadGenerator loadGenerator;

  ShopController(
      Catalogue catalogue,
      Checkout checkout,
      SalesReport salesReport,
      LoadGenerator loadGenerator) {
    this.catalogue = catalogue;
    this.checkout = checkout;
    this.salesReport = salesReport;
    this.loadGenerator = loadGenerator;
  }

  @GetMapping("/categories/{id}")
  Catalogue.CategoryPage category(
      @PathVariable int id, @RequestParam(defaultValue = "0") int page) {
    return catalogue.category(id, page);
  }

  @GetMapping("/products/{id}")
  Catalogue.ProductPage product(@PathVariable int id) {
    return catalogue.product(id);
  }

  @PostMapping("/orders")
  Checkout.Receipt order(
      @RequestParam int customer,
      @RequestParam int product,
      @RequestParam(defaultValue = "1") int quantity) {
    return checkout.order(customer, product, quantity);
  }

  @GetMapping("/orders")
  List<Checkout.PastOrder> latestOrders(@RequestParam int customer) {
    return checkout.latestOrders(customer);
  }

  @GetMapping("/report")
  List<SalesReport.Line> report() {
    return salesReport.byCategory();
  }

  @PostMapping("/load")
  LoadResult load(
      @RequestParam(defaultValue = LoadPlan.THREADS) int threads,
      @RequestParam(defaultValue = LoadPlan.SECONDS) double seconds,
      @RequestParam(defaultValue = LoadPlan.ORDERS) double orders)
      throws InterruptedException {
    return loadGenerator.run(new LoadPlan(threads, seconds, orders));
  }

  @ExceptionHandler
  ProblemDetail notFound(NoSuchElementException e) {
    return ProblemDetail.forStatusAndDetail(HttpStatus.NOT_FOUND, e.getMessage());
  }

  @ExceptionHandler
  ProblemDetail refused(IllegalArgumentException e) {
    return ProblemDetail.forStatusAndDetail(HttpStatus.BAD_REQUEST, e.getMessage());
  }
}
