#include "model/profile/ember-units.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct {
  const char *symbol;
  guint digits; /* it is 10^digits nanoseconds */
} TimeUnit;

static const TimeUnit time_units[] = {{"s", 9}, {"ms", 6}, {"µs", 3}, {"ns", 0}};

static char *
append_unit(char *number, const char *unit)
{
  char *text = g_strconcat(number, " ", unit, NULL);

  g_free(number);
  return text;
}

/* Three significant digits, without trailing zeros. */
static char *
format_rounded(double value, EmberNumberStyle style)
{
  guint places = fabs(value) < 10 ? 2 : fabs(value) < 100 ? 1 : 0;

  return ember_format_number(llround(value * pow(10, places)), places, style);
}

static const TimeUnit *
choose_time_unit(double nanoseconds)
{
  const TimeUnit *unit = time_units;

  while (unit->digits > 0 && fabs(nanoseconds) < 0.9995 * pow(10, unit->digits))
    unit++;
  return unit;
}

static char *
format_time(double nanoseconds, EmberNumberStyle style)
{
  const TimeUnit *unit = choose_time_unit(nanoseconds);

  if (nanoseconds == 0)
    return g_strdup("0 s");
  return append_unit(format_rounded(nanoseconds / pow(10, unit->digits), style), unit->symbol);
}

char *
ember_format_duration(gint64 nanoseconds, EmberNumberStyle style)
{
  return format_time(nanoseconds, style);
}

const char *
ember_time_unit_get_symbol(EmberTimeUnit unit, guint digits)
{
  static const char *const symbols[][4] = {
      [EMBER_TIME_REAL] = {"ns", "µs", "ms", "s"},
      [EMBER_TIME_INSTRUCTIONS] = {"instr", "k instr", "M instr", "G instr"},
      [EMBER_TIME_BYTES] = {"B", "kB", "MB", "GB"},
  };
  return symbols[unit][digits / 3];
}

char *
ember_format_elapsed(gint64 length, EmberTimeUnit unit, EmberNumberStyle style)
{
  if (unit == EMBER_TIME_REAL)
    return format_time(length, style);

  guint digits = choose_time_unit(length)->digits;
  return append_unit(format_rounded(length / pow(10, digits), style),
                     ember_time_unit_get_symbol(unit, digits));
}

static char *
format_time_among(double nanoseconds, double largest, EmberNumberStyle style)
{
  /* Seconds come late, as a column's smaller times matter too. */
  const TimeUnit *unit = &time_units[largest >= 1e11  ? 0
                                     : largest >= 1e6 ? 1
                                     : largest >= 1e3 ? 2
                                                      : 3];
  double scale = pow(10, unit->digits);
  guint places = MIN(largest < 10 * scale ? 3U : largest < 1000 * scale ? 2U : 1U, unit->digits);

  /* A time that is not zero never reads as zero. */
  while (nanoseconds != 0 && places < unit->digits && fabs(nanoseconds) * pow(10, places) < scale)
    places++;
  return append_unit(ember_format_fixed(nanoseconds / scale, places, FALSE, style), unit->symbol);
}

char *
ember_format_duration_among(gint64 nanoseconds, gint64 largest, EmberNumberStyle style)
{
  return format_time_among(nanoseconds, largest, style);
}

static char *
format_bytes(double bytes, EmberNumberStyle style)
{
  static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  gsize unit = 0;

  for (; fabs(bytes) >= 1024 && unit + 1 < G_N_ELEMENTS(units); unit++)
    bytes /= 1024;
  return append_unit(format_rounded(bytes, style), units[unit]);
}

/* The unit that the file counts time in, or NULL. */
static const TimeUnit *
find_stated_unit(const EmberMetric *metric)
{
  const char *label = g_strcmp0(metric->label, "us") == 0 ? "µs" : metric->label;

  for (gsize i = 0; i < G_N_ELEMENTS(time_units); i++)
    if (g_strcmp0(label, time_units[i].symbol) == 0)
      return &time_units[i];
  return NULL;
}

/* Profiles keep their labels in English, as exports and the JSON do. */
const char *
ember_format_label(const EmberMetric *metric, EmberNumberStyle style)
{
  static const char *const known[] = {
      /* xgettext:no-c-format */
      NC_("unit", "% of allocation"),
      /* xgettext:no-c-format */
      NC_("unit", "% of application time"),
      /* xgettext:no-c-format */
      NC_("unit", "% of elapsed time"),
      /* xgettext:no-c-format */
      NC_("unit", "% of samples"),
      /* xgettext:no-c-format */
      NC_("unit", "% of the total"),
      /* xgettext:no-c-format */
      NC_("unit", "% of time"),
      NC_("unit", "allocations"),
      NC_("unit", "cycles"),
      NC_("unit", "events"),
      NC_("unit", "instructions"),
      NC_("unit", "objects"),
      NC_("unit", "time units"),
      NULL,
  };

  if (style == EMBER_NUMBERS_LOCAL && g_strv_contains(known, metric->label))
    return g_dpgettext2(GETTEXT_PACKAGE, "unit", metric->label);
  return metric->label;
}

char *
ember_format_exact(const EmberMetric *metric, gint64 value, EmberNumberStyle style)
{
  g_autofree char *number = NULL;
  gulong plural = metric->decimals ? 2 : (gulong)ABS(CLAMP(value, -G_MAXINT32, G_MAXINT32));

  if (metric->unit == EMBER_UNIT_NANOSECONDS) {
    const TimeUnit *stated = find_stated_unit(metric);
    const TimeUnit *unit = stated ? stated : &time_units[1];

    return append_unit(ember_format_number(value, metric->decimals + unit->digits, style),
                       stated ? metric->label : unit->symbol);
  }

  number = ember_format_number(value, metric->decimals, style);
  if (metric->unit == EMBER_UNIT_BYTES)
    return style == EMBER_NUMBERS_LOCAL
               ? g_strdup_printf(ngettext("%s byte", "%s bytes", plural), number)
               : g_strconcat(number, " bytes", NULL);
  if (metric->label && *metric->label && !g_str_equal(metric->label, "samples"))
    return g_strconcat(number, " ", ember_format_label(metric, style), NULL);
  if (metric->unit == EMBER_UNIT_COUNT && !g_str_equal(metric->name, "samples"))
    return g_strconcat(number, " ", metric->name, NULL);
  return style == EMBER_NUMBERS_LOCAL
             ? g_strdup_printf(ngettext("%s sample", "%s samples", plural), number)
             : g_strconcat(number, " samples", NULL);
}

char *
ember_format_amount(const EmberMetric *metric, gint64 value, EmberNumberStyle style)
{
  double amount = value / pow(10, metric->decimals);

  if (metric->unit == EMBER_UNIT_BYTES)
    return format_bytes(amount, style);
  if (metric->unit != EMBER_UNIT_NANOSECONDS)
    return ember_format_number(value, metric->decimals, style);
  return find_stated_unit(metric) ? ember_format_exact(metric, value, style)
                                  : format_time(amount, style);
}

gint64
ember_weight_round(double amount)
{
  const gint64 most = EMBER_MAX_WEIGHT;

  return llround(CLAMP(amount, -(double)most, (double)most));
}

char *
ember_format_mean(const EmberMetric *metric, double value, EmberNumberStyle style)
{
  if (fabs(value) < 10 && metric->unit != EMBER_UNIT_NANOSECONDS &&
      metric->unit != EMBER_UNIT_BYTES)
    return ember_format_number(llround(value * 100), metric->decimals + 2, style);
  return ember_format_amount(metric, ember_weight_round(value), style);
}

char *
ember_format_amount_among(const EmberMetric *metric, gint64 value, gint64 largest,
                          EmberNumberStyle style)
{
  double scale = pow(10, metric->decimals);

  if (metric->unit != EMBER_UNIT_NANOSECONDS || find_stated_unit(metric))
    return ember_format_amount(metric, value, style);
  return format_time_among(value / scale, largest / scale, style);
}

char *
ember_format_weight(const EmberMetric *metric, gint64 value, EmberNumberStyle style)
{
  if (metric->unit == EMBER_UNIT_NANOSECONDS || metric->unit == EMBER_UNIT_BYTES)
    return ember_format_amount(metric, value, style);
  return ember_format_exact(metric, value, style);
}
