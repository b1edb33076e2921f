/* Telling a file's format from its content. */
#pragma once

#include "parsers/ember-format.h"

typedef struct {
  const EmberFormat *format; /* NULL if there is none */
  EmberConfidence confidence;
  guint n_banner_lines; /* of a shell's or profiler's own text above the data */
} EmberDetection;

/* Consumes nothing. With `only`, it is that format whatever the confidence. */
EmberDetection ember_detect(EmberInput *input, const EmberFormat *only);

/* ember-unknown.c */

/* Whether `head`, which decodes to `text`, is binary data of a type that GIO knows. */
gboolean ember_is_other_file_type(EmberText head, EmberText text);
/* Sets an EMBER_ERROR_UNKNOWN_FORMAT that says what `head` looks like and what is supported. */
void ember_refuse_unknown(EmberText head, GError **error);
