/* One panel or view in a window of its own, read back as the text that it shows. */
#pragma once

#include "model/session/ember-analysis.h"
#include "tests/support/ember-test-driver.h"

#include <adwaita.h>

typedef struct {
  EmberAnalysis *analysis;
  GtkWindow *window;
  GtkWidget *widget;
} EmberFixture;

void ember_fixture_init(int *argc, char ***argv);

/* Shows the widget with no profile, and then gives it `profile`, which it takes. */
EmberFixture *ember_fixture_new(GtkWidget *(*create)(EmberAnalysis *analysis),
                                EmberProfile *profile);
/* Asserts that the widget goes with its window. */
void ember_fixture_free(EmberFixture *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberFixture, ember_fixture_free)

/* See ember_test_shows() for the form of `text`. */
void ember_fixture_expect(EmberFixture *self, const char *text);
gboolean ember_fixture_shows(EmberFixture *self, const char *text);
/* Runs the main loop until the analysis is at rest and the widget has heard of it. */
void ember_fixture_settle(EmberFixture *self);

/* The first mapped widget of `type` that, unless `label` is NULL, has it at the start of its label
 * or tooltip. */
gpointer ember_fixture_find(EmberFixture *self, GType type, const char *label);
/* As a click on a row of the first list does, with Ctrl held if `modify`. */
void ember_fixture_click_row(EmberFixture *self, guint position, gboolean modify);
void ember_fixture_activate_row(EmberFixture *self, guint position);
void ember_fixture_act(EmberFixture *self, const char *action);
/* `path` is as "main;parse". */
EmberBranch *ember_fixture_get_branch(EmberFixture *self, const char *path);
