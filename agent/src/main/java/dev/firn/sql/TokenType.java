package dev.firn.sql;

/** The kinds of token. */
public enum TokenType {
  WORD,
  QUOTED_NAME,
  NAME_OR_STRING,
  STRING,
  NUMBER,
  PARAMETER,
  SYMBOL,
  SPACE,
  COMMENT,
  UNREADABLE
}
