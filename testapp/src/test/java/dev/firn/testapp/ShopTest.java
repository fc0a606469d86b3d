package dev.firn.testapp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.http.HttpStatus.BAD_REQUEST;
import static org.springframework.http.HttpStatus.NOT_FOUND;

import dev.firn.testapp.catalogue.Catalogue;
import dev.firn.testapp.load.LoadGenerator;
import dev.firn.testapp.load.LoadPlan;
import dev.firn.testapp.load.LoadResult;
import dev.firn.testapp.orders.Checkout;
import dev.firn.testapp.orders.SalesReport;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.mockito.AdditionalAnswers;
import org.mockito.ArgumentMatchers;
import org.mockito.Mockito;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.web.servlet.assertj.MockMvcTester;
import org.springframework.web.context.WebApplicationContext;

@SpringBootTest(properties = "shop.past-customers=3")
class ShopTest {
  private static final LoadPlan SHORT_LOAD = new LoadPlan(2, 1, 0.5);

  @Autowired Catalogue catalogue;
  @Autowired Checkout checkout;
  @Autowired SalesReport report;
  @Autowired WebApplicationContext context;

  @Test
  void anOrderShowsInStockHistoryAndReport() {
    Catalogue.ProductPage before = catalogue.product(7);
    BigDecimal price = before.offer().price();
    BigDecimal revenue = revenue();

    Checkout.Receipt receipt = checkout.order(500, 7, 2);

    assertThat(catalogue.product(7).inStock()).isEqualTo(before.inStock() - 2);
    assertThat(checkout.latestOrders(500))
        .containsExactly(new Checkout.PastOrder(receipt.order(), 7, 2, price));
    assertThat(revenue()).isEqualByComparingTo(revenue.add(price).add(price));
  }

  @Test
  void badRequestsNameTheirCause() {
    MockMvcTester http = MockMvcTester.from(context);

    assertThat(http.get().uri("/products/0"))
        .hasStatus(NOT_FOUND)
        .bodyText()
        .contains("No product 0");
    assertThat(http.post().uri("/orders?customer=1&product=1&quantity=-1"))
        .hasStatus(BAD_REQUEST)
        .bodyText()
        .contains("quantity must be from 1");
    assertThat(http.post().uri("/load?threads=100000"))
        .hasStatus(BAD_REQUEST)
        .bodyText()
        .contains("threads must be from 1 to 256");
  }

  @Test
  void theLoadRunsClean() throws InterruptedException {
    LoadResult result = new LoadGenerator(catalogue, checkout).run(SHORT_LOAD);

    assertThat(result.firstProblem()).isNull();
    assertThat(result.calls()).isPositive();
  }

  @Test
  void theLoadNoticesAStaleOrderList() throws InterruptedException {
    Checkout stale = Mockito.mock(Checkout.class, AdditionalAnswers.delegatesTo(checkout));
    Mockito.doReturn(List.of()).when(stale).latestOrders(ArgumentMatchers.anyInt());

    LoadResult result = new LoadGenerator(catalogue, stale).run(new LoadPlan(1, 0.5, 1));

    assertThat(result.wrongAnswers()).isPositive().isEqualTo(result.orders());
    assertThat(result.summary()).contains("is missing from its customer's list");
  }

  private BigDecimal revenue() {
    return report.byCategory().stream()
        .map(SalesReport.Line::revenue)
        .reduce(BigDecimal.ZERO, BigDecimal::add);
  }
}
