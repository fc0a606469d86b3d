package dev.firn.testapp.catalogue;

import java.util.NoSuchElementException;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.Pageable;
import org.springframework.data.repository.CrudRepository;

public interface Products extends CrudRepository<Product, Integer> {
  Page<Product> findByCategoryIdOrderByPriceAscIdAsc(int categoryId, Pageable page);

  default Product require(int id) {
    return findById(id).orElseThrow(() -> new NoSuchElementException("No product " + id));
  }
}
