#include "parsers/native/ember-native-frames.h"

#include "model/base/ember-intern.h"
#include "model/symbols/ember-symbol.h"

#include <glib/gi18n.h>

#define MOST_LISTED 6

struct _EmberNativeFrames {
  EmberProfileBuilder *builder;
  gboolean names_like_perf;
  GStringChunk *keys;
  EmberIntern functions; /* by where their text lies, which saves demangling it again */
};

EmberNativeFrames *
ember_native_frames_new(EmberProfileBuilder *builder, gboolean names_like_perf)
{
  EmberNativeFrames *self = g_new(EmberNativeFrames, 1);

  *self = (EmberNativeFrames){builder, names_like_perf, g_string_chunk_new(4096)};
  ember_intern_init(&self->functions, self->keys);
  return self;
}

void
ember_native_frames_free(EmberNativeFrames *self)
{
  ember_intern_clear(&self->functions);
  g_string_chunk_free(self->keys);
  g_free(self);
}

static EmberFunctionId
get_function(EmberNativeFrames *self, const EmberNativePlace *place, const char *symbol,
             const char *file)
{
  const char *key[] = {symbol, file, place->module};
  const EmberInternEntry *entry = ember_intern_find(&self->functions, EMBER_INTERN_KEY(key));
  g_autofree char *name = NULL;
  EmberFunctionInfo info;

  if (entry)
    return entry->value;
  name = self->names_like_perf ? ember_symbol_demangle_name(symbol) : NULL;
  info = (EmberFunctionInfo){ember_text(name ? name : symbol), ember_text(place->module),
                             ember_text(file)};
  if (place->kind == EMBER_KIND_KERNEL)
    info.kind = place->kind;
  return ember_intern_add(&self->functions, EMBER_INTERN_KEY(key),
                          ember_profile_builder_function(self->builder, &info))
      ->value;
}

void
ember_native_frames_add(EmberNativeFrames *self, const EmberNativePlace *place,
                        const EmberSourceFrame *source, guint n_source, GArray *frames)
{
  guint32 address = ember_profile_builder_address(self->builder, place->mapping, place->address);

  for (guint i = 0; i < n_source; i++) {
    const char *file = source[i].function_file ? source[i].function_file : source[i].file;
    EmberFrame frame = {get_function(self, place, source[i].symbol, file),
                        source[i].file ? source[i].line : 0,
                        i + 1 < n_source ? EMBER_KIND_INLINED : place->kind, .address = address};

    if (frame.line && source[i].file != file)
      frame.file =
          ember_profile_builder_file(self->builder, frame.function, ember_text(source[i].file));
    g_array_append_vals(frames,
                        &(EmberFrameId){ember_profile_builder_add_frame(self->builder, frame)}, 1);
  }
}

/* Notes */

static void
list_module(GString *list, guint *n_listed, const char *path, const char *reason)
{
  g_autofree char *name = g_path_get_basename(path);

  if (++*n_listed > MOST_LISTED + 1)
    return;
  g_string_append(list, list->len ? "; " : "");
  g_string_append(list, *n_listed > MOST_LISTED ? "…" : name);
  if (reason && *n_listed <= MOST_LISTED)
    g_string_append_printf(list, " (%s)", reason);
}

G_GNUC_PRINTF(2, 3)
static void
note(EmberProfileBuilder *builder, const char *format, ...)
{
  g_autofree char *text = NULL;
  va_list arguments;

  va_start(arguments, format);
  text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  ember_profile_builder_note(builder, text);
}

void
ember_native_explain_gaps(EmberProfileBuilder *builder, EmberFinder *finder)
{
  const EmberProfile *profile = ember_profile_builder_peek(builder);
  const GPtrArray *unchecked = ember_finder_get_unchecked(finder);
  const GError *error = ember_finder_get_server_error(finder);
  g_autoptr(GString) list = g_string_new(NULL);
  guint n_listed = 0;

  for (guint i = 0; i < profile->n_mappings; i++) {
    const EmberMapping *mapping = &profile->mappings[i];

    if (mapping->gap != EMBER_GAP_NONE && mapping->gap != EMBER_GAP_NO_LINES)
      list_module(list, &n_listed, mapping->path, ember_symbol_gap_describe(mapping->gap));
  }
  if (n_listed)
    note(builder,
         _("Symbols are missing for %s. Name a folder that holds the right files with --symbols."),
         list->str);

  g_string_truncate(list, n_listed = 0);
  for (guint i = 0; i < unchecked->len; i++)
    list_module(list, &n_listed, unchecked->pdata[i], NULL);
  if (n_listed)
    note(builder,
         _("No build id was recorded for %s, so their names are right only if the files found are "
           "the ones that ran."),
         list->str);
  if (error)
    ember_profile_builder_warn(builder, 0, _("debuginfod could not be asked: %s."), error->message);
}
