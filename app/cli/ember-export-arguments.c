/* Settles what the export options mean together, and writes the output. */
#include "app/cli/ember-export-arguments.h"

#include "app/export/ember-export.h"
#include "app/export/ember-name-attributes.h"
#include "app/export/ember-palette-map.h"
#include "app/export/ember-target.h"
#include "app/options/ember-arguments.h"

#include <glib/gi18n.h>
#include <unistd.h>

#define PALETTE_PATH "palette.map"

void
ember_export_arguments_init(EmberExportArguments *self, EmberCommand *command)
{
  self->options = ember_export_options_new();
  self->query = command->view.query;
  ember_command_add_options(command, "output", _("Output Options:"), ember_output_entries, self);
  ember_command_add_query_options(command);
  ember_command_add_options(command, "picture", _("Picture Options:"), ember_picture_entries, self);
  ember_command_add_options(command, "flamegraph", _("More Options of flamegraph.pl:"),
                            ember_classic_entries, self);
}

void
ember_export_arguments_clear(EmberExportArguments *self)
{
  g_clear_pointer(&self->options, ember_export_options_free);
  g_clear_object(&self->output_file);
  g_free(self->output);
  g_free(self->name_attributes_path);
}

static gboolean
settle_format(EmberExportArguments *self, GError **error)
{
  EmberExportOptions *options = self->options;
  if (self->output)
    self->output_file = ember_file_for_argument(self->output);
  if (self->output_file && !self->has_format) {
    /* A name with no ending at all, as devices and pipes have, gets SVG. */
    g_autofree char *name = g_path_get_basename(self->output);
    if (!ember_export_format_for_name(name, &options->format) && strchr(name, '.'))
      return ember_usage_error(error,
                               _("The ending of “%s” names no format. Use .svg, .png, .pdf, "
                                 ".folded, .pb.gz or .speedscope.json, or add --to."),
                               name);
  }

  const EmberExportFormatInfo *info = ember_export_format_get_info(options->format);
  if (!info->is_picture && options->view != EMBER_EXPORT_GRAPH)
    return ember_usage_error(error, "%s", _("This view can be written only as SVG, PNG or PDF."));
  if (info->is_binary && !self->output_file && isatty(STDOUT_FILENO))
    return ember_usage_error(error, "%s", _("Will not write binary data to a terminal. Add -o."));
  return TRUE;
}

static void
settle_style(EmberExportArguments *self)
{
  EmberStyle *style = &self->options->style;
  ember_style_set_font_size(style, style->font_size);
  if (self->row_height)
    style->row_height = self->row_height;
  if (!self->has_colors && (style->shade != EMBER_SHADE_NAME || self->keeps_palette))
    style->colors = EMBER_COLORS_HOT;
  if (!self->has_background)
    ember_export_options_set_classic_background(self->options);
}

static gboolean
read_name_attributes(EmberExportArguments *self, GError **error)
{
  g_autofree char *text = NULL;
  if (!g_file_get_contents(self->name_attributes_path, &text, NULL, error))
    return FALSE;
  self->options->name_attributes = ember_name_attributes_parse(text, error);
  if (!self->options->name_attributes)
    g_prefix_error(error, "%s: ", self->name_attributes_path);
  return self->options->name_attributes != NULL;
}

void
ember_export_arguments_name_files(EmberExportArguments *self, const EmberCommand *command,
                                  guint n_before)
{
  EmberExportOptions *options = self->options;
  GFile *const *files = (GFile *const *)command->files->pdata;
  if (n_before >= command->files->len)
    n_before = 0;
  g_free(options->source_name);
  g_free(options->baseline_name);
  options->source_name = ember_export_name_files(files + n_before, command->files->len - n_before);
  options->baseline_name = n_before ? ember_export_name_files(files, n_before) : NULL;
}

gboolean
ember_export_arguments_settle(EmberExportArguments *self, EmberCommand *command, GError **error)
{
  EmberExportOptions *options = self->options;
  options->search = g_strdup(command->view.search);
  options->search_flags = ember_query_arguments_get_search_flags(&command->view);
  if (command->load.options.limits)
    options->max_memory = command->load.options.limits->most[EMBER_LIMIT_MEMORY];
  ember_export_arguments_name_files(self, command, 0);
  settle_style(self);
  if (!settle_format(self, error) ||
      !ember_target_check_inputs(self->output_file, (GFile *const *)command->files->pdata,
                                 command->files->len, error) ||
      (self->name_attributes_path && !read_name_attributes(self, error)))
    return FALSE;
  if (self->keeps_palette)
    options->fixed_colors = ember_palette_map_read(PALETTE_PATH, error);
  return !self->keeps_palette || options->fixed_colors;
}

gboolean
ember_export_arguments_write(EmberExportArguments *self, EmberCallTree *tree, GError **error)
{
  EmberExportOptions *options = self->options;
  g_autofree char *remark = NULL;
  if (self->keeps_palette)
    ember_palette_map_extend(options->fixed_colors, &options->style, tree);
  if (!ember_export_to_file(tree, options, self->output_file, &remark, NULL, error))
    return FALSE;
  if (remark)
    ember_say(_("warning: %s"), remark);
  if (ember_call_tree_get_whole(tree) == 0)
    ember_say(_("warning: %s"), _("The query leaves no samples."));
  return !self->keeps_palette ||
         ember_palette_map_write(options->fixed_colors, PALETTE_PATH, error);
}
