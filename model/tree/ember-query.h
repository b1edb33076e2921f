/* What to show of a profile. The window and the commands build the same query. It refers to
 * things by name, so it applies to any profile and survives a reload. */
#pragma once

#include "model/profile/ember-profile.h"

typedef enum {
  EMBER_TRANSFORM_FOCUS,            /* keep stacks with a match, from the outermost one on */
  EMBER_TRANSFORM_FOCUS_SUBTREE,    /* keep stacks that start with a path, from its last frame on */
  EMBER_TRANSFORM_MERGE,            /* remove matches, giving their self weight to the caller */
  EMBER_TRANSFORM_DROP,             /* remove samples with a match */
  EMBER_TRANSFORM_COLLAPSE,         /* cut stacks after the outermost match */
  EMBER_TRANSFORM_RECURSION,        /* a match that is already on the stack returns to that frame */
  EMBER_TRANSFORM_DIRECT_RECURSION, /* the same, only where it calls itself directly */
  EMBER_TRANSFORM_MODULE,           /* a run of frames in a matching module becomes one */
  EMBER_TRANSFORM_PACKAGE,          /* the same for a package */
  EMBER_N_TRANSFORMS,
} EmberTransformType;

typedef struct {
  EmberTransformType type;
  /* A regular expression (see ember-pattern.h) or, if `is_key`, an ember_function_dup_key().
   * For EMBER_TRANSFORM_FOCUS_SUBTREE, an ember_path_to_string(). */
  char *target;
  gboolean is_key;
} EmberTransform;

/* Nanoseconds since the first sample, `to` excluded. */
typedef struct {
  gboolean is_set;
  gint64 from;
  gint64 to;
} EmberRange;

/* The time within the markers of a name. Durations are in nanoseconds, and 0 sets no bound. */
typedef struct {
  char *name;      /* NULL for the whole run */
  gint64 least;    /* only markers that last at least this long */
  gint64 too_long; /* and not as long as this */
} EmberDuring;

typedef enum {
  EMBER_ORDER_NAME,
  EMBER_ORDER_HEAVIEST,
  EMBER_ORDER_FILE, /* as the samples are listed, merging only neighbours: --flamechart */
} EmberOrder;

/* Which side of a comparison gives frames their width. */
typedef enum {
  EMBER_WIDTHS_AFTER,
  EMBER_WIDTHS_BEFORE,
  EMBER_WIDTHS_BOTH,
} EmberWidths;

/* What a comparison divides AFTER by. */
typedef enum {
  EMBER_SCALING_AUTOMATIC, /* the scale at which most of the profile is unchanged */
  EMBER_SCALING_ABSOLUTE,  /* 1 */
  EMBER_SCALING_SHARES,    /* the ratio of the totals */
} EmberScaling;

/* Owns its strings and arrays. */
typedef struct {
  char *metric; /* NULL for the profile's default */
  /* A thread is kept if it matches either of these, or if both are empty. */
  GPtrArray *thread_patterns; /* regular expressions on EmberThread.name */
  GPtrArray *thread_labels;   /* exact EmberThread.label, or a tid */
  /* Conditions on labels, as text; see EmberCondition. Those with `=` on one key add up, and all
   * others must hold. */
  GPtrArray *where;
  gboolean hides_waiting; /* see ember_profile_mark_waiting() */
  EmberRange range;
  EmberRange baseline_range; /* if set, compares `range` with this part of the same profile */
  EmberDuring during;
  /* If any of it is set, compares `during` with this part of the same profile. Without a name it
   * takes that of `during`. */
  EmberDuring baseline_during;
  gboolean folds_inlined; /* inlined frames count as the function that holds them */
  GArray *transforms;     /* of EmberTransform, applied in order */
  EmberGrouping grouping;
  char *group_key; /* under EMBER_GROUP_NONE, the label whose value heads each stack; or NULL */
  char *leaf_key;  /* the label whose value ends each stack; or NULL */
  /* Regular expressions on a function's name, package, module and source file. Any in `own` replace
   * the profile's guess at the user's own code, and then the other two correct that. */
  GPtrArray *own;
  GPtrArray *also_own;
  GPtrArray *not_own;
  gboolean inverted;
  EmberOrder order;
  EmberWidths widths;
  EmberScaling scaling;
} EmberQuery;

EmberQuery *ember_query_new(void);
EmberQuery *ember_query_copy(const EmberQuery *self);
void ember_query_free(EmberQuery *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberQuery, ember_query_free)
gboolean ember_query_equal(const EmberQuery *a, const EmberQuery *b);
gboolean ember_query_transforms_equal(const EmberQuery *a, const EmberQuery *b);
gboolean ember_query_weights_equal(const EmberQuery *a, const EmberQuery *b);

void ember_query_add_transform(EmberQuery *self, EmberTransformType type, const char *target,
                               gboolean is_key);
gboolean ember_query_filters_threads(const EmberQuery *self);
/* Whether the choice of threads, labels, range or markers may leave samples out. */
gboolean ember_query_filters_samples(const EmberQuery *self);
/* Whether it compares two parts of one profile. */
gboolean ember_query_has_baseline(const EmberQuery *self);
/* Filters are those choices, the baseline's and the transforms. */
gboolean ember_query_has_filters(const EmberQuery *self);
void ember_query_remove_filters(EmberQuery *self);

/* What heads the stacks, as --group says it: "none", "command", "process", "thread" or any other
 * label key. NULL is the profile's own choice. */
void ember_query_set_group(EmberQuery *self, const char *text);
const char *ember_query_get_group(const EmberQuery *self);

/* KEY=VALUE, KEY!=VALUE, KEY=~REGEX or KEY!~REGEX. A sample without the label has the value "".
 * `\` goes before any `=`, `!` or `\` in the key, and before a `~` that starts a value. */
typedef struct {
  char *key;
  char *value;
  gboolean is_negated;
  gboolean is_pattern;
} EmberCondition;

/* Fails with EMBER_ERROR_QUERY or EMBER_ERROR_PATTERN. Clear it in either case. */
gboolean ember_condition_parse(EmberCondition *self, const char *text, GError **error);
char *ember_condition_to_string(const EmberCondition *self);
void ember_condition_clear(EmberCondition *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EmberCondition, ember_condition_clear)

/* The transform's option, without dashes: "focus", "focus-subtree", "collapse-module"… */
const char *ember_transform_type_get_option(EmberTransformType type);
/* The argument of that option that gives this transform. */
char *ember_transform_dup_argument(const EmberTransform *transform);

/* A path is a list of ember_function_dup_key(), outermost first, without the root. As text its
 * parts are joined by `;`, with `\` before any `;` or `\` in them. */
char *ember_path_to_string(const char *const *path);
GStrv ember_path_from_string(const char *text);

gboolean ember_during_equal(const EmberDuring *a, const EmberDuring *b);
/* Whether the marker lasts as long as `self` asks. Its name is left to the caller. */
gboolean ember_during_admits(const EmberDuring *self, const EmberMarker *marker);

gboolean ember_range_equal(EmberRange a, EmberRange b);
/* The part of `value`, which builds up from `time` for `duration`, that falls in `range`.
 * The parts in adjacent ranges add up exactly. */
gint64 ember_range_clip(EmberRange range, gint64 time, gint64 duration, gint64 value);
