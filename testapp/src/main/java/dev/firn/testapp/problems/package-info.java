/** Mistakes made on purpose, for Firn to find. None happens until its address is asked for. */
package dev.firn.testapp.problems;
