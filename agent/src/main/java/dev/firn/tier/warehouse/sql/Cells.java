package dev.firn.tier.warehouse.sql;

/**
 * A result in PostgreSQL's text format, by row and column.
 *
 * @param bytes an estimate of the heap that it holds, once read
 */
@SuppressWarnings("ArrayRecordComponent") // Handed on as it is, and never compared.
public record Cells(byte[][][] rows, long bytes) {}
