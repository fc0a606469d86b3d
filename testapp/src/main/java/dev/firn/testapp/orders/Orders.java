package dev.firn.testapp.orders;

import java.util.List;
import org.springframework.data.repository.CrudRepository;

interface Orders extends CrudRepository<PlacedOrder, Long> {
  List<PlacedOrder> findTop5ByCustomerIdOrderByCustomerIdAscIdDesc(int customerId);
}
