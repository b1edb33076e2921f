/* Shows a key's values after a row for all of them, and turns a choice into conditions. */
#include "widgets/panels/ember-label-list.h"

#include "widgets/common/ember-analysis-binding.h"
#include "widgets/common/ember-wording.h"
#include "widgets/panels/ember-label-shares.h"
#include "widgets/tables/list/ember-list.h"

#include <glib/gi18n.h>

struct _EmberLabelList {
  AdwBin parent_instance;

  EmberAnalysis *analysis;
  EmberAnalysisBinding *binding;
  GtkWidget *list;
  EmberRows *rows;
  char *key;
  char *filter;
  EmberLabelShares *shares;
  gboolean has_choice;
};

G_DEFINE_FINAL_TYPE(EmberLabelList, ember_label_list, ADW_TYPE_BIN)

/* EMBER_NONE for the first row, and for one that is about to go. */
static guint32
get_index(EmberLabelList *self, guint position)
{
  const GArray *listed = self->shares->listed;
  return position > 0 && position <= listed->len ? g_array_index(listed, guint32, position - 1)
                                                 : EMBER_NONE;
}

static GtkWidget *
create_row(gpointer owner, guint column)
{
  return ember_share_row_new();
}

static void
fill_first_row(EmberLabelList *self, GtkWidget *row)
{
  const EmberLabelShares *shares = self->shares;
  guint n_values = shares->values->len;
  g_autofree char *listed = ember_wording_count(shares->listed->len);
  g_autofree char *count = ember_wording_count(n_values);
  g_autofree char *details =
      *shares->filter
          /* Translators: how many of a label's values the filter leaves. */
          ? g_strdup_printf(_("%s of %s listed"), listed, count)
          : g_strdup_printf(ngettext("%s value", "%s values", n_values), count);

  ember_share_row_fill(
      row, shares->open,
      &(EmberShare){_("<All values>"), NULL, details, ember_call_tree_get_total(shares->open),
                    ember_call_tree_get_whole(shares->open), .series = EMBER_NONE});
}

static void
fill_row(gpointer owner, guint column, GtkWidget *row, guint position)
{
  EmberLabelList *self = owner;
  const EmberLabelShares *shares = self->shares;
  guint32 index = get_index(self, position);

  if (index == EMBER_NONE) {
    fill_first_row(self, row);
    return;
  }
  const EmberLabelFigures *value = ember_label_shares_get(shares, index);
  const EmberLabel *label = value->label;
  g_autofree char *name =
      g_strjoin(" ", label->value, label->unit && *label->unit ? label->unit : NULL, NULL);
  ember_share_row_fill(row, shares->open,
                       &(EmberShare){
                           .name = *label->value ? name : C_("a label's value", "<None>"),
                           .weight = value->total,
                           .whole = ember_call_tree_get_whole(shares->open),
                           .selected = shares->marks ? &value->marked : NULL,
                           .difference = shares->differences ? &shares->differences[index] : NULL,
                           .largest_points = shares->largest_points,
                           .sparklines = shares->sparklines,
                           .series = index,
                       });
}

static gboolean
is_selected(gpointer owner, guint position)
{
  EmberLabelList *self = owner;
  guint32 index = get_index(self, position);
  return index == EMBER_NONE ? !self->has_choice : self->shares->chosen[index];
}

static void
select_rows(gpointer owner, GtkBitset *selected, GtkBitset *mask)
{
  EmberLabelList *self = owner;
  EmberLabelShares *shares = self->shares;
  g_autoptr(EmberQuery) query = ember_query_copy(ember_analysis_get_query(self->analysis));

  /* A plain click masks every row, and so also lets go of the values that are not listed. */
  if (gtk_bitset_contains(mask, 0))
    memset(shares->chosen, FALSE, shares->values->len);
  for (guint position = 1; position <= shares->listed->len; position++)
    if (gtk_bitset_contains(mask, position))
      shares->chosen[get_index(self, position)] = gtk_bitset_contains(selected, position);

  ember_query_remove_conditions(query, shares->key);
  self->has_choice =
      memchr(shares->chosen, TRUE, shares->values->len) &&
      (shares->values->len == 1 || memchr(shares->chosen, FALSE, shares->values->len));
  for (guint32 i = 0; self->has_choice && i < shares->values->len; i++)
    if (shares->chosen[i])
      g_ptr_array_add(query->where,
                      ember_condition_to_string(&(EmberCondition){
                          shares->key, (char *)ember_label_shares_get(shares, i)->label->value}));
  ember_analysis_set_query(self->analysis, query);
  ember_rows_selection_changed(self->rows);
}

/* One pattern stands for any number of values. */
void
ember_label_list_choose_listed(EmberLabelList *self)
{
  g_autoptr(EmberQuery) query = ember_query_copy(ember_analysis_get_query(self->analysis));
  g_autofree char *escaped = g_regex_escape_string(self->filter, -1);
  g_autofree char *pattern = g_strconcat("(?i)", escaped, NULL);

  ember_query_remove_conditions(query, self->key);
  if (*self->filter)
    g_ptr_array_add(query->where, ember_condition_to_string(
                                      &(EmberCondition){self->key, pattern, .is_pattern = TRUE}));
  ember_analysis_set_query(self->analysis, query);
}

static void
show_shares(gpointer widget, gpointer job)
{
  EmberLabelList *self = widget;
  EmberLabelShares *old = self->shares, *shares = job;
  gboolean is_other_list =
      !old || !g_str_equal(old->key, shares->key) || !g_str_equal(old->filter, shares->filter);

  /* An older tree must not undo a choice that is still on its way. */
  if (!is_other_list && old->open == shares->open &&
      !ember_query_equal(shares->tree->query, ember_analysis_get_query(self->analysis)))
    return;
  self->shares = g_rc_box_acquire(shares);
  self->has_choice = shares->tree->query->where->len > shares->open->query->where->len;
  ember_rows_set_count(self->rows, shares->listed->len + 1);
  ember_list_refresh(self->list);
  if (is_other_list)
    ember_list_scroll_to(self->list, 0);
  g_clear_pointer(&old, ember_label_shares_unref);
}

static void
update(gpointer widget, EmberStale stale)
{
  static const EmberJobType type = {ember_label_shares_weigh, show_shares,
                                    ember_label_shares_unref};
  EmberLabelList *self = widget;
  if (self->key && ember_analysis_get_tree(self->analysis) &&
      stale & (EMBER_STALE_SELECTION | EMBER_STALE_LOOKS | EMBER_STALE_QUERY | EMBER_STALE_OPTIONS))
    ember_analysis_binding_run(
        self->binding, &type,
        ember_label_shares_new(self->analysis, self->key, self->filter, self->shares));
}

void
ember_label_list_set(EmberLabelList *self, const char *key, const char *filter)
{
  g_free(self->key);
  g_free(self->filter);
  self->key = g_strdup(key);
  self->filter = g_strdup(filter);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->list), GTK_ACCESSIBLE_PROPERTY_LABEL, key,
                                 -1);
  ember_analysis_binding_invalidate(self->binding, EMBER_STALE_OPTIONS);
}

GtkWidget *
ember_label_list_new(EmberAnalysis *analysis)
{
  static const EmberListType type = {create_row, fill_row};
  static const EmberRowsSelection selection = {is_selected, NULL, select_rows};
  EmberLabelList *self = g_object_new(EMBER_TYPE_LABEL_LIST, NULL);
  self->analysis = analysis;
  self->binding = ember_analysis_binding_new(self, analysis, update);
  self->rows = ember_list_bind(self->list, &type, &selection, self);
  return GTK_WIDGET(self);
}

static void
ember_label_list_finalize(GObject *object)
{
  EmberLabelList *self = EMBER_LABEL_LIST(object);
  g_clear_pointer(&self->shares, ember_label_shares_unref);
  g_free(self->key);
  g_free(self->filter);
  G_OBJECT_CLASS(ember_label_list_parent_class)->finalize(object);
}

static void
ember_label_list_class_init(EmberLabelListClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = ember_label_list_finalize;
}

static void
ember_label_list_init(EmberLabelList *self)
{
  self->list = gtk_list_view_new(NULL, NULL);
  gtk_widget_add_css_class(self->list, "figures");
  adw_bin_set_child(ADW_BIN(self),
                    g_object_new(GTK_TYPE_SCROLLED_WINDOW, "vexpand", TRUE, "hscrollbar-policy",
                                 GTK_POLICY_NEVER, "child", self->list, NULL));
}
