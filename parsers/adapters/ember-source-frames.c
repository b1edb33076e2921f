/* Frames for formats that give the source position of each address. */
#include "parsers/adapters/ember-source-frames.h"

struct _EmberSourceFrames {
  EmberProfileBuilder *builder;
  GHashTable *files; /* from "symbol\nmodule" */
  GString *key;
};

EmberSourceFrames *
ember_source_frames_new(EmberProfileBuilder *builder)
{
  EmberSourceFrames *self = g_new0(EmberSourceFrames, 1);
  self->builder = builder;
  self->files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  self->key = g_string_new(NULL);
  return self;
}

void
ember_source_frames_free(EmberSourceFrames *self)
{
  g_hash_table_unref(self->files);
  g_string_free(self->key, TRUE);
  g_free(self);
}

EmberFrameId
ember_source_frames_add(EmberSourceFrames *self, const EmberFunctionInfo *info, gint64 line)
{
  g_string_append_len(g_string_truncate(self->key, 0), info->symbol.data, info->symbol.length);
  g_string_append_len(g_string_append_c(self->key, '\n'), info->module.data, info->module.length);

  char *file = g_hash_table_lookup(self->files, self->key->str);
  if (!file) {
    if (!ember_profile_builder_charge(self->builder, self->key->len + info->file.length))
      return EMBER_ROOT;
    file = info->file.length ? g_strndup(info->file.data, info->file.length) : g_strdup("");
    g_hash_table_insert(self->files, g_strdup(self->key->str), file);
  }

  EmberFunctionInfo function = *info;
  function.file = ember_text(file);
  if (!ember_text_equal(function.file, info->file) || line < 0 || line > G_MAXUINT32)
    line = 0;
  return ember_profile_builder_frame(self->builder,
                                     ember_profile_builder_function(self->builder, &function), line,
                                     EMBER_KIND_UNKNOWN);
}
