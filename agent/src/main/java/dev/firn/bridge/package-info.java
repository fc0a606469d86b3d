/**
 * The only classes that instrumented drivers see. They are defined in {@code java.lang}, stay there
 * after a detach, and so may use nothing but {@code java.base}. Any change to them needs a new
 * version in the relocation in {@code pom.xml}.
 */
package dev.firn.bridge;
