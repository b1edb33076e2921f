/* The builder's labels, their sets and their rows. */
#include "model/profile/ember-profile-builder-private.h"

#define SET_BYTES 36

static EmberLabelId
add_label(EmberProfileBuilder *self, EmberLabel label)
{
  const char *key[] = {label.name, label.value};

  return ember_profile_builder_enter(self, &self->labels, EMBER_INTERN_KEY(key),
                                     (gpointer *)&self->profile->labels, &label, sizeof label,
                                     &self->profile->n_labels, &self->label_capacity);
}

EmberLabelId
ember_profile_builder_label_in(EmberProfileBuilder *self, EmberText key, EmberText value,
                               const char *unit)
{
  if (key.length == 0 || value.length == 0)
    return 0;

  const char *name = ember_profile_builder_intern(self, key);
  EmberLabelId id = add_label(self, (EmberLabel){name, "", .key = self->profile->n_labels});
  return add_label(
      self, (EmberLabel){name, ember_profile_builder_intern_redacted(self, value),
                         unit ? ember_profile_builder_intern(self, ember_text(unit)) : NULL, id});
}

EmberLabelId
ember_profile_builder_label(EmberProfileBuilder *self, EmberText key, EmberText value)
{
  return ember_profile_builder_label_in(self, key, value, NULL);
}

EmberLabelId
ember_profile_builder_number_label(EmberProfileBuilder *self, EmberText key, gint64 number,
                                   EmberText unit)
{
  char digits[24];

  g_snprintf(digits, sizeof digits, "%" G_GINT64_FORMAT, number);
  return ember_profile_builder_label_in(self, key, ember_text(digits),
                                        ember_profile_builder_intern(self, unit));
}

EmberLabelSetId
ember_profile_builder_extend_labels(EmberProfileBuilder *self, EmberLabelSetId set,
                                    EmberLabelId label)
{
  if (label == 0 || self->error)
    return set;
  set = ember_trie_child(&self->label_sets, set, label);
  if (set == self->profile->n_label_sets) {
    self->profile->n_label_sets++;
    ember_profile_builder_charge(self, SET_BYTES);
  }
  return set;
}

static int
compare_labels(const void *a, const void *b)
{
  const EmberLabelId *x = a, *y = b;

  return (*x > *y) - (*x < *y);
}

EmberLabelSetId
ember_profile_builder_label_set(EmberProfileBuilder *self, EmberLabelId *labels, guint n_labels)
{
  EmberLabelSetId set = 0;

  for (guint i = 1; i < n_labels; i++)
    if (labels[i] < labels[i - 1]) {
      qsort(labels, n_labels, sizeof *labels, compare_labels);
      break;
    }
  for (guint i = 0; i < n_labels; i++)
    if (i == 0 || labels[i] != labels[i - 1])
      set = ember_profile_builder_extend_labels(self, set, labels[i]);
  return set;
}

static EmberFunctionId
add_row(EmberProfileBuilder *self, const char *name, const char *type, EmberKind kind)
{
  EmberFunctionId id = ember_profile_builder_row(self, name, type, kind);

  self->profile->functions[id].module_row = self->profile->functions[id].package_row = id;
  return id;
}

static void
add_head_row(EmberProfileBuilder *self, EmberLabel *label)
{
  g_autofree char *lacking = *label->value ? NULL : g_strdup_printf("(no %s)", label->name);

  label->head_row =
      add_row(self, lacking ? lacking : label->value, EMBER_THREAD_ROW, EMBER_KIND_GROUP);
}

/* A function is not ambiguous just for sharing its name with a process whose row is seldom shown.
 */
void
ember_profile_builder_add_head_rows(EmberProfileBuilder *self)
{
  static const char *const late[] = {EMBER_KEY_THREAD, EMBER_KEY_PROCESS, EMBER_KEY_FILE, NULL};

  for (EmberLabelId id = 1; id < self->profile->n_labels; id++)
    if (!g_strv_contains(late, self->profile->labels[id].name))
      add_head_row(self, &self->profile->labels[id]);
}

void
ember_profile_builder_add_other_label_rows(EmberProfileBuilder *self)
{
  EmberProfile *profile = self->profile;

  for (EmberLabel *label = profile->labels + 1; label < profile->labels + profile->n_labels;
       label++) {
    if (label->head_row == EMBER_ROOT)
      add_head_row(self, label);
    if (!*label->value)
      continue;
    label->leaf_row = add_row(self, label->value, EMBER_LABEL_ROW, EMBER_KIND_UNKNOWN);
    profile->functions[label->leaf_row].is_ambiguous =
        profile->functions[label->head_row].is_ambiguous;
  }
}
