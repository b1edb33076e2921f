#include "app/options/ember-load-fields.h"

#include "model/base/ember-scan.h"
#include "parsers/ember-format.h"

#include <glib/gi18n.h>

#define MAX_JOBS 1024

static gboolean
read_format(const EmberField *field, const char *option, const char *text, gpointer value,
            GError **error)
{
  const EmberFormat *const *formats = ember_registry_list();
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  for (guint i = 0; formats[i]; i++)
    g_strv_builder_add(builder, formats[i]->id);
  g_auto(GStrv) ids = g_strv_builder_end(builder);

  guint index;
  if (!ember_argument_to_choice(option, text, (const char *const *)ids, &index, error))
    return FALSE;
  *(const char **)value = formats[index]->id;
  return TRUE;
}

static gboolean
read_entry(const EmberField *field, const char *option, const char *text, gpointer value,
           GError **error)
{
  *(const char **)value = g_intern_string(text);
  return TRUE;
}

static void
write_word(const EmberField *field, gconstpointer value, GPtrArray *options)
{
  ember_field_name.write(field, value, options);
}

/* "500", "64k", "1.5G", "2GiB" or "2GB", all in powers of 1024. */
static gboolean
read_size(const EmberField *field, const char *option, const char *text, gpointer value,
          GError **error)
{
  static const char prefixes[] = "kmgt";
  EmberText digits = {text, strspn(text, "0123456789.")};
  g_autofree char *suffix = g_ascii_strdown(text + digits.length, -1);
  const char *prefix = *suffix ? strchr(prefixes, *suffix) : NULL;
  gint64 factor = prefix ? G_GINT64_CONSTANT(1024) << (10 * (prefix - prefixes)) : 1;

  EmberDecimal number;
  if (g_strv_contains((const char *const[]){"", "b", "ib", NULL}, suffix + (prefix != NULL)) &&
      ember_text_to_decimal(digits, &number) && ember_decimal_scale(number, factor, value) &&
      *(gint64 *)value > 0)
    return TRUE;
  return ember_usage_error(
      error, _("%s takes a number above zero, which may end in K, M, G or T, not “%s”."), option,
      text);
}

static void
write_size(const EmberField *field, gconstpointer value, GPtrArray *options)
{
  ember_field_write(field, options, g_strdup_printf("%" G_GUINT64_FORMAT, *(const guint64 *)value));
}

/* Options are copied as they are, so their text is interned. */
static gboolean
read_folder(const EmberField *field, const char *option, const char *text, gpointer value,
            GError **error)
{
  const char **folders = value;
  g_autofree char *path = g_canonicalize_filename(text, NULL);
  g_autofree char *shown = ember_argument_dup_text(text);
  g_autofree char *joined = *folders ? g_strconcat(*folders, "\n", path, NULL) : NULL;

  if (!g_file_test(path, G_FILE_TEST_IS_DIR) || strchr(path, '\n'))
    return ember_usage_error(error, _("%s takes a folder, not “%s”."), option, shown);
  *folders = g_intern_string(joined ? joined : path);
  return TRUE;
}

static void
write_folders(const EmberField *field, gconstpointer value, GPtrArray *options)
{
  const char *folders = *(const char *const *)value;
  g_auto(GStrv) paths = g_strsplit(folders ? folders : "", "\n", -1);

  for (char **path = paths; *path; path++)
    ember_field_write(field, options, g_strdup(*path));
}

static const EmberFieldType folders_type = {read_folder, write_folders};
static const EmberFieldType format_type = {read_format, write_word};
static const EmberFieldType entry_type = {read_entry, write_word};
static const EmberFieldType size_type = {read_size, write_size};

#define AT(member) offsetof(EmberSourceOptions, member), NULL
#define LIMIT(name) EMBER_FIELD_ALL, &size_type, AT(limits.most[EMBER_LIMIT_##name])

const EmberField ember_load_fields[] = {
    {"format", EMBER_FIELD_ALL, &format_type, AT(load.format), N_("FORMAT"),
     N_("Read this format instead of recognising it")},
    {"entry", EMBER_FIELD_ALL | EMBER_FIELD_YIELDS, &entry_type, AT(load.entry), N_("PATH"),
     N_("Of an archive, read only this profile")},
    {"whole", EMBER_FIELD_ALL | EMBER_FIELD_YIELDS, &ember_field_switch, AT(is_whole), NULL,
     N_("Of a .ember file, take the whole profile, not its saved view")},
    {"stacks-reversed", EMBER_FIELD_ALL, &ember_field_switch, AT(load.stacks_reversed), NULL,
     N_("The file’s stacks run leaf first: turn them round")},
    {"symbols", EMBER_FIELD_ALL | EMBER_FIELD_FILENAME | EMBER_FIELD_YIELDS, &folders_type,
     AT(load.symbol_folders), N_("DIR"),
     N_("Look for binaries and debug files in this folder too")},
    {"source", EMBER_FIELD_ALL | EMBER_FIELD_FILENAME | EMBER_FIELD_YIELDS, &folders_type,
     AT(load.source_folders), N_("DIR"), N_("Look for source files in this folder first")},
    {"debuginfod", EMBER_FIELD_ALL | EMBER_FIELD_YIELDS, &ember_field_switch,
     AT(load.use_debuginfod), NULL, N_("Ask the servers in DEBUGINFOD_URLS for missing symbols")},
    {"jobs", EMBER_FIELD_ALL | EMBER_FIELD_UNWRITTEN, &ember_field_integer, AT(load.n_threads), "N",
     N_("Load on N threads (0: one per core)"), .most = MAX_JOBS},
    {"max-line", LIMIT(LINE), N_("SIZE"), N_("Allow lines of this size, such as 256M")},
    {"max-nesting", LIMIT(NESTING), "N", N_("Allow N levels of nested records")},
    {"max-depth", LIMIT(DEPTH), "N", N_("Allow stacks of N frames")},
    {"max-memory", LIMIT(MEMORY), N_("SIZE"),
     N_("Let a small file expand to this size, such as 8G")},
    {NULL},
};
