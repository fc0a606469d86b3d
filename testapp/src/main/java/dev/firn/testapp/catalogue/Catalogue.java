package dev.firn.testapp.catalogue;

import java.math.BigDecimal;
import java.util.List;
import java.util.NoSuchElementException;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageRequest;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** The pages that customers browse: three queries for a category, four for a product. */
@Service
@Transactional(readOnly = true)
public class Catalogue {
  public static final int PAGE_SIZE = 10;

  public record Offer(int id, String name, BigDecimal price) {
    static Offer of(Product product) {
      return new Offer(product.id, product.name, product.price);
    }
  }

  public record Opinion(int stars, String remark) {}

  public record CategoryPage(String category, List<Offer> offers, long total) {}

  public record ProductPage(Offer offer, String category, List<Opinion> reviews, int inStock) {}

  private final Categories categories;
  private final Products products;
  private final Reviews reviews;
  private final Stocks stocks;

  Catalogue(Categories categories, Products products, Reviews reviews, Stocks stocks) {
    this.categories = categories;
    this.products = products;
    this.reviews = reviews;
    this.stocks = stocks;
  }

  public CategoryPage category(int id, int page) {
    String name = categoryName(id);
    Page<Product> found =
        products.findByCategoryIdOrderByPriceAscIdAsc(id, PageRequest.of(page, PAGE_SIZE));
    return new CategoryPage(name, found.map(Offer::of).toList(), found.getTotalElements());
  }

  public ProductPage product(int id) {
    Product product = products.require(id);
    return new ProductPage(
        Offer.of(product),
        categoryName(product.categoryId),
        reviews.findByProductIdOrderById(id).stream()
            .map(review -> new Opinion(review.stars, review.remark))
            .toList(),
        stocks.findById(id).orElseThrow().units);
  }

  private String categoryName(int id) {
    return categories
        .findById(id)
        .orElseThrow(() -> new NoSuchElementException("No category " + id))
        .name;
  }
}
