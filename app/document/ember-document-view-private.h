#pragma once

#include "app/document/ember-document-view.h"
#include "app/document/ember-partial-load.h"
#include "app/document/ember-partial-view.h"
#include "app/document/ember-search-bar.h"
#include "app/document/ember-status-line.h"

#include <adwaita.h>

struct _EmberDocumentView {
  GtkWidget parent_instance;

  GtkStack *states;
  GtkWidget *loading;
  GtkLabel *loading_title;
  GtkProgressBar *progress;
  GtkLabel *loading_detail;
  GtkBox *content;
  GtkWidget *view_switch;
  GtkBox *filter_slot;
  GtkWidget *bottom_up;
  GtkMenuButton *metric;
  GtkLabel *metric_label;
  GtkMenuButton *view_button;
  GtkPaned *paned;
  GtkBox *main;
  GtkStack *views;
  GtkWidget *side;
  GtkStack *panels;
  GtkWidget *filter_bar;
  EmberSearchBar *search_bar;
  EmberStatusLine *status_line;
  AdwBin *failure_message;        /* NULL until a load fails */
  EmberPartialLoad *partial_load; /* during the first load */
  EmberPartialView *partial_view; /* once that has something to show */

  EmberDocument *document;
  EmberAnalysis *analysis;
  GSimpleActionGroup *actions;
  EmberViewState asked; /* all zero once it has been shown and checked */
  gboolean has_shown_content;
  gboolean is_panel_wanted; /* since the view was chosen */
  int arranged_height;      /* of the paned, which has none until the profile is shown */
  int arranged_width;
  guint progress_source;
  guint arrange_source;
  guint panel_source;
};

/* With each report of the first load's progress, and after the content or the failure is shown. */
void ember_document_view_update_partial(EmberDocumentView *self, double fraction,
                                        const char *detail);
void ember_document_view_end_partial(EmberDocumentView *self);

/* Views and panels are made when first shown. */
void ember_document_view_show_view(EmberDocumentView *self, const char *name);
void ember_document_view_show_panel(EmberDocumentView *self, const char *name);
void ember_document_view_focus_view(EmberDocumentView *self);
/* The view and the search bar of `asked`. */
void ember_document_view_show_asked(EmberDocumentView *self);
void ember_document_view_watch_state(EmberDocumentView *self);
/* From the view to the side panel, or back. */
void ember_document_view_switch_focus(EmberDocumentView *self);
/* Why the profile cannot fill a view; NULL if it can. */
const char *ember_document_view_explain_off(EmberDocumentView *self, const char *name);
/* Turns those views off, with the reason. */
void ember_document_view_update_switch(EmberDocumentView *self);

/* Gives the side panel its remembered width and the filters a place in the view bar, or puts them
 * below the view where that is cramped. */
void ember_document_view_queue_arrange(EmberDocumentView *self);
void ember_document_view_manage_panel(EmberDocumentView *self);

/* Each adds its share of the actions and keeps their state up to date. */
void ember_document_view_add_actions(EmberDocumentView *self);
void ember_document_view_add_query_actions(EmberDocumentView *self);

void ember_document_view_enable_action(EmberDocumentView *self, const char *name, gboolean enabled);
void ember_document_view_set_action_state(EmberDocumentView *self, const char *name,
                                          GVariant *state);
/* Calls `handler` with the view whenever the analysis emits `signal`. */
void ember_document_view_follow(EmberDocumentView *self, const char *signal,
                                void (*handler)(EmberDocumentView *));
