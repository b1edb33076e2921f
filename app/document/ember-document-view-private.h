#pragma once

#include "app/document/ember-document-view.h"
#include "app/document/ember-partial-load.h"
#include "app/document/ember-partial-view.h"
#include "app/document/ember-search-bar.h"
#include "app/document/ember-status-line.h"
#include "model/profile/ember-saved.h"

#include <adwaita.h>

typedef struct _EmberResume EmberResume;
typedef struct _EmberNoteKeeping EmberNoteKeeping;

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
  GtkWidget *recording_page;      /* NULL unless the tab began as a recording */
  AdwBin *failure_message;        /* NULL until a load fails */
  EmberPartialLoad *partial_load; /* during the first load */
  EmberPartialView *partial_view; /* once that has something to show */

  EmberDocument *document;
  EmberAnalysis *analysis;
  GSimpleActionGroup *actions;
  EmberResume *resume;
  EmberNoteKeeping *notes;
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
/* Shows or hides the side panel: for good or, in the Source view, until that is left. */
void ember_document_view_want_panel(EmberDocumentView *self, gboolean is_wanted);
void ember_document_view_focus_view(EmberDocumentView *self);
/* The view and the search bar of `asked`. */
void ember_document_view_show_asked(EmberDocumentView *self);
/* As ember_document_view_set_state(), for a state that the user did not just ask for. */
void ember_document_view_show_state(EmberDocumentView *self, const EmberViewState *state);
void ember_document_view_watch_state(EmberDocumentView *self);
/* A view spells its search as a pattern. This turns one that only spells out text into that text.
 */
void ember_document_view_make_search_plain(EmberDocumentView *self);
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

/* ember-document-resume.c */
void ember_document_view_add_resume(EmberDocumentView *self);
void ember_document_view_end_resume(EmberDocumentView *self);
/* What is remembered gives way to a view that the user has asked for. */
void ember_document_view_overrule_resume(EmberDocumentView *self);
/* `asked` is shown, but for the options in `lost`. FALSE if it was no remembered view. */
gboolean ember_document_view_finish_resuming(EmberDocumentView *self, const GPtrArray *lost);
/* Of the content that is shown; see ember_remembered_dup_stamp(). */
const char *ember_document_view_get_stamp(EmberDocumentView *self);

/* ember-document-saved.c */
void ember_document_view_save(EmberDocumentView *self, const EmberViewState *state);
/* What the profile was saved with, unless the user has asked for it whole; or NULL. */
const EmberSaved *ember_document_view_get_saved(EmberDocumentView *self);
/* Adds any notes that came in the file. `key` (nullable) is where the tab's are stored. */
void ember_document_view_take_saved_notes(EmberDocumentView *self, const char *key);
/* These two need something saved. The second shows its view and baseline. */
void ember_document_view_take_saved_look(EmberDocumentView *self);
void ember_document_view_show_saved(EmberDocumentView *self);
/* Once that is shown: the side panel, and the search as it was typed. */
void ember_document_view_finish_saved(EmberDocumentView *self);

/* ember-document-notes.c */
void ember_document_view_add_notes(EmberDocumentView *self);
void ember_document_view_end_notes(EmberDocumentView *self);
/* Shows the notes that came in the file and those that are stored under `key` (nullable), and keeps
 * the tab's there from now on. */
void ember_document_view_find_notes(EmberDocumentView *self, const char *key);
/* Shows the notes that came in the file. */
void ember_document_view_carry_notes(EmberDocumentView *self, const GPtrArray *carried);

/* Each adds its share of the actions and keeps their state up to date. */
void ember_document_view_add_actions(EmberDocumentView *self);
void ember_document_view_add_query_actions(EmberDocumentView *self);

void ember_document_view_enable_action(EmberDocumentView *self, const char *name, gboolean enabled);
void ember_document_view_set_action_state(EmberDocumentView *self, const char *name,
                                          GVariant *state);
/* Calls `handler` with the view whenever the analysis emits `signal`. */
void ember_document_view_follow(EmberDocumentView *self, const char *signal,
                                void (*handler)(EmberDocumentView *));
