/* One panel or view in a window of its own, read back as the text that it shows. */
#pragma once

#include "model/tree/ember-analysis.h"
#include "tests/support/ember-test-driver.h"

#include <adwaita.h>

typedef struct {
  EmberAnalysis *analysis;
  GtkWindow *window;
  GtkWidget *widget;
} EmberStage;

void ember_stage_init(int *argc, char ***argv);

/* Shows the widget with no profile, and then gives it `profile`, which it takes. */
EmberStage *ember_stage_new(GtkWidget *(*create)(EmberAnalysis *analysis), EmberProfile *profile);
/* Asserts that the widget goes with its window. */
void ember_stage_free(EmberStage *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberStage, ember_stage_free)

/* See ember_test_shows() for the form of `text`. */
void ember_stage_expect(EmberStage *self, const char *text);
gboolean ember_stage_shows(EmberStage *self, const char *text);
/* Runs the main loop until the analysis is at rest and the widget has heard of it. */
void ember_stage_settle(EmberStage *self);

/* The first mapped widget of `type` that, unless `label` is NULL, has it at the start of its label
 * or tooltip. */
gpointer ember_stage_find(EmberStage *self, GType type, const char *label);
/* As a click on a row of the first list does, with Ctrl held if `modify`. */
void ember_stage_click_row(EmberStage *self, guint position, gboolean modify);
void ember_stage_activate_row(EmberStage *self, guint position);
void ember_stage_act(EmberStage *self, const char *action);
/* `path` is as "main;parse". */
EmberBranch *ember_stage_get_branch(EmberStage *self, const char *path);
