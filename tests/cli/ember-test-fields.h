/* A value for each field of a view state, so that a new field is tested with no further word. */
#pragma once

#include "model/session/ember-view-state.h"

/* Not the default, and applies to a perf recording of main;parse. NULL for a switch. */
static inline const char *
ember_test_get_sample(const EmberField *field)
{
  static const char *const samples[][2] = {
      {"metric", "cycles"},           {"group", "thread"},   {"KEY", "thread"},
      {"REGEX", "pa?r[s=]e|app"},     {"LABEL", "10"},       {"CONDITION", "thread!~^w"},
      {"FROM:TO", "0.5:1.25"},        {"MIN:MAX", "0.001:"}, {"NAME", "GC 'pause'"},
      {"PATH", "app;main"},           {"FILE", "/a b"},      {"LEFT:RIGHT", "0.1:0.3"},
      {"SCHEME", "module"},           {"PIXELS", "14"},      {"unfold", "main"},
      {"PATH=TEXT", "app;main=Slow"},
  };

  if (field->words || !field->placeholder)
    return field->words ? field->words[1] : NULL;
  for (gsize i = 0; i < G_N_ELEMENTS(samples); i++)
    if (g_str_equal(samples[i][0], field->name) || g_str_equal(samples[i][0], field->placeholder))
      return samples[i][1];
  g_assert_not_reached();
}
