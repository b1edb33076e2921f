/* The stretches of time that markers cover, for each thread. Immutable and reference counted. */
#pragma once

#include "model/tree/ember-query.h"

typedef struct _EmberWindows EmberWindows;

/* Fails with EMBER_ERROR_QUERY if no marker has that name. */
EmberWindows *ember_windows_new(const EmberProfile *profile, const EmberDuring *during,
                                GError **error);
const EmberWindows *ember_windows_ref(const EmberWindows *self);
void ember_windows_unref(const EmberWindows *self);

/* The owner of what belongs to no thread of a run, and so lies in the windows of any. */
guint32 ember_windows_get_run_owner(const EmberWindows *self, guint run);

/* Takes the next `part` of `rest` that lies in a window of `owner` (see ember_profile_get_owner()).
 * FALSE if there is none. If `self` is NULL, the one part is all of it. */
gboolean ember_windows_next(const EmberWindows *self, guint32 owner, EmberRange *rest,
                            EmberRange *part);

/* Like ember_range_clip(), for what lies both in `range` and in the windows. */
gint64 ember_windows_clip(const EmberWindows *self, guint32 owner, EmberRange range, gint64 time,
                          gint64 duration, gint64 value);

/* How many of their markers start in `range`; 0 unless those of `other` have the same name. */
guint32 ember_windows_count(const EmberWindows *self, const EmberWindows *other,
                            const EmberProfile *profile, EmberRange range);
/* Their length within `range`: added up over the threads, or else by the clock. */
double ember_windows_measure(const EmberWindows *self, EmberRange range, gboolean per_thread);
