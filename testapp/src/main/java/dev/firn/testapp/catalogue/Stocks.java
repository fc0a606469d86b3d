package dev.firn.testapp.catalogue;

import jakarta.persistence.LockModeType;
import org.springframework.data.jpa.repository.Lock;
import org.springframework.data.repository.CrudRepository;

public interface Stocks extends CrudRepository<Stock, Integer> {
  @Lock(LockModeType.PESSIMISTIC_WRITE)
  Stock findLockedByProductId(int productId);
}
