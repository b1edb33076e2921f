/* The dictionary that all profiles of an OTLP file share. Field numbers are profiles.proto's. */
#pragma once

#include "parsers/ember-format.h"
#include "parsers/syntax/ember-protobuf.h"

typedef enum {
  OTLP_MAPPINGS = 1,
  OTLP_LOCATIONS,
  OTLP_FUNCTIONS,
  OTLP_LINKS,
  OTLP_STRINGS,
  OTLP_ATTRIBUTES,
  OTLP_STACKS,
  OTLP_N_TABLES,
} EmberOtlpTable;

typedef struct {
  EmberInput *input;
  EmberProfileBuilder *builder;
  GArray *tables[OTLP_N_TABLES];
  GArray *frames;  /* of EmberFrameId: those of the locations used so far */
  GArray *indexes; /* scratch */
  gboolean is_cut; /* within the table of stacks */
  gboolean lacks_entries;
} EmberOtlpDictionary;

/* Needs `input` and `builder` set. FALSE if it is cut or damaged; the entries before are kept. */
gboolean ember_otlp_dictionary_read(EmberOtlpDictionary *self, EmberText message);
void ember_otlp_dictionary_clear(EmberOtlpDictionary *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EmberOtlpDictionary, ember_otlp_dictionary_clear)

/* Empty if there is no such entry. */
EmberText ember_otlp_get(EmberOtlpDictionary *self, EmberOtlpTable table, guint64 index);
EmberStackId ember_otlp_get_stack(EmberOtlpDictionary *self, guint64 index);

typedef struct {
  EmberText key;
  EmberText unit;
  EmberText text; /* empty for an integer, and for a list */
  gboolean is_integer;
  gint64 integer;
  char digits[G_ASCII_DTOSTR_BUF_SIZE]; /* holds the text of a fraction */
} EmberOtlpAttribute;

void ember_otlp_get_attribute(EmberOtlpDictionary *self, guint64 index,
                              EmberOtlpAttribute *attribute);
/* A resource's attributes are written in place, as KeyValue. */
void ember_otlp_read_attribute(EmberOtlpDictionary *self, EmberText pair,
                               EmberOtlpAttribute *attribute);
