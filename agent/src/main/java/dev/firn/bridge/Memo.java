package dev.firn.bridge;

import java.util.AbstractList;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/**
 * Cached rows, in the list where a driver's result set keeps its own. Advice on the getters finds
 * it there at the cost of a type check, and spares the driver decoding a cell a second time.
 */
public abstract class Memo extends AbstractList<Object> implements RandomAccess {
  /**
   * What a getter has answered for a cell, or null.
   *
   * @param getter an interned name
   * @param variant whatever else the answer depends on, such as a time zone
   */
  public abstract @Nullable Object recall(
      int row, int column, String getter, @Nullable Object variant);

  public abstract void remember(
      int row, int column, String getter, @Nullable Object variant, @Nullable Object value);
}
