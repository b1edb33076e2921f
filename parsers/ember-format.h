/* What a parser provides, and the registry of them. */
#pragma once

#include "model/base/ember-error.h"
#include "model/profile/ember-profile-builder.h"
#include "parsers/io/ember-input.h"

typedef enum {
  EMBER_CONFIDENCE_NONE,
  EMBER_CONFIDENCE_WEAK,    /* it could be, as could much else */
  EMBER_CONFIDENCE_LIKELY,  /* it has the format's shape */
  EMBER_CONFIDENCE_CERTAIN, /* it has the format's own mark */
} EmberConfidence;

typedef struct {
  const char *id;   /* for --format and `report --json` */
  const char *name; /* for people; marked with N_() */
  /* `head` is the start of the content, decompressed and decoded: 64 KiB of it, or all if there is
   * less. When no format is LIKELY, all are asked again with more. It may end mid-line. */
  EmberConfidence (*sniff)(EmberText head);
  /* Errors say what is wrong and where; the loader adds the file's name. The loader also checks the
   * input and the builder afterwards, and their errors come first. */
  gboolean (*parse)(EmberInput *input, EmberProfileBuilder *builder, GError **error);
  /* Gets the bytes as they are, with no decoding of text. */
  gboolean is_binary;
} EmberFormat;

/* Finds or adds a metric, and says what it measures. */
guint ember_add_metric(EmberProfileBuilder *builder, const char *name, EmberUnit unit,
                       const char *measure);

/* NULL-terminated. Of equally confident formats, the earlier wins. */
const EmberFormat *const *ember_registry_list(void);
/* NULL if there is no such format. */
const EmberFormat *ember_registry_find(const char *id);
