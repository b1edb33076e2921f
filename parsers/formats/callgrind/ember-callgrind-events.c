/* The events of a Callgrind file: their metrics, and the costs on a line. */
#include "parsers/formats/callgrind/ember-callgrind-events.h"

#include "parsers/adapters/ember-stack-dump.h"

#include <glib/gi18n.h>

/* Callgrind has about twenty events. Each line of the file costs time for every event and term. */
#define MOST_EVENTS 128
#define MOST_TERMS 256

/* Adds `factor` times a column to a derived event. */
typedef struct {
  guint event;
  guint column;
  gint64 factor;
} Term;

/* The format has no units, so writers put them in the name: "Time_(10ns)", or in the long
 * name: "sysTime (elapsed ns)". */
static EmberUnit
find_unit(const char *name, gboolean is_xdebug, gint64 *factor)
{
  static const struct {
    const char *name;
    gint64 factor;
  } times[] = {
      {"ns", 1},       {"nanoseconds", 1},        {"10ns", 10},
      {"us", 1000},    {"microseconds", 1000},    {"µs", 1000},
      {"ms", 1000000}, {"milliseconds", 1000000},
  };
  const char *open = g_str_has_suffix(name, ")") ? strrchr(name, '(') : NULL;
  g_autofree char *unit =
      open ? g_ascii_strdown(open + 1, (gssize)strlen(open) - 2) : g_ascii_strdown(name, -1);
  const char *blank = open ? strrchr(unit, ' ') : NULL;
  const char *word = is_xdebug && g_str_equal(unit, "time") ? "us" : blank ? blank + 1 : unit;

  *factor = 1;
  for (gsize i = 0; i < G_N_ELEMENTS(times); i++) {
    if (g_str_equal(word, times[i].name)) {
      *factor = times[i].factor;
      return EMBER_UNIT_NANOSECONDS;
    }
  }
  if (g_str_equal(unit, "bytes") || (is_xdebug && g_str_equal(unit, "memory")))
    return EMBER_UNIT_BYTES;
  return EMBER_UNIT_COUNT;
}

/* The long name in "Ir : Instruction Fetches", or else the short one. */
static char *
dup_label(GPtrArray *definitions, const char *name)
{
  for (guint i = 0; i < MIN(definitions->len, MOST_EVENTS); i++) {
    EmberText text = ember_text(g_ptr_array_index(definitions, i)), before, label;

    if (ember_dump_skip(&text, name) && ember_dump_span(&text, " \t=:").length &&
        ember_dump_split_last(ember_text(g_ptr_array_index(definitions, i)), ":", &before, &label))
      return ember_text_sanitize(ember_text_trim(label));
  }
  return g_strdup(g_str_equal(name, "Ir") ? "instructions" : name);
}

static const char *
find_measure(const char *name, EmberUnit unit, gboolean is_xdebug)
{
  gint64 factor;

  if (g_str_equal(name, "Ir"))
    return "instructions";
  if (unit == EMBER_UNIT_NANOSECONDS && is_xdebug)
    return EMBER_MEASURE_WALL;
  gboolean is_only_unit = !strchr(name, '(') && find_unit(name, FALSE, &factor) != EMBER_UNIT_COUNT;
  return is_only_unit ? EMBER_MEASURE_UNSTATED : name;
}

static void
add_event(EmberCallgrindEvents *self, EmberProfileBuilder *builder, const char *name,
          GPtrArray *definitions, gboolean is_xdebug)
{
  g_autofree char *label = dup_label(definitions, name);
  EmberUnit unit = find_unit(name, is_xdebug, &self->factors[self->n_events]);

  if (unit == EMBER_UNIT_COUNT)
    unit = find_unit(label, FALSE, &self->factors[self->n_events]);
  guint metric =
      ember_profile_builder_metric(builder, name, unit, unit == EMBER_UNIT_COUNT ? label : NULL);
  ember_profile_builder_set_measure(builder, metric, find_measure(name, unit, is_xdebug));
  self->metrics[self->n_events++] = metric;
}

/* Reads "Ir + 10 Dr + 100 * Dw". */
static gboolean
read_formula(EmberCallgrindEvents *self, const char *formula, GPtrArray *columns)
{
  g_auto(GStrv) summands = g_strsplit(formula, "+", MOST_TERMS);

  for (guint i = 0; summands[i]; i++) {
    EmberText text = ember_text(g_strstrip(summands[i]));
    Term term = {self->n_events, 0, 1};

    ember_dump_number(&text, &term.factor);
    ember_dump_span(&text, " \t*");
    if (self->terms->len == MOST_TERMS ||
        !g_ptr_array_find_with_equal_func(columns, text.data, g_str_equal, &term.column))
      return FALSE;
    g_array_append_val(self->terms, term);
  }
  return TRUE;
}

static void
add_derived(EmberCallgrindEvents *self, EmberProfileBuilder *builder, GPtrArray *definitions,
            GPtrArray *columns)
{
  for (guint i = 0; i < MIN(definitions->len, MOST_EVENTS) && self->n_events < MOST_EVENTS; i++) {
    const char *definition = g_ptr_array_index(definitions, i);
    g_autofree char *name = g_strndup(definition, strcspn(definition, ":"));
    char *formula = strchr(name, '=');
    guint n_terms = self->terms->len;

    if (!formula)
      continue;
    *formula++ = '\0';
    if (!g_ptr_array_find_with_equal_func(columns, g_strstrip(name), g_str_equal, NULL) &&
        read_formula(self, formula, columns)) {
      add_event(self, builder, name, definitions, FALSE);
    } else {
      g_array_set_size(self->terms, n_terms);
      ember_profile_builder_warn(builder, 0, _("Skipped the derived event “%s”."), name);
    }
  }
}

EmberCallgrindEvents *
ember_callgrind_events_new(EmberProfileBuilder *builder, const char *names, GPtrArray *definitions,
                           gboolean is_xdebug)
{
  g_auto(GStrv) words = g_strsplit_set(names, " \t", 16 * MOST_EVENTS);
  g_autoptr(GPtrArray) columns = g_ptr_array_new();

  for (guint i = 0; words[i]; i++)
    if (*words[i])
      g_ptr_array_add(columns, words[i]);
  if (columns->len == 0 || columns->len > MOST_EVENTS)
    return NULL;

  EmberCallgrindEvents *self = g_new0(EmberCallgrindEvents, 1);
  self->n_columns = columns->len;
  self->metrics = g_new(guint, MOST_EVENTS);
  self->factors = g_new(gint64, MOST_EVENTS);
  self->costs = g_new(gint64, MOST_EVENTS);
  self->terms = g_array_new(FALSE, FALSE, sizeof(Term));
  for (guint i = 0; i < columns->len; i++)
    add_event(self, builder, g_ptr_array_index(columns, i), definitions, is_xdebug);
  add_derived(self, builder, definitions, columns);
  return self;
}

void
ember_callgrind_events_free(EmberCallgrindEvents *self)
{
  g_free(self->metrics);
  g_free(self->factors);
  g_free(self->costs);
  g_array_unref(self->terms);
  g_free(self);
}

gboolean
ember_callgrind_events_read(EmberCallgrindEvents *self, EmberText text)
{
  gint64 *costs = self->costs;

  memset(costs, 0, self->n_events * sizeof *costs);
  for (guint i = 0; ember_dump_span(&text, " \t"), text.length > 0; i++) {
    gint64 sign = ember_dump_skip(&text, "-") ? -1 : 1;

    /* Cachegrind writes a zero as a dot. */
    if (i == self->n_columns ||
        !(ember_dump_skip(&text, ".") || ember_dump_number(&text, &costs[i])) ||
        (text.length > 0 && !g_ascii_isspace(text.data[0])))
      return FALSE;
    costs[i] *= sign;
  }
  for (guint i = 0; i < self->terms->len; i++) {
    const Term *term = &g_array_index(self->terms, Term, i);
    gint64 product;

    if (__builtin_mul_overflow(costs[term->column], term->factor, &product) ||
        __builtin_add_overflow(costs[term->event], product, &costs[term->event]))
      return FALSE;
  }
  for (guint i = 0; i < self->n_events; i++)
    if (__builtin_mul_overflow(costs[i], self->factors[i], &costs[i]))
      return FALSE;
  return TRUE;
}
