/* What is remembered of profiles: each one's view and notes, and the tabs that were last open.
 * Views and tabs are file history, and last only as long as the file is among the recent ones.
 * Notes are the user's own writing, and last until the user deletes them. */
#pragma once

#include "app/sources/ember-source.h"

/* Names a source in the store. NULL unless it is plain local files, so that no pipe, pasted text,
 * running recorder or address with credentials gets there. The rest take only such sources. */
char *ember_remembered_dup_key(const EmberSource *source);
/* Text that changes whenever one of its files is rewritten. */
char *ember_remembered_dup_stamp(const EmberSource *source);

typedef struct {
  char *stamp;
  GStrv words;           /* see ember_view_state_to_words() */
  gboolean compares;     /* with a baseline, which need not have been files */
  EmberSource *baseline; /* nullable */
  char *baseline_stamp;
} EmberRememberedView;

void ember_remembered_view_clear(EmberRememberedView *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EmberRememberedView, ember_remembered_view_clear)

/* FALSE, with no error, if there is none. Call it before the file is put among the recent ones. */
gboolean ember_remembered_read_view(const EmberSource *source, EmberRememberedView *view,
                                    GError **error);
gboolean ember_remembered_write_view(const EmberSource *source, const EmberRememberedView *view,
                                     GError **error);

/* Of EmberNote; NULL, with no error, if there are none. `stamp` (nullable) gets that of the content
 * on which they were last changed. */
GPtrArray *ember_remembered_read_notes(const char *key, char **stamp, GError **error);
/* Stores the changes from `before` to `after`, and returns all that is now stored: another tab or
 * instance may have added to them. NULL on failure. */
GPtrArray *ember_remembered_change_notes(const char *key, const char *stamp,
                                         const GPtrArray *before, const GPtrArray *after,
                                         GError **error);

/* Of EmberSource. `selected` is an index. `n_missing` counts those left out because a file has
 * gone. */
GPtrArray *ember_remembered_read_tabs(guint *selected, guint *n_missing);
void ember_remembered_write_tabs(const GPtrArray *sources, guint selected);

/* Deletes the views and tabs of the files that are no longer recent. */
void ember_remembered_forget_old(void);
/* The same, soon and whenever the recent files change. */
void ember_remembered_follow_recent(void);
