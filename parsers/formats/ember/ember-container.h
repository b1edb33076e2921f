/* The outside of a .ember file, for its reader and its writer. See docs/formats/ember.md. */
#pragma once

/* Raised only for a change that an older reader must not pass over. */
#define EMBER_SAVED_VERSION 1

/* A frame that zstd skips, by which the desktop knows the file. */
#define EMBER_SAVED_LABEL                                                                          \
  "\x5e\x2a\x4d\x18\x0a\x00\x00\x00"                                                               \
  "Emberscope"
/* What the content starts with, before one protobuf message. */
#define EMBER_SAVED_MAGIC                                                                          \
  "\x89"                                                                                           \
  "EMBER\r\n"

enum {
  EMBER_SAVED_FIELD_VERSION = 1,
  EMBER_SAVED_FIELD_WRITER,
  EMBER_SAVED_FIELD_PROFILE,
  EMBER_SAVED_FIELD_NAME,
  EMBER_SAVED_FIELD_RECORDED,
  EMBER_SAVED_FIELD_VIEW,
  EMBER_SAVED_FIELD_PANEL,
  EMBER_SAVED_FIELD_BASELINE,
  EMBER_SAVED_FIELD_BASELINE_NAME,
  EMBER_SAVED_FIELD_BEFORE_METRIC,
  EMBER_SAVED_FIELD_AFTER_METRIC,
  EMBER_SAVED_FIELD_SOURCE,
  EMBER_SAVED_FIELD_IS_SEARCH_PLAIN,
  EMBER_SAVED_FIELD_END = 15,
  EMBER_SAVED_N_FIELDS,
};

enum {
  EMBER_SOURCE_FIELD_NAME = 1,
  EMBER_SOURCE_FIELD_BASE_NAME,
  EMBER_SOURCE_FIELD_TEXT,
  EMBER_SOURCE_FIELD_IS_DOUBTFUL,
  EMBER_SOURCE_N_FIELDS,
};
