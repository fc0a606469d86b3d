package dev.firn.testapp.catalogue;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

@Entity
@Table(name = "shop_category")
class Category {
  @Id int id;
  String name = "";
}
