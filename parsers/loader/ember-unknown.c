/* Says what a file looks like when it is no profile. */
#include "parsers/io/ember-byte-filter.h"
#include "parsers/loader/ember-detect.h"
#include "parsers/loader/ember-loader.h"

#include <glib/gi18n.h>

#define SAMPLE_SIZE 8192

/* Profiles that no format reads, by their first bytes. */
static const struct {
  const char *pattern;
  const char *refusal;
} unread_profiles[] = {
    {"^(\\x00{8}\\x03\\x00{15}|\\x00{4}\\x03\\x00{7})(?!\\x00{4})",
     N_("This is a CPU profile from gperftools, which is not read. “pprof -proto PROGRAM FILE > "
        "out.pprof” converts it.")},
    {"^heap profile: .*@ (heapprofile|heap_v2|growth)",
     N_("This is a heap profile from gperftools, which is not read. “pprof -proto PROGRAM FILE > "
        "out.pprof” converts it.")},
    {"^memray\\x00|(?s)^\\x04\\x22\\x4d\\x18.{3,24}memray\\x00",
     N_("This is a memray capture, which is not read. Open the page that “memray flamegraph FILE” "
        "writes.")},
    {"^\\*version\\r?\\n\\d|^SLOW[\\x01-\\x05\\xf1-\\xf5]\\x00",
     N_("This is an ART method trace, which is not read. Record with simpleperf, or with "
        "“Callstack Sample” in Android Studio.")},
    {"^v8-version,\\d",
     N_("This is a V8 log, which is not read. Record with “node --cpu-prof” instead of “--prof”.")},
    {"^\\x14\\x00{3}!FastSerialization",
     N_("This is a netperf trace from .NET Core 2, which is not read. Record with dotnet-trace on "
        ".NET Core 3 or later.")},
};

/* What is near to a profile, and so gets advice. The first that fits wins. GIO names the rest. */
static const struct {
  const char *pattern;
  const char *description;
} near_misses[] = {
    {"^$", N_("It holds only blank space.")},
    {"^version https://git-lfs",
     N_("It is a Git LFS pointer. Run “git lfs pull” to get the file itself.")},
    {"^JAVA PROFILE 1", N_("It looks like a Java heap dump.")},
    {"(?s)^#.* Overhead ",
     N_("It looks like a summary from “perf report”. Open the perf.data file, or what “perf "
        "script” prints.")},
    {"(?is)^<.*<html|^<html",
     N_("It looks like a web page with no flame graph in it. If it was downloaded, fetch the raw "
        "file instead.")},
    {"^(\\{|\\[\\s*([][{\"]|\\d+,))", N_("It looks like JSON, but not from a known profiler.")},
    {"^([^\\0<\\n]*([,\\t]\\S|;.*;).*(\\n|$)){3}",
     N_("It looks like a table, but not with the columns of a known profiler.")},
    {"^(.*\\S[ \\t]+[\\d.]+(\\n+|$))++.*$",
     N_("It is text whose lines end in numbers, but they do not look like stacks. If they are, "
        "choose the format with --format folded.")},
};

gboolean
ember_is_other_file_type(EmberText head, EmberText text)
{
  g_autofree char *type = NULL;

  /* Some types' marks are a few letters, which a function's name may start with too. */
  if (g_utf8_validate_len(text.data, MIN(text.length, SAMPLE_SIZE), NULL))
    return FALSE;
  type = g_content_type_guess(NULL, (const guchar *)head.data, MIN(head.length, SAMPLE_SIZE), NULL);
  return !g_content_type_is_unknown(type) && !g_content_type_is_a(type, "text/plain");
}

static char *
describe(EmberText head, EmberText text)
{
  g_autofree char *type = g_content_type_guess(NULL, (const guchar *)head.data, head.length, NULL);
  g_autofree char *name = g_content_type_get_description(type);

  if (head.length == 0)
    return g_strdup(_("It is empty."));
  for (gsize i = 0; i < G_N_ELEMENTS(near_misses) && !ember_is_other_file_type(head, text); i++) {
    g_autoptr(GRegex) regex = g_regex_new(near_misses[i].pattern, G_REGEX_RAW, 0, NULL);

    if (g_regex_match_full(regex, text.data, (gssize)text.length, 0, 0, NULL, NULL))
      return g_strdup(_(near_misses[i].description));
  }
  if (g_content_type_is_unknown(type))
    return g_strdup(_("It holds binary data, or text such as UTF-16 without a byte order mark. "
                      "Convert text to UTF-8 with iconv."));
  /* Translators: %s is the desktop's name for a type of file, such as "PNG image". */
  return g_strdup_printf(_("It looks like this type: %s."), name);
}

char *
ember_dup_supported_formats(void)
{
  g_autoptr(GString) list = g_string_new(NULL);

  for (const EmberFormat *const *format = ember_registry_list(); *format; format++)
    g_string_append_printf(list, "%s%s", list->len ? ", " : "", (*format)->id);
  return g_strdup_printf(_("The supported formats are: %s."), list->str);
}

void
ember_refuse_unknown(EmberText head, GError **error)
{
  for (gsize i = 0; i < G_N_ELEMENTS(unread_profiles) && head.length; i++) {
    g_autoptr(GRegex) regex = g_regex_new(unread_profiles[i].pattern, G_REGEX_RAW, 0, NULL);

    if (g_regex_match_full(regex, head.data, (gssize)head.length, 0, 0, NULL, NULL)) {
      g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED,
                          _(unread_profiles[i].refusal));
      return;
    }
  }

  g_autoptr(GError) cause = NULL;
  g_autoptr(GString) text = ember_decode_text(head, &cause);
  g_autofree char *formats = ember_dup_supported_formats();
  g_autofree char *description =
      cause ? g_strdup(cause->message)
            : describe(head, ember_text_trim((EmberText){text->str, text->len}));

  g_set_error(
      error, EMBER_ERROR, EMBER_ERROR_UNKNOWN_FORMAT,
      /* Translators: two sentences follow. Keep the second, which lists the formats, last. */
      _("This is not a profile. %s %s"), description, formats);
}
