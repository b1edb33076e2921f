/* The options that say what picture or data to write, shared by export and diff. */
#pragma once

#include "app/cli/ember-command.h"
#include "app/export/ember-export-options.h"

typedef struct {
  EmberExportOptions *options;
  EmberQuery *query; /* borrowed */
  char *output;
  GFile *output_file; /* NULL for standard output */
  char *name_attributes_path;
  gboolean keeps_palette;
  guint row_height; /* 0 to follow the font */

  /* Which options were given, where the default depends on others */
  gboolean has_format;
  gboolean has_colors;
  gboolean has_background;
  gboolean has_color_by;
} EmberExportArguments;

/* Adds the options to `command`, which must be described. */
void ember_export_arguments_init(EmberExportArguments *self, EmberCommand *command);
void ember_export_arguments_clear(EmberExportArguments *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EmberExportArguments, ember_export_arguments_clear)

/* After parsing and before loading: settles the defaults and refuses what cannot work. */
gboolean ember_export_arguments_settle(EmberExportArguments *self, EmberCommand *command,
                                       GError **error);
gboolean ember_export_arguments_write(EmberExportArguments *self, EmberCallTree *tree,
                                      GError **error);

/* Their callbacks take an EmberExportArguments. */
extern const GOptionEntry ember_output_entries[];
extern const GOptionEntry ember_picture_entries[];
extern const GOptionEntry ember_classic_entries[];

/* Gives `options` the background that flamegraph.pl pairs with their palette, if it has one. */
void ember_export_options_set_classic_background(EmberExportOptions *options);
/* After settling: tells the picture that the command's first `n_before` files are the baseline. */
void ember_export_arguments_name_files(EmberExportArguments *self, const EmberCommand *command,
                                       guint n_before);
