#include "app/settings/ember-remembered.h"

#include "app/options/ember-load-fields.h"
#include "app/settings/ember-recent.h"
#include "app/settings/ember-store.h"
#include "model/session/ember-note.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <gtk/gtk.h>

#define VIEWS "views"
#define NOTES "notes"
#define TABS "tabs"
#define MOST_VIEWS 200
#define LARGEST_VIEW (256 * 1024)
#define MOST_TABS 100
#define HASH_LENGTH 32
/* The first frame should not wait for it. */
#define FORGET_DELAY_MS 500
/* The URIs of a source's files, and its options of loading. */
#define SOURCE_TYPE "(asaay)"

/* Sources */

static char *
dup_hash(const char *text)
{
  char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);

  hash[HASH_LENGTH] = '\0';
  return hash;
}

static gboolean
is_local(GFile *file)
{
  return file && g_file_is_native(file) && ember_recent_can_hold(file);
}

char *
ember_remembered_dup_key(const EmberSource *source)
{
  g_autoptr(GString) text = g_string_new(source->options.load.entry);

  if (source->files->len == 0 || !source->kind->can_reload)
    return NULL;
  for (guint i = 0; i < source->files->len; i++) {
    GFile *file = source->files->pdata[i];
    /* A link named "latest" leads to another profile each day. */
    g_autofree char *path = is_local(file) ? realpath(g_file_peek_path(file), NULL) : NULL;

    if (!path ||
        !(g_file_test(path, G_FILE_TEST_IS_REGULAR) || g_file_test(path, G_FILE_TEST_IS_DIR)))
      return NULL;
    g_string_append_printf(text, "\n%s", path);
  }
  return dup_hash(text->str);
}

char *
ember_remembered_dup_stamp(const EmberSource *source)
{
  g_autoptr(GString) text = g_string_new(NULL);

  for (guint i = 0; i < source->files->len; i++) {
    GStatBuf facts;

    if (is_local(source->files->pdata[i]) &&
        g_stat(g_file_peek_path(source->files->pdata[i]), &facts) == 0)
      g_string_append_printf(text, " %lld %lld.%ld", (long long)facts.st_size,
                             (long long)facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec);
  }
  return dup_hash(text->str);
}

static GVariant *
pack_source(const EmberSource *source)
{
  EmberSourceOptions usual = ember_source_options_default(), options = source->options;
  g_autoptr(GPtrArray) uris = g_ptr_array_new_null_terminated(1, g_free, TRUE);

  /* Asking a server is for the user to choose each time. */
  options.load.use_debuginfod = FALSE;
  for (guint i = 0; i < source->files->len; i++)
    g_ptr_array_add(uris, g_file_get_uri(source->files->pdata[i]));

  g_autoptr(GPtrArray) words =
      ember_fields_list(ember_load_fields, EMBER_FIELD_ALL, &options, &usual);
  return g_variant_new("(^as^aay)", uris->pdata, words->pdata);
}

static void
read_option(EmberSourceOptions *options, const char *word)
{
  g_auto(GStrv) parts = g_strsplit(word, "=", 2);

  for (const EmberField *field = ember_load_fields; g_str_has_prefix(word, "--") && field->name;
       field++)
    if (g_str_equal(field->name, parts[0] + 2) && !field->placeholder == !parts[1])
      ember_field_read(field, options, parts[1], NULL);
}

/* NULL if it is no source that we would have stored. */
static EmberSource *
unpack_source(GVariant *packed)
{
  g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_object_unref);
  EmberSourceOptions options = ember_source_options_default();
  g_auto(GStrv) uris = NULL;
  g_auto(GStrv) words = NULL;

  g_variant_get(packed, "(^as^aay)", &uris, &words);
  for (GStrv uri = uris; *uri; uri++) {
    if (!g_str_has_prefix(*uri, "file:"))
      return NULL;
    g_ptr_array_add(files, g_file_new_for_uri(*uri));
  }
  for (GStrv word = words; *word; word++)
    read_option(&options, *word);
  return files->len ? ember_source_new_for_files((GFile **)files->pdata, files->len, &options)
                    : NULL;
}

static gboolean
is_recent(const EmberSource *source)
{
  return ember_recent_has(source->files->pdata[0]);
}

/* Views */

/* How the names of a file's views start, so that forgetting them reads none. */
static char *
dup_view_prefix(GFile *file)
{
  g_autofree char *uri = g_file_get_uri(file);
  g_autofree char *hash = dup_hash(uri);

  return g_strconcat(VIEWS "/", hash, "-", NULL);
}

static char *
dup_view_name(const EmberSource *source)
{
  g_autofree char *prefix = dup_view_prefix(source->files->pdata[0]);
  g_autofree char *key = ember_remembered_dup_key(source);

  /* Turned round, the stacks have other paths. */
  return key ? g_strconcat(prefix, key, source->options.load.stacks_reversed ? "-reversed" : "",
                           NULL)
             : NULL;
}

void
ember_remembered_view_clear(EmberRememberedView *self)
{
  g_free(self->stamp);
  g_strfreev(self->words);
  g_clear_pointer(&self->baseline, ember_source_unref);
  g_free(self->baseline_stamp);
  *self = (EmberRememberedView){0};
}

gboolean
ember_remembered_read_view(const EmberSource *source, EmberRememberedView *view, GError **error)
{
  g_autofree char *name = dup_view_name(source);
  g_autoptr(GVariant) record = name ? ember_store_read(name, error) : NULL;

  if (!record)
    return FALSE;
  if (!is_recent(source)) {
    ember_store_remove(name);
    return FALSE;
  }
  g_autoptr(GVariant) baseline =
      g_variant_lookup_value(record, "baseline", G_VARIANT_TYPE(SOURCE_TYPE));
  view->baseline = baseline ? unpack_source(baseline) : NULL;
  g_variant_lookup(record, "baseline-stamp", "s", &view->baseline_stamp);
  g_variant_lookup(record, "compares", "b", &view->compares);
  g_variant_lookup(record, "stamp", "s", &view->stamp);
  return g_variant_lookup(record, "words", "^as", &view->words);
}

gboolean
ember_remembered_write_view(const EmberSource *source, const EmberRememberedView *view,
                            GError **error)
{
  g_autofree char *name = dup_view_name(source);
  g_autofree char *baseline_key = view->baseline ? ember_remembered_dup_key(view->baseline) : NULL;
  g_autofree char *all_words = g_strjoinv("", view->words);
  g_auto(GVariantDict) record = G_VARIANT_DICT_INIT(NULL);

  if (!name || !is_recent(source))
    return TRUE;
  if (strlen(all_words) > LARGEST_VIEW || !g_utf8_validate(all_words, -1, NULL)) {
    ember_store_remove(name);
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NO_SPACE, _("It is too large."));
    return FALSE;
  }
  g_variant_dict_insert(&record, "stamp", "s", view->stamp);
  g_variant_dict_insert(&record, "words", "^as", view->words);
  g_variant_dict_insert(&record, "compares", "b", view->compares);
  if (baseline_key)
    g_variant_dict_insert_value(&record, "baseline", pack_source(view->baseline));
  if (view->baseline_stamp)
    g_variant_dict_insert(&record, "baseline-stamp", "s", view->baseline_stamp);
  if (!ember_store_write(name, &record, error))
    return FALSE;

  g_autoptr(GPtrArray) names = ember_store_list(VIEWS);
  for (guint i = MOST_VIEWS; i < names->len; i++)
    ember_store_remove(names->pdata[i]);
  return TRUE;
}

/* Notes */

static GPtrArray *
read_notes(const char *name, char **stamp, GError **error)
{
  g_autoptr(GVariant) record = ember_store_read(name, error);
  g_autoptr(GPtrArray) notes = ember_notes_new();
  g_auto(GStrv) strings = NULL;

  if (!record)
    return NULL;
  gboolean is_whole = g_variant_lookup(record, "notes", "^as", &strings);
  for (GStrv string = strings; is_whole && *string; string++)
    is_whole = ember_notes_read(notes, *string);
  if (!is_whole) {
    ember_store_set_aside(name, error);
    return NULL;
  }
  if (stamp)
    g_variant_lookup(record, "stamp", "s", stamp);
  return g_steal_pointer(&notes);
}

GPtrArray *
ember_remembered_read_notes(const char *key, char **stamp, GError **error)
{
  g_autofree char *name = g_build_filename(NOTES, key, NULL);

  return read_notes(name, stamp, error);
}

GPtrArray *
ember_remembered_change_notes(const char *key, const char *stamp, const GPtrArray *before,
                              const GPtrArray *after, GError **error)
{
  G_GNUC_UNUSED g_auto(EmberStoreLock) lock = ember_store_lock();
  g_autofree char *name = g_build_filename(NOTES, key, NULL);
  /* Writing tells of whatever keeps them from being read. */
  g_autoptr(GPtrArray) notes = read_notes(name, NULL, NULL);
  g_autoptr(GPtrArray) strings = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  g_auto(GVariantDict) record = G_VARIANT_DICT_INIT(NULL);

  if (notes)
    ember_notes_rebase(notes, before, after);
  else
    notes = ember_notes_copy(after);
  for (guint i = 0; i < notes->len; i++)
    g_ptr_array_add(strings, ember_note_to_string(notes->pdata[i]));
  g_variant_dict_insert(&record, "stamp", "s", stamp);
  g_variant_dict_insert(&record, "notes", "^as", strings->pdata);
  return ember_store_write(name, &record, error) ? g_steal_pointer(&notes) : NULL;
}

/* Tabs */

/* Those whose files are recent, whether or not they are still there. */
static GPtrArray *
read_tabs(guint *selected, gboolean *has_others)
{
  g_autoptr(GVariant) record = ember_store_read(TABS, NULL);
  g_autoptr(GVariant) tabs =
      record ? g_variant_lookup_value(record, "tabs", G_VARIANT_TYPE("a" SOURCE_TYPE)) : NULL;
  GPtrArray *sources = g_ptr_array_new_with_free_func((GDestroyNotify)ember_source_unref);
  guint stored = 0;

  *selected = 0;
  if (tabs)
    g_variant_lookup(record, "selected", "u", &stored);
  for (guint i = 0; tabs && i < MIN(g_variant_n_children(tabs), MOST_TABS); i++) {
    g_autoptr(GVariant) packed = g_variant_get_child_value(tabs, i);
    g_autoptr(EmberSource) source = unpack_source(packed);

    if (source && is_recent(source)) {
      *selected = i == stored ? sources->len : *selected;
      g_ptr_array_add(sources, g_steal_pointer(&source));
    }
  }
  *has_others = tabs && sources->len < g_variant_n_children(tabs);
  return sources;
}

GPtrArray *
ember_remembered_read_tabs(guint *selected, guint *n_missing)
{
  GPtrArray *sources = read_tabs(selected, &(gboolean){FALSE});

  *n_missing = 0;
  for (guint i = sources->len; i-- > 0;) {
    g_autofree char *key = ember_remembered_dup_key(sources->pdata[i]);

    if (key)
      continue;
    g_ptr_array_remove_index(sources, i);
    *selected -= *selected >= i && *selected > 0;
    ++*n_missing;
  }
  return sources;
}

void
ember_remembered_write_tabs(const GPtrArray *sources, guint selected)
{
  g_auto(GVariantDict) record = G_VARIANT_DICT_INIT(NULL);
  GVariantBuilder tabs;

  if (!ember_recent_is_enabled())
    return;
  g_variant_builder_init(&tabs, G_VARIANT_TYPE("a" SOURCE_TYPE));
  for (guint i = 0; i < MIN(sources->len, MOST_TABS); i++)
    g_variant_builder_add_value(&tabs, pack_source(sources->pdata[i]));
  g_variant_dict_insert_value(&record, "tabs", g_variant_builder_end(&tabs));
  g_variant_dict_insert(&record, "selected", "u", selected);
  ember_store_write(TABS, &record, NULL);
}

/* Forgetting */

void
ember_remembered_forget_old(void)
{
  g_autoptr(GPtrArray) names = ember_store_list(VIEWS);
  g_autoptr(GPtrArray) files = names->len ? ember_recent_list_all() : g_ptr_array_new();
  g_autoptr(GHashTable) prefixes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  gboolean has_others;
  guint selected;
  g_autoptr(GPtrArray) tabs = read_tabs(&selected, &has_others);

  for (guint i = 0; i < files->len; i++)
    g_hash_table_add(prefixes, dup_view_prefix(files->pdata[i]));
  for (guint i = 0; i < names->len; i++) {
    g_autofree char *prefix = g_strndup(names->pdata[i], strlen(VIEWS "/-") + HASH_LENGTH);

    if (!g_hash_table_contains(prefixes, prefix))
      ember_store_remove(names->pdata[i]);
  }
  if (has_others && tabs->len == 0)
    ember_store_remove(TABS);
  else if (has_others)
    ember_remembered_write_tabs(tabs, selected);
}

static void
on_forgetting_due(gpointer data)
{
  ember_remembered_forget_old();
}

void
ember_remembered_follow_recent(void)
{
  static gboolean is_following;

  if (!is_following) {
    g_signal_connect_after(gtk_recent_manager_get_default(), "changed",
                           G_CALLBACK(ember_remembered_forget_old), NULL);
    g_signal_connect(gtk_settings_get_default(), "notify::gtk-recent-files-enabled",
                     G_CALLBACK(ember_remembered_forget_old), NULL);
    g_timeout_add_once(FORGET_DELAY_MS, on_forgetting_due, NULL);
  }
  is_following = TRUE;
}
