package dev.firn.testapp.catalogue;

import org.springframework.data.repository.CrudRepository;

interface Categories extends CrudRepository<Category, Integer> {}
