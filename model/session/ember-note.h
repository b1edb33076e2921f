/* The user's own words on a frame. A tab's notes are a GPtrArray of these, one to a path. */
#pragma once

#include <glib.h>

typedef struct {
  /* Keys of functions, from the outermost caller to the frame, without the rows that head threads.
   * One key alone stands for the function wherever it is called. */
  GStrv path;
  char *text; /* valid UTF-8, never empty; its only control character is the line break */
} EmberNote;

GPtrArray *ember_notes_new(void);
GPtrArray *ember_notes_copy(const GPtrArray *notes);
gboolean ember_notes_equal(const GPtrArray *a, const GPtrArray *b);
/* NULL if there is none at `path`. */
const EmberNote *ember_notes_find(const GPtrArray *notes, const char *const *path);
/* Adds or rewrites the note at `path`. NULL or blank text deletes it. */
void ember_notes_set(GPtrArray *notes, const char *const *path, const char *text);
/* Adds those of `others`. Where two on one path differ, both texts are kept. */
void ember_notes_merge(GPtrArray *notes, const GPtrArray *others);
/* Makes in `notes` the changes that lead from `before` to `after`. Where `notes` has a change of
 * its own, no text is lost. */
void ember_notes_rebase(GPtrArray *notes, const GPtrArray *before, const GPtrArray *after);

/* The name of its frame. */
char *ember_note_dup_name(const EmberNote *self);
/* PATH=TEXT, with PATH as ember_path_to_string() has it and `\` before any `=` in it. */
char *ember_note_to_string(const EmberNote *self);
/* Sets the note that such a string spells. FALSE if it spells none. */
gboolean ember_notes_read(GPtrArray *notes, const char *string);
