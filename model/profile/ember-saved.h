/* What a .ember file holds beside its profile. The profile that is read from one carries it. */
#pragma once

#include "model/profile/ember-profile.h"

#define EMBER_SAVED_ENDING ".ember"

typedef struct {
  char *name;           /* what the profile's functions call the file */
  char *base_name;      /* of the file that was found, which for a class may be another */
  char *text;           /* any bytes but NUL */
  gboolean is_doubtful; /* it may not be the text that ran */
} EmberSavedSource;

/* Owns its members, of which only `view` and `sources` cannot be NULL. */
typedef struct {
  char *name;               /* of what the profile was first read from, without a folder */
  gint64 recorded;          /* when that was written, in seconds since 1970; or 0 */
  GStrv view;               /* see ember-saved-view.h */
  char *panel;              /* the window's side panel, or "none" */
  gboolean is_search_plain; /* the view's search was typed as text, and escaped since */

  EmberProfile *baseline;
  char *baseline_name;
  /* By EMBER_BEFORE and EMBER_AFTER, if the user chose the baseline's metric. */
  char *paired_metrics[2];

  GPtrArray *sources; /* of EmberSavedSource */
} EmberSaved;

/* Whether a file's name has the ending, in either case. */
gboolean ember_saved_has_ending(const char *name);

EmberSaved *ember_saved_new(void);
void ember_saved_free(EmberSaved *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberSaved, ember_saved_free)

/* Adds an empty one. */
EmberSavedSource *ember_saved_add_source(EmberSaved *self);
/* What to call it: its name, ending in its base name. */
char *ember_saved_source_dup_path(const EmberSavedSource *source);
/* Those of all its sources, each once and on a line of its own. Classes may share a file. */
char *ember_saved_list_source_paths(const EmberSaved *self, guint *count);

/* For the reader alone, before it hands the profile on. Takes `saved`. */
void ember_profile_set_saved(EmberProfile *profile, EmberSaved *saved);
/* NULL unless the profile is that of one .ember file, as it was saved. */
const EmberSaved *ember_profile_get_saved(const EmberProfile *profile);

/* The metric of `baseline` that was saved as the one to hold against `metric` (nullable), or NULL.
 */
const char *ember_profile_get_paired_metric(const EmberProfile *profile,
                                            const EmberProfile *baseline, const char *metric);

/* The sentence that says what of the file called `name` (nullable) a copy of its samples leaves
 * behind; NULL if nothing. */
char *ember_profile_dup_unused_remark(const EmberProfile *profile, const char *name);
