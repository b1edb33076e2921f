/* What a Gecko profile's frame says of itself: an address, a native symbol, a script's function
 * or a label. */
#include "parsers/formats/firefox/ember-firefox.h"

static gboolean
parse_address(EmberText text, guint64 *address)
{
  EmberText digits = ember_text_after(text, strlen("0x"));

  return ember_text_has_prefix(text, "0x") && ember_text_take_digits(&digits, 16, address) &&
         digits.length == 0;
}

static const EmberFirefoxLibrary *
find_library(const GArray *libraries, guint64 address)
{
  guint low = 0, high = libraries ? libraries->len : 0;

  while (low < high) {
    guint middle = low + (high - low) / 2;
    const EmberFirefoxLibrary *library = &g_array_index(libraries, EmberFirefoxLibrary, middle);
    if (address < library->start)
      high = middle;
    else if (address >= library->end)
      low = middle + 1;
    else
      return library;
  }
  return NULL;
}

/* Takes `opener` and a number off the end of `text`. */
static gboolean
take_number(EmberText *text, char opener, guint32 *number)
{
  gsize start = text->length;
  gint64 value;

  while (start > 0 && g_ascii_isdigit(text->data[start - 1]))
    start--;
  if (start == 0 || text->data[start - 1] != opener ||
      !ember_text_to_int64(ember_text_after(*text, start), &value))
    return FALSE;
  text->length = start - 1;
  *number = ember_line_from(value);
  return TRUE;
}

static gboolean
take_last(EmberText *text, char last)
{
  if (text->length == 0 || text->data[text->length - 1] != last)
    return FALSE;
  text->length--;
  return TRUE;
}

/* Tells a script from a label that happens to end in a number. */
static gboolean
looks_like_url(EmberText text)
{
  return ember_text_find(text, "://") ? !ember_text_find(text, " ") || ember_text_find(text, " -> ")
                                      : !ember_text_find(text, " ") && !ember_text_find(text, "::");
}

/* "name (url:line:column)[source]", or with no name "url:line:column[source]". The column and the
 * source are optional. */
static gboolean
parse_script(EmberText text, EmberScripts *scripts, EmberFunctionId *function)
{
  EmberText name = {0};
  guint32 source, line, column = 0;

  if (take_last(&text, ']') && !take_number(&text, '[', &source))
    return FALSE;
  gboolean is_named = take_last(&text, ')');
  if (!take_number(&text, ':', &line))
    return FALSE;
  guint32 last = line;
  if (take_number(&text, ':', &line))
    column = last;

  const char *opener = ember_text_find(text, " (");
  if (is_named && opener) {
    name = ember_text_between(text.data, opener);
    text = ember_text_after(text, name.length + 2);
  } else if (is_named || !looks_like_url(text)) {
    return FALSE;
  }

  /* A script that another one loaded is given as "loader -> script". */
  for (const char *arrow; (arrow = ember_text_find(text, " -> "));)
    text = ember_text_after(text, (gsize)(arrow - text.data) + strlen(" -> "));
  *function = ember_scripts_function(scripts, name, text, line, column);
  return TRUE;
}

/* "name (in library)", perhaps with an offset or a source line after it. */
static void
parse_native(EmberText text, EmberFunctionInfo *info)
{
  const char *opener = ember_text_find(text, " (in ");

  if (!opener)
    return;
  EmberText rest = ember_text_after(text, (gsize)(opener - text.data) + strlen(" (in "));
  const char *closer = ember_text_find(rest, ")");
  if (closer) {
    info->symbol = ember_text_between(text.data, opener);
    info->module = ember_text_between(rest.data, closer);
  }
}

gboolean
ember_firefox_is_address(EmberText symbol)
{
  guint64 address;

  return parse_address(symbol, &address);
}

const EmberFirefoxLibrary *
ember_firefox_locate(EmberText location, const GArray *libraries, guint64 *address)
{
  return parse_address(location, address) ? find_library(libraries, *address) : NULL;
}

EmberFunctionId
ember_firefox_add_native_function(EmberProfileBuilder *builder, EmberFunctionInfo info)
{
  g_autofree char *name = NULL;

  if (info.module.length && ember_firefox_is_address(info.symbol))
    name = g_strdup_printf("%.*s+%.*s", (int)info.module.length, info.module.data,
                           (int)info.symbol.length, info.symbol.data);
  info.name = ember_text(name);
  return ember_profile_builder_function(builder, &info);
}

EmberFunctionId
ember_firefox_parse_location(EmberText location, const GArray *libraries, EmberScripts *scripts)
{
  EmberFunctionInfo info = {location};
  g_autofree char *relative = NULL;
  EmberFunctionId function;
  guint64 address;
  const EmberFirefoxLibrary *library = ember_firefox_locate(location, libraries, &address);

  if (library) {
    /* Within its library, an address is the same in every process. */
    relative =
        g_strdup_printf("0x%" G_GINT64_MODIFIER "x", address - library->start + library->offset);
    info.symbol = ember_text(relative);
    info.module = ember_text(library->name);
    ember_profile_builder_charge(scripts->builder, info.module.length);
  } else {
    parse_native(location, &info);
    if (!info.module.data && parse_script(location, scripts, &function))
      return function;
  }
  return ember_firefox_add_native_function(scripts->builder, info);
}
