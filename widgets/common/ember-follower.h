/* Keeps a widget up to date with an analysis: only while it is mapped, once for any run of changes,
 * and with its heavy work on another thread. */
#pragma once

#include "model/base/ember-job-runner.h"
#include "model/session/ember-analysis.h"

#include <gtk/gtk.h>

typedef enum {
  EMBER_STALE_TREE = 1 << 0, /* brings all the others with it, but for EMBER_STALE_REVEAL */
  EMBER_STALE_SELECTION = 1 << 1,
  EMBER_STALE_ZOOM = 1 << 2,
  EMBER_STALE_SEARCH = 1 << 3,
  EMBER_STALE_QUERY = 1 << 4,
  EMBER_STALE_LOOKS = 1 << 5,   /* names or colours */
  EMBER_STALE_OPTIONS = 1 << 6, /* the widget's own */
  EMBER_STALE_REVEAL = 1 << 7,
} EmberStale;

/* The analysis may have no tree. */
typedef void (*EmberUpdateFunc)(gpointer widget, EmberStale stale);

#define EMBER_TYPE_FOLLOWER (ember_follower_get_type())
G_DECLARE_FINAL_TYPE(EmberFollower, ember_follower, EMBER, FOLLOWER, GObject)

/* Belongs to `widget` and holds the analysis, until the widget is finalized. Calls nothing once
 * the widget is destroyed. */
EmberFollower *ember_follower_attach(gpointer widget, EmberAnalysis *analysis,
                                     EmberUpdateFunc update);
void ember_follower_invalidate(EmberFollower *self, EmberStale stale);

/* Takes `job`. Jobs run one at a time, and of those waiting only the latest is kept, so that a
 * drag shows steady progress without piling up work. */
void ember_follower_run(EmberFollower *self, const EmberJobType *type, gpointer job);
/* Abandons the running and the waiting job. */
void ember_follower_cancel(EmberFollower *self);
