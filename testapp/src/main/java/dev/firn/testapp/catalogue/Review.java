package dev.firn.testapp.catalogue;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Index;
import jakarta.persistence.Table;

@Entity
@Table(name = "shop_review", indexes = @Index(columnList = "productId"))
class Review {
  @Id int id;
  int productId;
  int stars;
  String remark = "";
}
