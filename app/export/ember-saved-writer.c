#include "app/export/ember-saved-writer.h"

#include "ember-config.h"
#include "model/session/ember-saved-view.h"
#include "parsers/formats/ember/ember-container.h"
#include "parsers/formats/ember/ember-tables.h"
#include "parsers/syntax/ember-protobuf-writer.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <zstd.h>

/* Higher levels take several times as long, to save a few percent. */
#define LEVEL 6
#define BLOCK_SIZE (128 * 1024)

static void
put_text(GString *message, guint number, const char *text)
{
  if (text)
    ember_protobuf_put_bytes(message, number, text, strlen(text));
}

static gboolean
put_profile(GString *message, guint number, const EmberProfile *profile, GError **error)
{
  g_autoptr(GString) tables = g_string_new(NULL);

  if (!ember_tables_write(profile, tables, error)) {
    g_prefix_error(error, "%s ", _("The profile cannot be saved."));
    return FALSE;
  }
  ember_protobuf_put_bytes(message, number, tables->str, tables->len);
  return TRUE;
}

static void
put_source(GString *message, const EmberSavedSource *source)
{
  g_autoptr(GString) fields = g_string_new(NULL);

  put_text(fields, EMBER_SOURCE_FIELD_NAME, source->name);
  put_text(fields, EMBER_SOURCE_FIELD_BASE_NAME, source->base_name);
  put_text(fields, EMBER_SOURCE_FIELD_TEXT, source->text);
  ember_protobuf_put_number(fields, EMBER_SOURCE_FIELD_IS_DOUBTFUL, source->is_doubtful != 0);
  ember_protobuf_put_bytes(message, EMBER_SAVED_FIELD_SOURCE, fields->str, fields->len);
}

static gboolean
put_content(GString *message, const EmberProfile *profile, const EmberSaved *saved, GError **error)
{
  ember_protobuf_put_number(message, EMBER_SAVED_FIELD_VERSION, EMBER_SAVED_VERSION);
  put_text(message, EMBER_SAVED_FIELD_WRITER, "Emberscope " EMBER_VERSION);
  if (!put_profile(message, EMBER_SAVED_FIELD_PROFILE, profile, error))
    return FALSE;
  put_text(message, EMBER_SAVED_FIELD_NAME, saved->name);
  ember_protobuf_put_number(message, EMBER_SAVED_FIELD_RECORDED, MAX(saved->recorded, 0));
  for (char **word = saved->view; *word; word++)
    put_text(message, EMBER_SAVED_FIELD_VIEW, *word);
  put_text(message, EMBER_SAVED_FIELD_PANEL, saved->panel);
  if (saved->baseline && !put_profile(message, EMBER_SAVED_FIELD_BASELINE, saved->baseline, error))
    return FALSE;
  put_text(message, EMBER_SAVED_FIELD_BASELINE_NAME, saved->baseline_name);
  put_text(message, EMBER_SAVED_FIELD_BEFORE_METRIC, saved->paired_metrics[EMBER_BEFORE]);
  put_text(message, EMBER_SAVED_FIELD_AFTER_METRIC, saved->paired_metrics[EMBER_AFTER]);
  for (guint i = 0; i < saved->sources->len; i++)
    put_source(message, saved->sources->pdata[i]);
  ember_protobuf_put_number(message, EMBER_SAVED_FIELD_IS_SEARCH_PLAIN, saved->is_search_plain);
  ember_protobuf_put_number(message, EMBER_SAVED_FIELD_END, 1);
  return TRUE;
}

static gboolean
compress(const GString *content, EmberSink *sink, GError **error)
{
  ZSTD_CCtx *context = ZSTD_createCCtx();
  ZSTD_inBuffer in = {content->str, content->len, 0};
  g_autofree char *block = g_malloc(BLOCK_SIZE);
  gsize left = 1;

  ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, LEVEL);
  ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, TRUE);
  while (left > 0 && !ZSTD_isError(left) && ember_sink_is_open(sink)) {
    ZSTD_outBuffer out = {block, BLOCK_SIZE, 0};

    left = ZSTD_compressStream2(context, &out, &in, ZSTD_e_end);
    ember_sink_write(sink, block, out.pos);
  }
  ZSTD_freeCCtx(context);
  if (ZSTD_isError(left))
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED, "%s (%s)", _("The profile cannot be saved."),
                ZSTD_getErrorName(left));
  return !ZSTD_isError(left);
}

gboolean
ember_write_saved(const EmberProfile *profile, const EmberSaved *saved, EmberSink *sink,
                  GError **error)
{
  g_autoptr(GString) content = g_string_new(EMBER_SAVED_MAGIC);

  if (!ember_saved_view_check_size((const char *const *)saved->view, error) ||
      !put_content(content, profile, saved, error))
    return FALSE;
  ember_sink_write(sink, EMBER_SAVED_LABEL, sizeof EMBER_SAVED_LABEL - 1);
  return compress(content, sink, error);
}

gboolean
ember_save_to_file(const EmberProfile *profile, const EmberSaved *saved, GFile *file,
                   GCancellable *cancellable, GError **error)
{
  g_autoptr(EmberSink) sink = ember_sink_new_for_file(file, cancellable, error);

  return sink && ember_write_saved(profile, saved, sink, error) && ember_sink_finish(sink, error);
}

gint64
ember_find_recording_time(const EmberProfile *profile, GFile *file)
{
  const EmberSaved *saved = ember_profile_get_saved(profile);
  const char *path = file && g_file_is_native(file) ? g_file_peek_path(file) : NULL;
  GStatBuf status;

  if (saved)
    return saved->recorded;
  return path && g_stat(path, &status) == 0 ? status.st_mtime : 0;
}
