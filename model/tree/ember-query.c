#include "model/tree/ember-query.h"

#include "model/base/ember-error.h"
#include "model/tree/ember-pattern.h"

#include <glib/gi18n.h>

static const char *const group_words[EMBER_N_GROUPINGS + 1] = {"none", "command", "process",
                                                               "thread"};

static void
clear_transform(gpointer transform)
{
  g_free(((EmberTransform *)transform)->target);
}

EmberQuery *
ember_query_new(void)
{
  EmberQuery *self = g_new0(EmberQuery, 1);

  self->thread_patterns = g_ptr_array_new_with_free_func(g_free);
  self->thread_labels = g_ptr_array_new_with_free_func(g_free);
  self->where = g_ptr_array_new_with_free_func(g_free);
  self->own = g_ptr_array_new_with_free_func(g_free);
  self->also_own = g_ptr_array_new_with_free_func(g_free);
  self->not_own = g_ptr_array_new_with_free_func(g_free);
  self->transforms = g_array_new(FALSE, FALSE, sizeof(EmberTransform));
  g_array_set_clear_func(self->transforms, clear_transform);
  self->grouping = EMBER_GROUP_DEFAULT;
  return self;
}

static void
append_strings(GPtrArray *to, const GPtrArray *from)
{
  for (guint i = 0; i < from->len; i++)
    g_ptr_array_add(to, g_strdup(from->pdata[i]));
}

EmberQuery *
ember_query_copy(const EmberQuery *self)
{
  EmberQuery *copy = ember_query_new();
  EmberQuery empty = *copy;

  *copy = *self;
  copy->metric = g_strdup(self->metric);
  copy->during.name = g_strdup(self->during.name);
  copy->baseline_during.name = g_strdup(self->baseline_during.name);
  copy->group_key = g_strdup(self->group_key);
  copy->leaf_key = g_strdup(self->leaf_key);
  copy->where = empty.where;
  copy->thread_patterns = empty.thread_patterns;
  copy->thread_labels = empty.thread_labels;
  copy->transforms = empty.transforms;
  append_strings(copy->own = empty.own, self->own);
  append_strings(copy->also_own = empty.also_own, self->also_own);
  append_strings(copy->not_own = empty.not_own, self->not_own);
  append_strings(copy->where, self->where);
  append_strings(copy->thread_patterns, self->thread_patterns);
  append_strings(copy->thread_labels, self->thread_labels);
  for (guint i = 0; i < self->transforms->len; i++) {
    const EmberTransform *transform = &g_array_index(self->transforms, EmberTransform, i);

    ember_query_add_transform(copy, transform->type, transform->target, transform->is_key);
  }
  return copy;
}

void
ember_query_free(EmberQuery *self)
{
  g_free(self->metric);
  g_free(self->during.name);
  g_free(self->baseline_during.name);
  g_free(self->group_key);
  g_free(self->leaf_key);
  g_ptr_array_unref(self->where);
  g_ptr_array_unref(self->thread_patterns);
  g_ptr_array_unref(self->thread_labels);
  g_ptr_array_unref(self->own);
  g_ptr_array_unref(self->also_own);
  g_ptr_array_unref(self->not_own);
  g_array_unref(self->transforms);
  g_free(self);
}

static gboolean
strings_equal(const GPtrArray *a, const GPtrArray *b)
{
  for (guint i = 0; a->len == b->len && i < a->len; i++)
    if (!g_str_equal(a->pdata[i], b->pdata[i]))
      return FALSE;
  return a->len == b->len;
}

gboolean
ember_range_equal(EmberRange a, EmberRange b)
{
  return a.is_set ? b.is_set && a.from == b.from && a.to == b.to : !b.is_set;
}

gboolean
ember_during_equal(const EmberDuring *a, const EmberDuring *b)
{
  return g_strcmp0(a->name, b->name) == 0 && a->least == b->least && a->too_long == b->too_long;
}

gboolean
ember_during_admits(const EmberDuring *self, const EmberMarker *marker)
{
  gint64 duration = marker->end - marker->start;

  return duration >= self->least && (self->too_long == 0 || duration < self->too_long);
}

gboolean
ember_query_transforms_equal(const EmberQuery *a, const EmberQuery *b)
{
  if (a->transforms->len != b->transforms->len)
    return FALSE;
  for (guint i = 0; i < a->transforms->len; i++) {
    const EmberTransform *x = &g_array_index(a->transforms, EmberTransform, i);
    const EmberTransform *y = &g_array_index(b->transforms, EmberTransform, i);

    if (x->type != y->type || x->is_key != y->is_key || !g_str_equal(x->target, y->target))
      return FALSE;
  }
  return TRUE;
}

gboolean
ember_query_weights_equal(const EmberQuery *a, const EmberQuery *b)
{
  return g_strcmp0(a->metric, b->metric) == 0 &&
         strings_equal(a->thread_patterns, b->thread_patterns) &&
         strings_equal(a->thread_labels, b->thread_labels) && strings_equal(a->where, b->where) &&
         !a->hides_waiting == !b->hides_waiting && ember_during_equal(&a->during, &b->during) &&
         ember_during_equal(&a->baseline_during, &b->baseline_during) &&
         ember_range_equal(a->range, b->range) &&
         ember_range_equal(a->baseline_range, b->baseline_range);
}

gboolean
ember_query_equal(const EmberQuery *a, const EmberQuery *b)
{
  return ember_query_weights_equal(a, b) && ember_query_transforms_equal(a, b) &&
         g_strcmp0(ember_query_get_group(a), ember_query_get_group(b)) == 0 &&
         g_strcmp0(a->leaf_key, b->leaf_key) == 0 && !a->inverted == !b->inverted &&
         strings_equal(a->own, b->own) && strings_equal(a->also_own, b->also_own) &&
         strings_equal(a->not_own, b->not_own) && a->order == b->order && a->widths == b->widths &&
         !a->folds_inlined == !b->folds_inlined && a->scaling == b->scaling;
}

void
ember_query_add_transform(EmberQuery *self, EmberTransformType type, const char *target,
                          gboolean is_key)
{
  EmberTransform transform = {type, g_strdup(target), is_key};

  g_array_append_val(self->transforms, transform);
}

gboolean
ember_query_filters_threads(const EmberQuery *self)
{
  return self->thread_patterns->len > 0 || self->thread_labels->len > 0;
}

gboolean
ember_query_filters_samples(const EmberQuery *self)
{
  return ember_query_filters_threads(self) || self->where->len > 0 || self->range.is_set ||
         self->during.name || self->hides_waiting;
}

gboolean
ember_query_has_baseline(const EmberQuery *self)
{
  return self->baseline_range.is_set ||
         !ember_during_equal(&self->baseline_during, &(EmberDuring){0});
}

gboolean
ember_query_has_filters(const EmberQuery *self)
{
  return ember_query_filters_samples(self) || ember_query_has_baseline(self) ||
         self->transforms->len > 0;
}

void
ember_query_remove_filters(EmberQuery *self)
{
  g_ptr_array_set_size(self->thread_patterns, 0);
  g_ptr_array_set_size(self->thread_labels, 0);
  g_ptr_array_set_size(self->where, 0);
  self->hides_waiting = FALSE;
  g_array_set_size(self->transforms, 0);
  self->range.is_set = self->baseline_range.is_set = FALSE;
  g_free(self->during.name);
  g_free(self->baseline_during.name);
  self->during = self->baseline_during = (EmberDuring){0};
}

void
ember_query_set_group(EmberQuery *self, const char *text)
{
  /* `text` may be the old key. */
  G_GNUC_UNUSED g_autofree char *old = g_steal_pointer(&self->group_key);

  for (self->grouping = 0; self->grouping <= EMBER_GROUP_DEFAULT; self->grouping++)
    if (g_strcmp0(text, group_words[self->grouping]) == 0)
      return;
  self->grouping = EMBER_GROUP_NONE;
  self->group_key = g_strdup(text);
}

const char *
ember_query_get_group(const EmberQuery *self)
{
  return self->grouping == EMBER_GROUP_NONE && self->group_key ? self->group_key
                                                               : group_words[self->grouping];
}

/* Whether an exact value could be taken for a pattern, or for one that was escaped. */
static gboolean
needs_escape(const char *value)
{
  return value[strspn(value, "\\")] == '~';
}

gboolean
ember_condition_parse(EmberCondition *self, const char *text, GError **error)
{
  GString *key = g_string_new(NULL);
  g_autoptr(EmberPattern) pattern = NULL;
  const char *c = text;

  for (; *c && *c != '=' && !(*c == '!' && (c[1] == '=' || c[1] == '~')); c++) {
    c += *c == '\\' && c[1] && strchr("=!\\", c[1]);
    g_string_append_c(key, *c);
  }
  *self = (EmberCondition){g_string_free(key, FALSE), NULL, *c == '!', *c && c[1] == '~'};
  if (!*c || c == text) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_QUERY,
                _("A condition is KEY=VALUE, KEY!=VALUE, KEY=~REGEX or KEY!~REGEX, not “%s”."),
                text);
    return FALSE;
  }
  c += self->is_negated || self->is_pattern ? 2 : 1;
  self->value = g_strdup(c + (!self->is_pattern && *c == '\\' && needs_escape(c)));
  pattern = self->is_pattern ? ember_pattern_new(c, EMBER_SEARCH_REGEX, error) : NULL;
  return pattern || !self->is_pattern;
}

char *
ember_condition_to_string(const EmberCondition *self)
{
  static const char *const operators[2][2] = {{"=", "=~"}, {"!=", "!~"}};
  GString *text = g_string_new(NULL);

  for (const char *c = self->key; *c; c++)
    g_string_append_printf(text, "%s%c", strchr("=!\\", *c) ? "\\" : "", *c);
  g_string_append_printf(text, "%s%s%s", operators[!!self->is_negated][!!self->is_pattern],
                         !self->is_pattern && needs_escape(self->value) ? "\\" : "", self->value);
  return g_string_free(text, FALSE);
}

void
ember_condition_clear(EmberCondition *self)
{
  g_clear_pointer(&self->key, g_free);
  g_clear_pointer(&self->value, g_free);
}

const char *
ember_transform_type_get_option(EmberTransformType type)
{
  static const char *const options[EMBER_N_TRANSFORMS] = {
      [EMBER_TRANSFORM_FOCUS] = "focus",
      [EMBER_TRANSFORM_FOCUS_SUBTREE] = "focus-subtree",
      [EMBER_TRANSFORM_MERGE] = "merge",
      [EMBER_TRANSFORM_DROP] = "drop",
      [EMBER_TRANSFORM_COLLAPSE] = "collapse",
      [EMBER_TRANSFORM_RECURSION] = "collapse-recursion",
      [EMBER_TRANSFORM_DIRECT_RECURSION] = "collapse-direct-recursion",
      [EMBER_TRANSFORM_MODULE] = "collapse-module",
      [EMBER_TRANSFORM_PACKAGE] = "collapse-package",
  };
  return options[type];
}

char *
ember_transform_dup_argument(const EmberTransform *transform)
{
  g_autofree char *escaped = NULL;

  if (!transform->is_key || transform->type == EMBER_TRANSFORM_FOCUS_SUBTREE)
    return g_strdup(transform->target);
  escaped = g_regex_escape_string(transform->target, -1);
  return g_strconcat("^", escaped, "$", NULL);
}

char *
ember_path_to_string(const char *const *path)
{
  GString *text = g_string_new(NULL);

  for (gsize i = 0; path[i]; i++) {
    if (i > 0)
      g_string_append_c(text, ';');
    for (const char *c = path[i]; *c; c++) {
      if (*c == ';' || *c == '\\')
        g_string_append_c(text, '\\');
      g_string_append_c(text, *c);
    }
  }
  return g_string_free(text, FALSE);
}

GStrv
ember_path_from_string(const char *text)
{
  g_autoptr(GStrvBuilder) path = g_strv_builder_new();
  g_autoptr(GString) part = g_string_new(NULL);

  for (const char *c = text; *c; c++) {
    if (*c == ';') {
      g_strv_builder_add(path, part->str);
      g_string_truncate(part, 0);
      continue;
    }
    if (*c == '\\' && (c[1] == ';' || c[1] == '\\'))
      c++;
    g_string_append_c(part, *c);
  }
  if (*text)
    g_strv_builder_add(path, part->str);
  return g_strv_builder_end(path);
}

/* How much of `value` has built up by `moment`. Rounding here, not per range, makes parts add up.
 */
static gint64
accrued_by(gint64 moment, gint64 time, gint64 duration, gint64 value)
{
  if (moment <= time)
    return 0;
  if (moment >= time + duration)
    return value;
  return (gint64)((__int128)value * (moment - time) / duration);
}

gint64
ember_range_clip(EmberRange range, gint64 time, gint64 duration, gint64 value)
{
  if (!range.is_set)
    return value;
  if (range.to <= range.from)
    return 0;
  return accrued_by(range.to, time, duration, value) -
         accrued_by(range.from, time, duration, value);
}
