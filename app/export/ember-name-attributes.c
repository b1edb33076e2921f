/* Reads and vets a --nameattr file, whose content ends up in a browser. */
#include "app/export/ember-name-attributes.h"

#include "model/base/ember-error.h"
#include "model/base/ember-text.h"
#include "model/symbols/ember-symbol.h"

#include <glib/gi18n.h>

static void
free_attributes(gpointer data)
{
  EmberNameAttributes *self = data;
  g_free(self->title);
  g_ptr_array_unref(self->names);
  g_ptr_array_unref(self->values);
  g_free(self);
}

static gboolean
refuse(GError **error, char *message)
{
  g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_MALFORMED, message);
  g_free(message);
  return FALSE;
}

static gboolean
is_safe_link(const char *link)
{
  if (g_ascii_strncasecmp(link, "http://", strlen("http://")) == 0 ||
      g_ascii_strncasecmp(link, "https://", strlen("https://")) == 0)
    return TRUE;
  /* Browsers skip leading blanks, and take two slashes of either kind to name a host. */
  return !g_ascii_isspace(link[0]) && strspn(link, "/\\") < 2 && link[strcspn(link, ":/?#")] != ':';
}

static gboolean
is_event(const char *name)
{
  return g_ascii_strncasecmp(name, "on", 2) == 0;
}

static gboolean
vet(const char *name, const char *value, GError **error)
{
  g_autofree char *lower = g_ascii_strdown(value, -1);
  gboolean is_text = g_str_has_suffix(name, "title") || g_str_has_prefix(name, "data-") ||
                     g_str_has_prefix(name, "aria-");
  if (is_event(name))
    return refuse(error, g_strdup_printf(_("the event attribute “%s” is refused"), name));
  if (!g_regex_match_simple("^(?!(?i)xml|ping$)(xlink:)?[A-Za-z][-A-Za-z0-9]*$", name, 0, 0))
    return refuse(error, g_strdup_printf(_("the attribute “%s” is refused"), name));
  if (g_str_has_suffix(name, "href"))
    return is_safe_link(value) ||
           refuse(error, g_strdup_printf(_("the link “%s” is not http, https or relative"), value));
  /* Styles can fetch, and can spell that with escapes. */
  if (!is_text && (strstr(lower, "url(") || strstr(lower, "image") || strchr(lower, '\\')))
    return refuse(error, g_strdup_printf(_("the attribute “%s” refers to another file"), name));
  return TRUE;
}

static gboolean
set_attribute(EmberNameAttributes *self, const char *name, const char *value, GError **error)
{
  if (g_str_equal(name, "href"))
    name = "xlink:href";
  if (!vet(name, value, error))
    return FALSE;
  self->is_link |= g_str_equal(name, "xlink:href");

  guint index;
  if (g_ptr_array_find_with_equal_func(self->names, name, g_str_equal, &index)) {
    g_ptr_array_remove_index(self->names, index);
    g_ptr_array_remove_index(self->values, index);
  }
  g_ptr_array_add(self->names, g_strdup(name));
  g_ptr_array_add(self->values, g_strdup(value));
  return TRUE;
}

static void
take_markup_attributes(GMarkupParseContext *context, const char *element, const char **names,
                       const char **values, gpointer data, GError **error)
{
  for (guint i = 0; names[i]; i++)
    if (!set_attribute(data, names[i], values[i], error))
      return;
}

/* `markup` is attributes as XML spells them. It is parsed and written anew, never pasted. */
static gboolean
set_from_markup(EmberNameAttributes *self, const char *markup, GError **error)
{
  static const GMarkupParser parser = {.start_element = take_markup_attributes};
  g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, self, NULL);
  g_autofree char *element = g_strdup_printf("<g %s/>", markup);
  if (strchr(markup, '<'))
    return refuse(error, g_strdup_printf(_("“%s” is not a list of attributes"), markup));
  return g_markup_parse_context_parse(context, element, -1, error) &&
         g_markup_parse_context_end_parse(context, error);
}

/* Files made for flamegraph.pl have to escape their values, since it does not. */
static char *
dup_unescaped(const char *value)
{
  static const char *const entities[][2] = {
      {"&lt;", "<"}, {"&gt;", ">"}, {"&quot;", "\""}, {"&apos;", "'"}, {"&amp;", "&"}};
  GString *text = g_string_new(value);
  for (gsize i = 0; i < G_N_ELEMENTS(entities); i++)
    g_string_replace(text, entities[i][0], entities[i][1], 0);
  return g_string_free(text, FALSE);
}

static gboolean
set_pair(EmberNameAttributes *self, const char *pair, GError **error)
{
  g_autofree char *clean = ember_text_sanitize(ember_text(pair));
  g_auto(GStrv) parts = g_strsplit(clean, "=", 2);
  if (!parts[0])
    return TRUE;
  if (!parts[1])
    return refuse(error, g_strdup_printf(_("“%s” is not of the form key=value"), clean));
  if (g_str_equal(parts[0], "g_extra") || g_str_equal(parts[0], "a_extra"))
    return set_from_markup(self, parts[1], error);

  g_autofree char *value = dup_unescaped(parts[1]);
  if (!g_str_equal(parts[0], "title"))
    return set_attribute(self, parts[0], value, error);
  g_free(self->title);
  self->title = g_steal_pointer(&value);
  return TRUE;
}

static gboolean
add_line(GHashTable *table, const char *line, GError **error)
{
  g_auto(GStrv) fields = g_strsplit(line, "\t", -1);
  if (!fields[0])
    return TRUE;
  if (!fields[1])
    return refuse(error, g_strdup(_("a tab should follow the function’s name")));

  EmberNameAttributes *self = g_new0(EmberNameAttributes, 1);
  self->names = g_ptr_array_new_with_free_func(g_free);
  self->values = g_ptr_array_new_with_free_func(g_free);
  g_hash_table_replace(table, ember_text_sanitize(ember_text(fields[0])), self);
  for (guint i = 1; fields[i]; i++)
    if (!set_pair(self, fields[i], error))
      return FALSE;
  /* Otherwise a link would open within the <object> that shows the graph. */
  if (self->is_link && !g_ptr_array_find_with_equal_func(self->names, "target", g_str_equal, NULL))
    return set_attribute(self, "target", "_top", error);
  return TRUE;
}

GHashTable *
ember_name_attributes_parse(const char *text, GError **error)
{
  g_autoptr(GHashTable) table =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_attributes);
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  for (guint i = 0; lines[i]; i++) {
    if (!add_line(table, g_strchomp(lines[i]), error)) {
      g_prefix_error(error, _("line %u: "), i + 1);
      return NULL;
    }
  }
  return g_steal_pointer(&table);
}

const EmberNameAttributes *
ember_name_attributes_find(GHashTable *table, const EmberFunction *function, EmberKind kind)
{
  if (!table)
    return NULL;
  g_autofree char *annotated = g_strconcat(function->symbol, ember_kind_get_suffix(kind), NULL);
  const char *keys[] = {annotated, function->symbol, function->name};
  const EmberNameAttributes *found = NULL;
  for (gsize i = 0; i < G_N_ELEMENTS(keys) && !found; i++)
    found = g_hash_table_lookup(table, keys[i]);
  return found;
}
