package dev.firn.testapp.catalogue;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Index;
import jakarta.persistence.Table;
import java.math.BigDecimal;

@Entity
@Table(name = "shop_product", indexes = @Index(columnList = "categoryId, price"))
public class Product {
  @Id int id;
  int categoryId;
  String name = "";
  BigDecimal price = BigDecimal.ZERO;

  public int id() {
    return id;
  }

  public BigDecimal price() {
    return price;
  }
}
