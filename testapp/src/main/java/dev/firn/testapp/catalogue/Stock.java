package dev.firn.testapp.catalogue;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

@Entity
@Table(name = "shop_stock")
public class Stock {
  @Id int productId;
  int units;

  public int units() {
    return units;
  }

  /** Takes units off the shelf and returns how many are left. */
  public int take(int quantity) {
    if (quantity < 1 || quantity > units) {
      throw new IllegalArgumentException("quantity must be from 1 to the " + units + " in stock");
    }
    units -= quantity;
    return units;
  }
}
