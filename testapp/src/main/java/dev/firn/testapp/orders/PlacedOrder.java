package dev.firn.testapp.orders;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Index;
import jakarta.persistence.Table;
import java.math.BigDecimal;

@Entity
@Table(name = "shop_order", indexes = @Index(columnList = "customerId, id desc"))
class PlacedOrder {
  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  long id;

  int customerId;
  int productId;
  int quantity;
  BigDecimal price = BigDecimal.ZERO;
}
