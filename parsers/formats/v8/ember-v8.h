/* V8's tree of call frames and the samples in it, as CPU profiles, heap profiles and traces hold
 * them. */
#pragma once

#include "parsers/adapters/ember-json-frames.h"
#include "parsers/syntax/ember-json.h"

typedef struct {
  gint64 id;        /* or EMBER_UNKNOWN */
  gint64 parent_id; /* EMBER_UNKNOWN unless the node itself states it */
  gint64 weight;    /* its hitCount or selfSize; EMBER_UNKNOWN if that is no usable number */
  EmberLink link;
  guint32 first_line; /* its positionTicks, in EmberV8Profile.line_ticks */
  guint32 n_lines;
} EmberV8Node;

typedef struct {
  guint32 line;
  guint32 end; /* the ticks of its node's lines up to and including this one */
} EmberV8LineTicks;

/* Times are in nanoseconds. */
typedef struct {
  EmberScripts *scripts;
  GArray *nodes;      /* of EmberV8Node */
  GArray *children;   /* of gint64 pairs: a node's index and the id of its child */
  GArray *samples;    /* of gint64, as are the next three */
  GArray *deltas;     /* each precedes its sample */
  GArray *timestamps; /* the old layout's alternative to deltas */
  GArray *lines;
  GArray *line_ticks; /* of EmberV8LineTicks */
  gint64 start;       /* these three may be EMBER_UNKNOWN */
  gint64 end;
  gint64 end_if_in_seconds;
  gboolean is_nested; /* the old layout, whose start and end are in seconds */
  GHashTable *index_of_id;
} EmberV8Profile;

EmberV8Profile *ember_v8_profile_new(EmberScripts *scripts);
void ember_v8_profile_free(EmberV8Profile *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberV8Profile, ember_v8_profile_free)

/* Reads the value of the member `key` of a profile, or skips it. */
void ember_v8_profile_read_member(EmberV8Profile *self, EmberJson *json, EmberText key);
/* Reads a whole profile object. */
void ember_v8_profile_read(EmberV8Profile *self, EmberJson *json);
/* The same, or the debugging protocol's reply that holds one as its "profile". */
void ember_v8_profile_read_document(EmberV8Profile *self, EmberJson *json);
/* Continues the profile with a later chunk of it. */
void ember_v8_profile_append(EmberV8Profile *self, const EmberV8Profile *chunk);

/* The stack of each node. Call it once all is read. */
EmberStackId *ember_v8_profile_resolve(EmberV8Profile *self);
/* The index of the node with `id`, or EMBER_NONE. */
guint32 ember_v8_profile_find(EmberV8Profile *self, gint64 id);

/* Adds each node's own weight to `metric`, with no times. */
void ember_v8_profile_add_weights(EmberV8Profile *self, EmberThreadId thread, guint metric);
/* Adds the samples, weighing their durations in the metric called `time_metric` and one each in
 * "samples". */
void ember_v8_profile_add_samples(EmberV8Profile *self, EmberThreadId thread,
                                  const char *time_metric);
