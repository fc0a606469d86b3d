package dev.firn.testapp.catalogue;

import java.util.List;
import org.springframework.data.repository.Repository;

interface Reviews extends Repository<Review, Integer> {
  List<Review> findByProductIdOrderById(int productId);
}
