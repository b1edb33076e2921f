/* Says what a file looks like when it is no profile. */
#include "parsers/io/ember-byte-filter.h"
#include "parsers/loader/ember-detect.h"

#include <glib/gi18n.h>

#define SAMPLE_SIZE 8192

typedef struct {
  gsize offset;
  const char *magic;
  const char *description;
} FileType;

#define IMAGE N_("It looks like an image, which holds no figures to read.")
#define PROGRAM N_("It looks like a program, a library or a core dump.")
#define ARCHIVE N_("It looks like an archive. Unpack it and open the profile inside.")
#define COMPRESSED N_("It is compressed with something other than gzip or zstd. Unpack it first.")

static const FileType file_types[] = {
    {0, "\x89PNG", IMAGE},
    {0, "\xff\xd8\xff", IMAGE},
    {0, "GIF87a", IMAGE},
    {0, "GIF89a", IMAGE},
    {8, "WEBPVP8", IMAGE},
    {0, "\177ELF", PROGRAM},
    {0, "MZ\x90", PROGRAM},
    {0, "\xcf\xfa\xed\xfe", PROGRAM},
    {0, "\xca\xfe\xba\xbe", PROGRAM},
    {0, "%PDF-", N_("It looks like a PDF document.")},
    {0, "PK\x03\x04", N_("It looks like a zip archive. Unpack it and open the profile inside.")},
    {0, "7z\xbc\xaf", ARCHIVE},
    {0, "Rar!\x1a", ARCHIVE},
    {257, "ustar", ARCHIVE},
    {0, "\3757zXZ", COMPRESSED},
    {4, "1AY&SY", COMPRESSED},
    {0, "\x04\x22\x4d\x18", COMPRESSED},
    {0, "\x1f\x8b", N_("It is compressed many times over. Unpack it first.")},
    {0, "SQLite format 3", N_("It looks like an SQLite database.")},
    {0, "JAVA PROFILE 1.0", N_("It looks like a Java heap dump.")},
    {0, "\x5e\x97\xca\xfd", N_("It looks like a Sysprof capture, which cannot be read.")},
    {0, "version https://git-lfs",
     N_("It is a Git LFS pointer. Run “git lfs pull” to get the file itself.")},
};

/* What many of a text's lines look like. The first that fits wins. */
static const struct {
  const char *pattern;
  guint percent;
  const char *description;
} text_types[] = {
    {"^\\[?(\\d{4}[-/]\\d\\d[-/]\\d\\d|\\w{3} +\\d+ \\d\\d:|\\d\\d:\\d\\d:\\d\\d| *\\d+\\.\\d+\\])"
     "|\\b(INFO|WARN|WARNING|DEBUG|ERROR)\\b",
     50, N_("It looks like a log.")},
    {"^#(!/|include|define|pragma)|^\\s*(import|def|class|fn|func|package|return) |[;{}]$", 25,
     N_("It looks like source code.")},
    {"^[^,]*(,[^ ,][^,]*|,)+$|^[^\\t]+(\\t[^\\t]*)+$|^[^;]*(;[^;]*){2,}$", 90,
     N_("It looks like a table, but not with the columns of a known profiler.")},
    {"\\S\\s+[\\d.]+$", 80,
     N_("It is text whose lines end in numbers, but they do not look like stacks. If they are, "
        "choose the format with --format folded.")},
};

static const char *
describe_by_magic(EmberText head)
{
  for (gsize i = 0; i < G_N_ELEMENTS(file_types); i++) {
    if (ember_text_has_prefix(ember_text_after(head, file_types[i].offset), file_types[i].magic))
      return _(file_types[i].description);
  }
  return NULL;
}

gboolean
ember_is_other_file_type(EmberText head)
{
  return describe_by_magic(head) != NULL;
}

static gboolean
is_binary(EmberText text)
{
  gsize n_controls = 0;

  for (gsize i = 0; i < text.length; i++)
    n_controls += g_ascii_iscntrl(text.data[i]) && !g_ascii_isspace(text.data[i]);
  return n_controls * 32 > text.length;
}

static gboolean
lines_match(EmberText text, const char *pattern, guint percent)
{
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
  guint n_lines = 0;
  guint n_matches = 0;
  EmberText line;

  while (ember_text_next_line(&text, &line)) {
    n_lines += line.length > 0;
    n_matches += g_regex_match_full(regex, line.data, (gssize)line.length, 0, 0, NULL, NULL);
  }
  return n_matches * 100 >= n_lines * percent;
}

static const char *
describe_text(EmberText text)
{
  if (text.length == 0)
    return _("It holds only blank space.");
  if (is_binary(text))
    return _("It holds binary data of an unknown kind.");
  if (text.data[0] == '#' && ember_text_find(text, " Overhead "))
    return _("It looks like a summary from “perf report”. Open the perf.data file, or what “perf "
             "script” prints.");
  if (text.data[0] == '<' && ember_text_find(text, "<svg"))
    return _("It looks like an SVG image, but not of a flame graph.");
  if (text.data[0] == '<' && (ember_text_find(text, "<html") || ember_text_find(text, "<HTML")))
    return _("It looks like a web page with no flame graph in it. If it was downloaded, fetch the "
             "raw file instead.");
  if (text.data[0] == '<')
    return _("It looks like XML, but not from a known profiler.");
  if (text.data[0] == '{' ||
      (text.data[0] == '[' && !lines_match(text, text_types[0].pattern, text_types[0].percent)))
    return _("It looks like JSON, but not from a known profiler.");
  for (gsize i = 0; i < G_N_ELEMENTS(text_types); i++) {
    if (lines_match(text, text_types[i].pattern, text_types[i].percent))
      return _(text_types[i].description);
  }
  return _("It looks like plain text.");
}

static char *
list_formats(void)
{
  GString *list = g_string_new(NULL);

  for (const EmberFormat *const *format = ember_registry_list(); *format; format++)
    g_string_append_printf(list, "%s%s", list->len ? ", " : "", (*format)->id);
  return g_string_free(list, FALSE);
}

void
ember_refuse_unknown(EmberText head, GError **error)
{
  g_autoptr(GString) text =
      ember_decode_text((EmberText){head.data, MIN(head.length, SAMPLE_SIZE)});
  g_autofree char *formats = list_formats();
  const char *description = head.length ? describe_by_magic(head) : _("It is empty.");

  if (!description)
    description = describe_text(ember_text_trim((EmberText){text->str, text->len}));
  g_set_error(error, EMBER_ERROR, EMBER_ERROR_UNKNOWN_FORMAT,
              /* Translators: the first %s is a sentence such as "It looks like an image." */
              _("This is not a profile. %s The supported formats are: %s."), description, formats);
}
