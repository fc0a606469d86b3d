package dev.firn.testapp;

import dev.firn.testapp.orders.OrderFigures;
import java.util.List;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
class FiguresController {
  private final OrderFigures figures;

  FiguresController(OrderFigures figures) {
    this.figures = figures;
  }

  @GetMapping("/sales")
  List<OrderFigures.Sales> sales(@RequestParam(defaultValue = "0") int from) {
    return figures.salesFrom(from);
  }

  @GetMapping("/orders/summary")
  OrderFigures.Summary summary() {
    return figures.summary();
  }

  @GetMapping("/orders/count")
  long count() {
    return figures.count();
  }
}
