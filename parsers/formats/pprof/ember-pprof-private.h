/* What the parts of the pprof reader share. Field numbers are those of pprof's profile.proto. */
#pragma once

#include "parsers/ember-format.h"
#include "parsers/formats/pprof/ember-pprof-types.h"
#include "parsers/syntax/ember-id-table.h"
#include "parsers/syntax/ember-protobuf.h"

enum {
  PPROF_SAMPLE_TYPE = 1,
  PPROF_SAMPLE = 2,
  PPROF_MAPPING = 3,
  PPROF_LOCATION = 4,
  PPROF_FUNCTION = 5,
  PPROF_STRING = 6,
  PPROF_DROP_FRAMES = 7,
  PPROF_KEEP_FRAMES = 8,
  PPROF_PERIOD_TYPE = 11,
  PPROF_COMMENT = 13,
  PPROF_DEFAULT_SAMPLE_TYPE = 14,
  PPROF_N_FIELDS,
};

enum {
  PPROF_SAMPLE_LOCATION = 1,
  PPROF_SAMPLE_VALUE = 2,
  PPROF_SAMPLE_LABEL = 3,
};

enum {
  PPROF_VALUE_TYPE_NAME = 1,
  PPROF_VALUE_TYPE_UNIT,
  PPROF_VALUE_TYPE_N_FIELDS
};

/* Tables: everything but the samples, which may come before what they refer to. */

typedef struct {
  EmberInput *input;
  EmberProfileBuilder *builder;
  EmberText content;    /* as far as it is sound */
  GArray *strings;      /* of EmberText */
  GArray *sample_types; /* of EmberText */
  EmberText period_type;
  GArray *comments; /* of guint64 */
  EmberIdTable mappings;
  EmberIdTable locations;
  EmberIdTable functions;
  guint64 numbers[PPROF_N_FIELDS]; /* the profile's own plain fields */
  gboolean lacks_entries;          /* something that was referred to is not there */
} EmberPprof;

/* Needs `input` and `builder` set. */
gboolean ember_pprof_read_tables(EmberPprof *self, GError **error);
void ember_pprof_clear(EmberPprof *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EmberPprof, ember_pprof_clear)

/* Empty if there is no such string. Each use is charged, as a few bytes can name a long one. */
EmberText ember_pprof_string(EmberPprof *self, guint64 index);

/* Says what each metric measures. There must be one for each sample type, in their order. */
void ember_pprof_set_measures(EmberPprof *self);

/* Stacks */

typedef struct _EmberPprofStacks EmberPprofStacks;

EmberPprofStacks *ember_pprof_stacks_new(EmberPprof *pprof);
void ember_pprof_stacks_free(EmberPprofStacks *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberPprofStacks, ember_pprof_stacks_free)

/* The stack for location ids as varints, leaf first; EMBER_NONE if they are damaged. */
EmberStackId ember_pprof_stacks_find(EmberPprofStacks *self, EmberText locations);

/* Labels */

typedef struct _EmberPprofLabels EmberPprofLabels;

EmberPprofLabels *ember_pprof_labels_new(EmberPprof *pprof);
void ember_pprof_labels_free(EmberPprofLabels *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberPprofLabels, ember_pprof_labels_free)

/* What a sample's labels say. */
typedef struct {
  EmberThreadId thread; /* or EMBER_NONE */
  EmberLabelSetId labels;
  gint64 time; /* or EMBER_UNKNOWN */
  gint64 duration;
  /* Of the profile that `pprof -diff_base` subtracted, so its values are negated. */
  gboolean is_base;
} EmberPprofMarks;

EmberPprofMarks ember_pprof_labels_read(EmberPprofLabels *self, EmberText sample);
