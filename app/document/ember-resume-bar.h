/* The bar that says what came back when a file was reopened, and offers to start afresh. */
#pragma once

#include "model/session/ember-view-state.h"

#include <gtk/gtk.h>

#define EMBER_TYPE_RESUME_BAR (ember_resume_bar_get_type())
G_DECLARE_FINAL_TYPE(EmberResumeBar, ember_resume_bar, EMBER, RESUME_BAR, GtkBox)

GtkWidget *ember_resume_bar_new(void);
/* `parts` names what came back, and `remarks` are sentences on what did not. Either may be "". */
void ember_resume_bar_show(EmberResumeBar *self, const char *parts, const char *remarks);

/* How `state` differs from a fresh view of `profile`, as in "metric, zoom". */
char *ember_resume_list_parts(const EmberViewState *state, const EmberProfile *profile,
                              gboolean has_baseline);
/* The remark on the stored words that were left out. */
char *ember_resume_describe_lost(const GPtrArray *options);
