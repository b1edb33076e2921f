#include "app/remote/ember-server-query.h"

#include "model/base/ember-text.h"

#include <glib/gi18n.h>

#define LABEL "label."
#define MINUTE G_GINT64_CONSTANT(60000)
#define HOUR (60 * MINUTE)
/* As seconds this is in the year 5138, and as milliseconds in 1973. */
#define LEAST_MILLISECONDS G_GINT64_CONSTANT(100000000000)
/* In the year 2255: Parca counts nanoseconds in 64 bits. */
#define LATEST G_GINT64_CONSTANT(9000000000000)

static const char *const kinds[] = {"pyroscope", "parca"};

/* Times */

/* "-1d-90m" or "-1h30m" */
static gboolean
go_back(const char *text, gint64 *time)
{
  static const char units[] = "smhdw";
  static const gint64 lengths[] = {1000, MINUTE, HOUR, 24 * HOUR, 7 * (24 * HOUR)};

  if (!g_regex_match_simple("^(-(\\d{1,7}[smhdw]){1,5}){0,5}$", text, G_REGEX_DOLLAR_ENDONLY, 0))
    return FALSE;
  for (char *unit; *text; text = unit + 1) {
    gint64 count = g_ascii_strtoll(text + (*text == '-'), &unit, 10);

    *time -= count * lengths[strchr(units, *unit) - units];
  }
  return TRUE;
}

static gboolean
read_date(const char *text, gint64 *time)
{
  /* GLib wants a time of day, with its seconds. */
  g_autoptr(GRegex) minutes = g_regex_new("(?<=[T ]\\d\\d:\\d\\d)(?![:\\d])", 0, 0, NULL);
  g_autofree char *timed = g_strconcat(text, strpbrk(text, "T ") ? "" : "T00:00", NULL);
  g_autofree char *full = g_regex_replace_literal(minutes, timed, -1, 0, ":00", 0, NULL);
  g_autoptr(GTimeZone) zone = g_time_zone_new_local();
  g_autoptr(GDateTime) date = full ? g_date_time_new_from_iso8601(full, zone) : NULL;

  if (date)
    *time = g_date_time_to_unix(date) * 1000 + (g_date_time_get_microsecond(date) + 500) / 1000;
  return date != NULL;
}

static gboolean
read_time(const char *text, gint64 now, gint64 *time, GError **error)
{
  gboolean is_read = TRUE;

  *time = now;
  if (g_str_has_prefix(text, "now"))
    is_read = go_back(text + strlen("now"), time);
  else if (strlen(text) > strlen("YYYYMMDD") &&
           g_ascii_string_to_signed(text, 10, 1, LATEST, time, NULL))
    *time *= *time < LEAST_MILLISECONDS ? 1000 : 1;
  else
    is_read = read_date(text, time);
  return (is_read && *time > 0 && *time <= LATEST) ||
         ember_remote_fail(error,
                           _("“%s” is not a time. Write now, now-90m, or a date and time such as "
                             "2025-03-01T14:30."),
                           text);
}

gboolean
ember_server_query_set_range(EmberServerQuery *self, const char *from, const char *to,
                             GError **error)
{
  gint64 now = g_get_real_time() / G_USEC_PER_SEC * 1000;

  if (!read_time(to, now, &self->to, error))
    return FALSE;
  self->from = MAX(self->to - HOUR, 1);
  if (from && !read_time(from, now, &self->from, error))
    return FALSE;
  return self->from < self->to ||
         ember_remote_fail(error, "%s", _("The time range must start before it ends."));
}

static char *
format_time(gint64 time, const char *format)
{
  g_autoptr(GDateTime) date = g_date_time_new_from_unix_utc(time / 1000);

  return g_date_time_format(date, format);
}

/* Reading */

static void
clear_matcher(gpointer data)
{
  EmberMatcher *matcher = data;

  g_free(matcher->name);
  g_free(matcher->value);
}

void
ember_server_query_add_matcher(EmberServerQuery *self, const char *name, const char *operation,
                               const char *value)
{
  EmberMatcher matcher = {g_strdup(name), g_intern_string(operation), g_strdup(value)};

  g_array_append_val(self->matchers, matcher);
}

static char *
unescape(const char *start, const char *end)
{
  g_autofree char *text = g_uri_unescape_segment(start, end, NULL);

  return text && g_utf8_validate(text, -1, NULL) ? g_steal_pointer(&text) : NULL;
}

/* The operation is found before anything is unescaped, so an escaped sign is text. */
static gboolean
read_parameter(EmberServerQuery *self, const char *parameter, char **from, char **to,
               GError **error)
{
  static const char *const operations[] = {"=~", "!~", "!=", "=", NULL};
  const char *const *operation = operations;
  const char *sign = parameter + strcspn(parameter, "=!");

  while (*operation && !g_str_has_prefix(sign, *operation))
    operation++;
  g_autofree char *name = unescape(parameter, sign);
  g_autofree char *value = unescape(*operation ? sign + strlen(*operation) : "", NULL);
  if (!name || !value)
    return ember_remote_fail(
        error, "%s", _("The query is not UTF-8, or has a percent sign that escapes nothing."));
  if (*operation && g_str_has_prefix(name, LABEL) && name[strlen(LABEL)]) {
    ember_server_query_add_matcher(self, name + strlen(LABEL), *operation, value);
    return TRUE;
  }

  char **slot = g_str_equal(name, "type")     ? &self->type
                : g_str_equal(name, "tenant") ? &self->tenant
                : g_str_equal(name, "from")   ? from
                : g_str_equal(name, "to")     ? to
                                              : NULL;
  if (!slot || g_strcmp0(*operation, "=") != 0)
    return ember_remote_fail(error,
                             _("“%s” is not part of a query. The parts are type=TYPE, "
                               "label.NAME=VALUE, from=TIME, to=TIME and tenant=NAME."),
                             name);
  if (*slot)
    return ember_remote_fail(error, _("The query gives “%s” twice."), name);
  *slot = g_steal_pointer(&value);
  return TRUE;
}

static gboolean
read_query(EmberServerQuery *self, GError **error)
{
  g_auto(GStrv) parameters = g_strsplit(self->url->query, "&", -1);
  g_autofree char *from = NULL;
  g_autofree char *to = NULL;

  while (g_strcmp0(self->url->kind, kinds[self->kind]) != 0)
    if (++self->kind == G_N_ELEMENTS(kinds))
      return ember_remote_fail(error, "%s",
                               _("The kinds of server are pyroscope and parca, as in "
                                 "pyroscope+https://HOST?type=cpu."));
  for (char **parameter = parameters; *parameter; parameter++)
    if (**parameter && !read_parameter(self, *parameter, &from, &to, error))
      return FALSE;
  if (self->tenant && self->kind != EMBER_SERVER_PYROSCOPE)
    return ember_remote_fail(error, "%s", _("Only Pyroscope has tenants."));
  if (self->tenant && !g_regex_match_simple("^[!-~]+$", self->tenant, G_REGEX_DOLLAR_ENDONLY, 0))
    return ember_remote_fail(error, "%s",
                             _("A tenant’s name has only ASCII letters, digits and punctuation."));
  return ember_server_query_set_range(self, from, to ? to : "now", error);
}

EmberServerQuery *
ember_server_query_parse(const char *text, GError **error)
{
  g_autoptr(EmberServerQuery) self = g_new0(EmberServerQuery, 1);

  self->matchers = g_array_new(FALSE, FALSE, sizeof(EmberMatcher));
  g_array_set_clear_func(self->matchers, clear_matcher);
  self->url = ember_url_new(text, error);
  return self->url && read_query(self, error) ? g_steal_pointer(&self) : NULL;
}

void
ember_server_query_free(EmberServerQuery *self)
{
  g_clear_pointer(&self->url, ember_url_free);
  g_array_unref(self->matchers);
  g_free(self->tenant);
  g_free(self->type);
  g_free(self);
}

/* Writing */

static void
append_parameter(GString *url, const char *name, const char *operation, const char *value)
{
  g_string_append_c(url, strchr(url->str, '?') ? '&' : '?');
  g_string_append_uri_escaped(url, name, NULL, FALSE);
  g_string_append(url, operation);
  /* It would join the operation. */
  if (*value == '~') {
    g_string_append(url, "%7E");
    value++;
  }
  g_string_append_uri_escaped(url, value, ":/", FALSE);
}

static void
append_time(GString *url, const char *name, gint64 time)
{
  g_autofree char *date = format_time(time, "%FT%TZ");
  g_autofree char *number = g_strdup_printf("%" G_GINT64_FORMAT, time);

  append_parameter(url, name, "=", time % 1000 ? number : date);
}

char *
ember_server_query_dup_start(EmberServerKind kind, const char *address, const char *tenant)
{
  GString *url = g_string_new(NULL);

  g_string_printf(url, "%s+%.*s", kinds[kind], (int)strcspn(address, "?#"), address);
  if (tenant && *tenant)
    append_parameter(url, "tenant", "=", tenant);
  return g_string_free(url, FALSE);
}

char *
ember_server_query_dup_url(const EmberServerQuery *self)
{
  GUri *uri = self->url->uri;
  g_autofree char *login =
      self->url->login ? g_uri_escape_string(self->url->login, ":", FALSE) : NULL;
  g_autofree char *address =
      g_uri_join(G_URI_FLAGS_ENCODED, g_uri_get_scheme(uri), login, g_uri_get_host(uri),
                 g_uri_get_port(uri), g_uri_get_path(uri), NULL, NULL);
  g_autofree char *start = ember_server_query_dup_start(self->kind, address, self->tenant);
  GString *url = g_string_new(start);

  if (self->type)
    append_parameter(url, "type", "=", self->type);
  for (guint i = 0; i < self->matchers->len; i++) {
    const EmberMatcher *matcher = &g_array_index(self->matchers, EmberMatcher, i);
    g_autofree char *name = g_strconcat(LABEL, matcher->name, NULL);

    append_parameter(url, name, matcher->operation, matcher->value);
  }
  append_time(url, "from", self->from);
  append_time(url, "to", self->to);
  return g_string_free(url, FALSE);
}

char *
ember_profile_type_dup_word(const char *type)
{
  const char *colon = strchr(type, ':');

  return colon ? g_strndup(colon + 1, strcspn(colon + 1, ":")) : g_strdup(type);
}

char *
ember_server_query_dup_title(const EmberServerQuery *self)
{
  g_autofree char *word = ember_profile_type_dup_word(self->type ? self->type : kinds[self->kind]);
  gboolean is_one_day = self->from / (24 * HOUR) == self->to / (24 * HOUR);
  g_autofree char *from = format_time(self->from, "%F %R");
  g_autofree char *to = format_time(self->to, is_one_day ? "%R" : "%F %R");
  g_autoptr(GString) title = g_string_new(word);

  for (guint i = 0; i < self->matchers->len; i++) {
    const EmberMatcher *matcher = &g_array_index(self->matchers, EmberMatcher, i);

    g_string_append_printf(title, ", %s%s%s", matcher->name, matcher->operation, matcher->value);
  }
  g_string_append_printf(title, ", %s–%s UTC", from, to);
  return ember_text_sanitize(ember_text(title->str));
}

/* The selector's strings are Go's. */
static void
append_quoted(GString *to, const char *text)
{
  g_string_append_c(to, '"');
  for (; *text; text = g_utf8_next_char(text)) {
    gunichar letter = g_utf8_get_char(text);

    if (letter == '"' || letter == '\\')
      g_string_append_printf(to, "\\%c", *text);
    /* Prometheus takes a bare U+FFFD for damage. */
    else if (g_unichar_iscntrl(letter) || letter == 0xFFFD)
      g_string_append_printf(to, "\\u%04x", letter);
    else
      g_string_append_unichar(to, letter);
  }
  g_string_append_c(to, '"');
}

char *
ember_matcher_to_string(const EmberMatcher *matcher)
{
  const char *name = matcher->name;
  GString *text = g_string_new(NULL);

  /* Older servers know no quoted names, and store none that need quotes. */
  if (!g_ascii_isdigit(*name) && !name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_")])
    g_string_append(text, name);
  else
    append_quoted(text, name);
  g_string_append(text, matcher->operation);
  append_quoted(text, matcher->value);
  return g_string_free(text, FALSE);
}

char *
ember_server_query_dup_selector(const EmberServerQuery *self, const char *type_label)
{
  const EmberMatcher type = {(char *)type_label, "=", self->type};
  g_autofree char *first = type_label ? ember_matcher_to_string(&type) : NULL;
  GString *selector = g_string_new(first);

  for (guint i = 0; i < self->matchers->len; i++) {
    g_autofree char *text =
        ember_matcher_to_string(&g_array_index(self->matchers, EmberMatcher, i));

    g_string_append_printf(selector, "%s%s", selector->len ? "," : "", text);
  }
  return g_string_free(g_string_append_c(g_string_prepend_c(selector, '{'), '}'), FALSE);
}
