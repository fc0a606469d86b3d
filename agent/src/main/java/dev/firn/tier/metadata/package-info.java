/**
 * The metadata tier: it learns a table's counts, minima and maxima from the queries that pass, and
 * answers other spellings and combinations of them. Start at {@link
 * dev.firn.tier.metadata.MetadataTier}.
 */
package dev.firn.tier.metadata;
