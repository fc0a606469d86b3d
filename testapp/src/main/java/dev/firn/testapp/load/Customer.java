package dev.firn.testapp.load;

import static dev.firn.testapp.SampleData.CATEGORIES;
import static dev.firn.testapp.SampleData.PRODUCTS;
import static dev.firn.testapp.catalogue.Catalogue.PAGE_SIZE;

import dev.firn.testapp.SampleData;
import dev.firn.testapp.catalogue.Catalogue;
import dev.firn.testapp.catalogue.Catalogue.CategoryPage;
import dev.firn.testapp.catalogue.Catalogue.ProductPage;
import dev.firn.testapp.orders.Checkout;
import dev.firn.testapp.orders.Checkout.Receipt;
import java.util.Map;
import java.util.SplittableRandom;

/**
 * Browses, orders and checks each answer: a page is the one asked for, a customer sees the order
 * just placed, and nobody sees stock that an earlier receipt, anyone's, showed to be gone.
 */
final class Customer {
  private static final int PRODUCTS_PER_CATEGORY = PRODUCTS / CATEGORIES;

  private final SplittableRandom random = new SplittableRandom();
  private final int id = random.nextInt(1_000_000, Integer.MAX_VALUE);
  private final Catalogue catalogue;
  private final Checkout checkout;
  private final Map<Integer, Integer> stockOnReceipts;
  private final Tally tally;

  Customer(
      Catalogue catalogue, Checkout checkout, Map<Integer, Integer> stockOnReceipts, Tally tally) {
    this.catalogue = catalogue;
    this.checkout = checkout;
    this.stockOnReceipts = stockOnReceipts;
    this.tally = tally;
  }

  void shop(double shareOfOrders, long deadline) {
    while (System.nanoTime() - deadline < 0) {
      tally.calls.increment();
      try {
        if (random.nextDouble() < shareOfOrders) {
          order(pickProduct());
        } else if (random.nextBoolean()) {
          viewProduct(pickProduct());
        } else {
          viewCategory(1 + random.nextInt(CATEGORIES));
        }
      } catch (RuntimeException e) {
        tally.error(e);
      }
    }
  }

  /** A tenth of the products draws nearly half of the visits. */
  private int pickProduct() {
    return 1 + (int) (PRODUCTS * Math.pow(random.nextDouble(), 3));
  }

  private void order(int product) {
    Receipt receipt = checkout.order(id, product, 1);
    tally.orders.increment();
    stockOnReceipts.merge(product, receipt.leftInStock(), Math::min);
    if (checkout.latestOrders(id).stream().noneMatch(past -> past.order() == receipt.order())) {
      tally.wrongAnswer("order " + receipt.order() + " is missing from its customer's list");
    }
  }

  private void viewProduct(int product) {
    int atMost = stockOnReceipts.getOrDefault(product, Integer.MAX_VALUE);
    ProductPage page = catalogue.product(product);
    if (!page.offer().name().equals(SampleData.productName(product))) {
      tally.wrongAnswer("product " + product + " came as " + page.offer());
    } else if (page.inStock() > atMost) {
      tally.wrongAnswer(
          "product " + product + " has " + page.inStock() + " in stock after " + atMost);
    }
  }

  private void viewCategory(int category) {
    CategoryPage page =
        catalogue.category(category, random.nextInt(PRODUCTS_PER_CATEGORY / PAGE_SIZE));
    if (page.total() != PRODUCTS_PER_CATEGORY
        || page.offers().size() != PAGE_SIZE
        || page.offers().stream().anyMatch(o -> SampleData.categoryOf(o.id()) != category)) {
      tally.wrongAnswer("category " + category + " came as " + page);
    }
  }
}
