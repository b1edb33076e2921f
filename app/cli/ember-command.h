/* What every command does: read its arguments, load its files and say what was wrong in them. */
#pragma once

#include "app/export/ember-export-options.h"
#include "app/options/ember-arguments.h"
#include "app/sources/ember-source.h"
#include "model/profile/ember-saved.h"

typedef enum {
  EMBER_EXIT_DONE,
  EMBER_EXIT_FAILED,
  EMBER_EXIT_USAGE,
  EMBER_EXIT_EXCEEDED,
} EmberExit;

typedef struct {
  char **words; /* borrowed: those after the command's name */
  EmberArguments arguments;
  EmberSourceOptions loading;
  EmberExportOptions *export;
  EmberViewState *view; /* that of `export` */
  GPtrArray *files;     /* after parsing: the operands as GFile; NULL is standard input */
  gboolean has_read_standard_input;
  EmberSaved *saving; /* these two are the sides of a comparison that is to be saved */
  EmberProfile *after;
  EmberExit status; /* for a command that succeeds */
} EmberCommand;

EmberCommand *ember_command_new(const char *name, char **words);
void ember_command_free(EmberCommand *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberCommand, ember_command_free)

/* Starts the help, and takes the command's own options (nullable), whose callbacks get `data`. */
void ember_command_describe(EmberCommand *self, const char *operands, const char *summary,
                            const char *examples, const GOptionEntry *entries, gpointer data);
void ember_command_add_query_options(EmberCommand *self);
/* With no operands, `files` holds standard input. */
gboolean ember_command_parse(EmberCommand *self, GError **error);

/* Loads and merges `count` of the files, and prints their warnings. */
EmberProfile *ember_command_load(EmberCommand *self, guint first, guint count, GError **error);
/* The profile under the query, and the `search` (nullable) in it if one was asked for. */
EmberCallTree *ember_command_query(EmberCommand *self, EmberProfile *profile, EmberSearch **search,
                                   GError **error);

/* NULL for "-". A name is a URI only if no local file has it. */
GFile *ember_file_for_argument(const char *argument);

/* Prints a line on standard error, with no control characters. */
void ember_say(const char *format, ...) G_GNUC_PRINTF(1, 2);
void ember_say_notes(const EmberProfile *profile);
