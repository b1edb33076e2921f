/* The two sides of a comparison, while it is being set up. */
#pragma once

#include "model/profile/ember-profile.h"

enum {
  EMBER_BEFORE,
  EMBER_AFTER
};

typedef struct {
  EmberProfile *profile;
  guint metric;
  EmberGrouping grouping;
  gboolean keeps_exact_figures;
  gboolean borrows_unit; /* from the other side */
} EmberSide;

/* Sets `metric` and `borrows_unit`. `name` is the metric asked for, or NULL. */
gboolean ember_sides_choose_metrics(EmberSide sides[2], const char *name, GError **error);
