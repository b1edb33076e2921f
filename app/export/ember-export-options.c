/* The table of export formats, and the options' defaults. */
#include "app/export/ember-export-options.h"

#include "model/base/ember-limits.h"
#include "parsers/loader/ember-loader.h"

#include <glib/gi18n.h>

#define MOST_NAMED_FILES 4

const char *const ember_grouping_words[] = {"none", "command", "process", "thread", NULL};

static const EmberExportFormatInfo formats[EMBER_N_EXPORT_FORMATS] = {
    {"svg", N_("Interactive SVG"), {".svg"}, "image/svg+xml", .is_picture = TRUE},
    {"png", N_("PNG image"), {".png"}, "image/png", .is_picture = TRUE, .is_binary = TRUE},
    {"pdf", N_("PDF document"), {".pdf"}, "application/pdf", .is_picture = TRUE, .is_binary = TRUE},
    {"folded", N_("Folded stacks"), {".folded", ".collapsed", ".txt"}, "text/plain"},
    {"pprof",
     N_("pprof profile"),
     {".pb.gz", ".pprof", ".pprof.gz", ".prof", ".pb"},
     "application/gzip",
     .is_binary = TRUE},
    {"speedscope",
     N_("speedscope profile"),
     {".speedscope.json", ".json", ".speedscope"},
     "application/json"},
};

const EmberExportFormatInfo *
ember_export_format_get_info(EmberExportFormat format)
{
  return &formats[format];
}

gboolean
ember_export_format_for_name(const char *file_name, EmberExportFormat *format)
{
  g_autofree char *name = g_ascii_strdown(file_name, -1);
  for (EmberExportFormat candidate = 0; candidate < EMBER_N_EXPORT_FORMATS; candidate++) {
    for (const char *const *ending = formats[candidate].endings; *ending; ending++) {
      if (g_str_has_suffix(name, *ending)) {
        *format = candidate;
        return TRUE;
      }
    }
  }
  return FALSE;
}

EmberExportOptions *
ember_export_options_new(void)
{
  EmberExportOptions *self = g_new(EmberExportOptions, 1);
  *self = (EmberExportOptions){
      .min_width = -1,
      .width = 1200,
      .scale = 1,
      .font_width = 0.59,
      .factor = 1,
      .max_memory = ember_limits_get_default()->most[EMBER_LIMIT_MEMORY],
  };
  ember_view_state_init(&self->state);
  return self;
}

void
ember_export_options_free(EmberExportOptions *self)
{
  ember_view_state_clear(&self->state);
  g_free(self->output);
  g_free(self->name_attributes_path);
  g_free(self->font_family);
  g_clear_pointer(&self->fixed_colors, g_hash_table_unref);
  g_free(self->title);
  g_free(self->subtitle);
  g_free(self->source_name);
  g_free(self->baseline_name);
  g_free(self->count_name);
  g_free(self->name_type);
  g_free(self->notes);
  g_free(self->encoding);
  g_clear_pointer(&self->name_attributes, g_hash_table_unref);
  g_free(self);
}

char *
ember_export_name_files(GFile *const *files, guint n_files)
{
  g_autoptr(GString) names = g_string_new(NULL);
  guint n_named = MIN(n_files, MOST_NAMED_FILES);
  for (guint i = 0; i < n_named; i++) {
    g_autofree char *name = ember_file_dup_public_name(files[i]);
    g_string_append_printf(names, "%s%s", i ? ", " : "", name);
  }
  guint n_more = n_files - n_named;
  if (n_more == 0)
    return g_strdup(names->str);
  return g_strdup_printf(ngettext("%s and %u more", "%s and %u more", n_more), names->str, n_more);
}
