/**
 * Turns what advice reports into one record per execution, and gives the cache its turn.
 *
 * <p>State is kept beside the drivers' objects in weak identity maps, and never refers to them.
 */
package dev.firn.jdbc;
