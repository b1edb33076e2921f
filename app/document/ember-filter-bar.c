#include "app/document/ember-filter-bar.h"

#include "model/profile/ember-units.h"
#include "widgets/common/ember-tooltip.h"
#include "widgets/render/ember-label.h"

#include <glib/gi18n.h>

#define LONGEST_DETAIL 36
#define LONGEST_TOOLTIP 400
#define CHIP_KEY "ember-chip"

/* What a chip removes. From CHIP_LISTED on, the conditions and then the transforms. */
typedef enum {
  CHIP_BASELINE,
  CHIP_BASELINE_RANGE,
  CHIP_RANGE,
  CHIP_THREADS,
  CHIP_DURING,
  CHIP_BASELINE_DURING,
  CHIP_GROUP,
  CHIP_LEAF,
  CHIP_WAITING,
  CHIP_OWN,
  CHIP_ALSO_OWN,
  CHIP_NOT_OWN,
  CHIP_LISTED,
} Chip;

struct _EmberFilterBar {
  GtkBox parent_instance;

  GtkBox *chips;
  GtkWidget *comparison;
  GMenuModel *comparison_menu; /* slow to build, so it waits for a comparison */
  GtkLabel *filtered;

  EmberDocument *document;
  GtkWidget *spare_chip; /* during an update, the first that has not been used again */
};

G_DEFINE_FINAL_TYPE(EmberFilterBar, ember_filter_bar, GTK_TYPE_BOX)

static void
clear_during(EmberDuring *during)
{
  g_free(during->name);
  *during = (EmberDuring){0};
}

static GPtrArray *
get_own_patterns(const EmberQuery *query, Chip chip)
{
  return chip == CHIP_OWN ? query->own : chip == CHIP_ALSO_OWN ? query->also_own : query->not_own;
}

static void
on_remove(GtkButton *button, EmberFilterBar *self)
{
  EmberAnalysis *analysis = ember_document_get_analysis(self->document);
  g_autoptr(EmberQuery) query = ember_query_copy(ember_analysis_get_query(analysis));
  guint chip = GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(button), CHIP_KEY));

  if (chip == CHIP_BASELINE) {
    ember_document_compare(self->document, NULL);
    return;
  }
  if (chip == CHIP_BASELINE_RANGE) {
    query->baseline_range.is_set = FALSE;
  } else if (chip == CHIP_RANGE) {
    query->range.is_set = FALSE;
  } else if (chip == CHIP_THREADS) {
    g_ptr_array_set_size(query->thread_labels, 0);
    g_ptr_array_set_size(query->thread_patterns, 0);
  } else if (chip == CHIP_DURING || chip == CHIP_BASELINE_DURING) {
    /* A baseline with no name of its own has that of the other side, and goes with it. */
    if (chip == CHIP_BASELINE_DURING || !query->baseline_during.name)
      clear_during(&query->baseline_during);
    if (chip == CHIP_DURING)
      clear_during(&query->during);
  } else if (chip == CHIP_GROUP) {
    ember_query_set_group(query, NULL);
  } else if (chip == CHIP_LEAF) {
    g_clear_pointer(&query->leaf_key, g_free);
  } else if (chip == CHIP_WAITING) {
    query->hides_waiting = FALSE;
  } else if (chip == CHIP_OWN || chip == CHIP_ALSO_OWN || chip == CHIP_NOT_OWN) {
    g_ptr_array_set_size(get_own_patterns(query, chip), 0);
  } else if (chip - CHIP_LISTED < query->where->len) {
    g_ptr_array_remove_index(query->where, chip - CHIP_LISTED);
  } else {
    g_array_remove_index(query->transforms, chip - CHIP_LISTED - query->where->len);
  }
  ember_analysis_set_query(analysis, query);
}

static char *
shorten(const char *name)
{
  GString *label = g_string_new(NULL);

  ember_label_shorten(label, name, LONGEST_DETAIL, ember_measure_by_average, &(double){1});
  return g_string_free(label, FALSE);
}

/* Chips are used again, so that the focus and a click under way outlast an update. */
static GtkWidget *
take_chip(EmberFilterBar *self)
{
  GtkWidget *box = self->spare_chip;
  GtkWidget *button;

  if (box) {
    self->spare_chip = gtk_widget_get_next_sibling(box);
    return box;
  }
  box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 2);
  button = g_object_new(GTK_TYPE_BUTTON, "icon-name", "window-close-symbolic", "has-frame", FALSE,
                        "focus-on-click", FALSE, NULL);
  gtk_widget_add_css_class(box, "chip");
  gtk_widget_add_css_class(button, "circular");
  g_signal_connect(button, "clicked", G_CALLBACK(on_remove), self);
  gtk_box_append(GTK_BOX(box), g_object_new(GTK_TYPE_LABEL, "css-classes",
                                            (const char *[]){"caption", NULL}, NULL));
  gtk_box_append(GTK_BOX(box), button);
  gtk_box_append(self->chips, box);
  return box;
}

static void
remove_spare_chips(EmberFilterBar *self)
{
  while (self->spare_chip) {
    GtkWidget *chip = take_chip(self);
    GtkWidget *before = gtk_widget_get_prev_sibling(chip);

    if (gtk_widget_is_focus(gtk_widget_get_last_child(chip)) &&
        !(before && gtk_widget_grab_focus(gtk_widget_get_last_child(before))))
      gtk_widget_activate_action(chip, "document.focus-view", NULL);
    gtk_box_remove(self->chips, chip);
  }
}

static void
add_chip(EmberFilterBar *self, guint chip, const char *kind, const char *detail)
{
  g_autofree char *head =
      g_utf8_substring(detail, 0, MIN(g_utf8_strlen(detail, -1), LONGEST_TOOLTIP));
  g_autofree char *brief = shorten(detail);
  g_autofree char *markup = g_markup_printf_escaped("<b>%s</b> %s", kind, brief);
  /* Translators: removes a filter; the first %s is its kind, such as "Focus", the second its
   * target. */
  g_autofree char *action = g_strdup_printf(_("Remove “%s %s”"), kind, brief);
  GtkWidget *box = take_chip(self);
  GtkWidget *button = gtk_widget_get_last_child(box);

  gtk_label_set_markup(GTK_LABEL(gtk_widget_get_first_child(box)), markup);
  ember_tooltip_update(gtk_widget_get_first_child(box), head);
  ember_tooltip_update(button, action);
  gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL, action, -1);
  g_object_set_data(G_OBJECT(button), CHIP_KEY, GUINT_TO_POINTER(chip));
}

static void
add_range_chip(EmberFilterBar *self, Chip chip, const char *kind, EmberRange range,
               EmberTimeUnit unit)
{
  /* Enough decimals of a second to give the length three digits. */
  guint places = 2;

  if (!range.is_set)
    return;
  for (gint64 length = MAX(range.to - range.from, 1); length < 1000000000 && places < 9;
       length *= 10)
    places++;
  g_autofree char *from = ember_format_fixed(range.from / 1e9, places, FALSE, EMBER_NUMBERS_LOCAL);
  g_autofree char *to = ember_format_fixed(range.to / 1e9, places, FALSE, EMBER_NUMBERS_LOCAL);
  g_autofree char *detail =
      g_strdup_printf("%s – %s %s", from, to, ember_time_unit_get_symbol(unit, 9));
  add_chip(self, chip, kind, detail);
}

static void
add_during_chip(EmberFilterBar *self, Chip chip, const char *kind, const EmberDuring *during)
{
  g_autofree char *least = ember_format_number(during->least, 6, EMBER_NUMBERS_LOCAL);
  g_autofree char *too_long = ember_format_number(during->too_long, 6, EMBER_NUMBERS_LOCAL);
  g_autoptr(GString) detail = g_string_new(during->name);

  if (during->least)
    g_string_append_printf(detail, " ≥ %s ms", least);
  if (during->too_long)
    g_string_append_printf(detail, "%s < %s ms", during->least ? "," : "", too_long);
  if (during->name || detail->len > 0)
    add_chip(self, chip, kind, g_strchug(detail->str));
}

static void
add_label_chips(EmberFilterBar *self, const EmberQuery *query)
{
  add_during_chip(self, CHIP_DURING, C_("filter", "During"), &query->during);
  add_during_chip(self, CHIP_BASELINE_DURING, C_("filter", "Baseline"), &query->baseline_during);
  for (guint i = 0; i < query->where->len; i++)
    add_chip(self, CHIP_LISTED + i, C_("filter", "Where"), query->where->pdata[i]);
  if (query->group_key)
    add_chip(self, CHIP_GROUP, C_("filter", "Group by"), query->group_key);
  if (query->leaf_key)
    add_chip(self, CHIP_LEAF, C_("filter", "End in"), query->leaf_key);
}

static void
add_own_chip(EmberFilterBar *self, Chip chip, const char *kind, const EmberQuery *query)
{
  const GPtrArray *patterns = get_own_patterns(query, chip);
  g_autoptr(GString) detail = g_string_new(NULL);

  for (guint i = 0; i < patterns->len; i++)
    g_string_append_printf(detail, "%s“%s”", i ? ", " : "", (const char *)patterns->pdata[i]);
  if (patterns->len > 0)
    add_chip(self, chip, kind, detail->str);
}

static void
add_threads_chip(EmberFilterBar *self, const EmberQuery *query, const EmberProfile *profile)
{
  const GPtrArray *chosen =
      query->thread_labels->len ? query->thread_labels : query->thread_patterns;
  g_autofree char *count = ember_format_number(chosen->len, 0, EMBER_NUMBERS_LOCAL);
  g_autofree char *several =
      g_strdup_printf(ngettext("%s chosen", "%s chosen", chosen->len), count);
  const char *kind = !ember_profile_has_threads(profile) ? C_("filter", "Only")
                     : chosen->len == 1                  ? C_("filter", "Thread")
                                                         : C_("filter", "Threads");

  if (chosen->len > 0)
    add_chip(self, CHIP_THREADS, kind, chosen->len == 1 ? chosen->pdata[0] : several);
}

/* A key is a name, perhaps with more after a backtick; of a path, the last part says most. */
static char *
describe_target(const EmberTransform *transform)
{
  g_auto(GStrv) path = NULL;
  const char *key = transform->target;

  if (transform->type == EMBER_TRANSFORM_FOCUS_SUBTREE) {
    path = ember_path_from_string(key);
    key = path[0] ? path[g_strv_length(path) - 1] : "";
  } else if (!transform->is_key) {
    return g_strdup_printf("“%s”", key);
  }
  return g_strndup(key, strcspn(key, "`"));
}

static void
add_transform_chips(EmberFilterBar *self, const GArray *transforms, guint first)
{
  static const char *const kinds[EMBER_N_TRANSFORMS] = {
      [EMBER_TRANSFORM_FOCUS] = NC_("filter", "Focus"),
      [EMBER_TRANSFORM_FOCUS_SUBTREE] = NC_("filter", "Subtree"),
      [EMBER_TRANSFORM_MERGE] = NC_("filter", "Merge"),
      [EMBER_TRANSFORM_DROP] = NC_("filter", "Drop"),
      [EMBER_TRANSFORM_COLLAPSE] = NC_("filter", "Collapse"),
      [EMBER_TRANSFORM_RECURSION] = NC_("filter", "Recursion"),
      [EMBER_TRANSFORM_DIRECT_RECURSION] = NC_("filter", "Direct recursion"),
      [EMBER_TRANSFORM_MODULE] = NC_("filter", "Module"),
      [EMBER_TRANSFORM_PACKAGE] = NC_("filter", "Package"),
  };

  for (guint i = 0; i < transforms->len; i++) {
    const EmberTransform *transform = &g_array_index(transforms, EmberTransform, i);
    g_autofree char *target = describe_target(transform);

    add_chip(self, first + i, g_dpgettext2(NULL, "filter", kinds[transform->type]), target);
  }
}

static void
show_filtered_share(EmberFilterBar *self, const EmberCallTree *tree)
{
  gint64 whole = tree->weights->whole, left = ember_call_tree_get_total(tree);
  g_autofree char *share = ember_format_share(whole - left, whole, EMBER_NUMBERS_LOCAL);
  g_autofree char *part = ember_format_amount(tree->metric, left, EMBER_NUMBERS_LOCAL);
  g_autofree char *all = ember_format_weight(tree->metric, whole, EMBER_NUMBERS_LOCAL);
  /* Translators: %s is a percentage. */
  g_autofree char *text = g_strdup_printf(_("%s filtered out"), share);
  /* Translators: as in "Showing 120 of 2,607 samples". */
  g_autofree char *tooltip = g_strdup_printf(_("Showing %s of %s"), part, all);

  /* A range chooses a moment of a state, and leaves nothing out. */
  if (left == whole && tree->metric->history && tree->query->range.is_set) {
    g_free(text);
    /* Translators: an amount of memory. */
    text = g_strdup_printf(_("%s at its highest in this range"), all);
  }
  /* Weights of both signs have no meaningful share. */
  gtk_label_set_text(self->filtered, tree->metric->has_negatives ? tooltip : text);
  ember_tooltip_update(self->filtered, tooltip);
  gtk_widget_set_visible(GTK_WIDGET(self->filtered), ember_query_has_filters(tree->query));
}

static void
update(EmberFilterBar *self)
{
  EmberAnalysis *analysis = ember_document_get_analysis(self->document);
  const EmberCallTree *tree = ember_analysis_get_tree(analysis);
  const EmberQuery *query = ember_analysis_get_query(analysis);
  const EmberSource *baseline = ember_document_get_baseline(self->document);

  if (!tree)
    return;
  self->spare_chip = gtk_widget_get_first_child(GTK_WIDGET(self->chips));
  if (baseline)
    add_chip(self, CHIP_BASELINE, C_("filter", "Baseline"), baseline->name);
  add_range_chip(self, CHIP_BASELINE_RANGE, C_("filter", "Baseline"), query->baseline_range,
                 tree->profile->time_unit);
  add_range_chip(self, CHIP_RANGE, C_("filter", "Range"), query->range, tree->profile->time_unit);
  add_threads_chip(self, query, tree->profile);
  add_label_chips(self, query);
  add_transform_chips(self, query->transforms, CHIP_LISTED + query->where->len);
  if (query->hides_waiting)
    /* Translators: these two make one label, "Hide waiting". */
    add_chip(self, CHIP_WAITING, C_("filter", "Hide"), C_("filter", "waiting"));
  add_own_chip(self, CHIP_OWN, C_("filter", "Own code"), query);
  add_own_chip(self, CHIP_ALSO_OWN, C_("filter", "Also own"), query);
  add_own_chip(self, CHIP_NOT_OWN, C_("filter", "Not own"), query);
  remove_spare_chips(self);

  show_filtered_share(self, tree);
  if (tree->baseline && !gtk_menu_button_get_menu_model(GTK_MENU_BUTTON(self->comparison)))
    gtk_menu_button_set_menu_model(GTK_MENU_BUTTON(self->comparison), self->comparison_menu);
  gtk_widget_set_visible(self->comparison, tree->baseline != NULL);
  /* Coming or going would move what is being dragged on. */
  if (!ember_analysis_is_previewing(analysis))
    gtk_widget_set_visible(GTK_WIDGET(self),
                           tree->baseline || gtk_widget_get_first_child(GTK_WIDGET(self->chips)));
}

static void
ember_filter_bar_dispose(GObject *object)
{
  g_clear_object(&EMBER_FILTER_BAR(object)->document);
  G_OBJECT_CLASS(ember_filter_bar_parent_class)->dispose(object);
}

static void
ember_filter_bar_class_init(EmberFilterBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ember_filter_bar_dispose;
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/emberscope/Emberscope/ui/ember-filter-bar.ui");
  gtk_widget_class_bind_template_child(widget_class, EmberFilterBar, chips);
  gtk_widget_class_bind_template_child(widget_class, EmberFilterBar, comparison);
  gtk_widget_class_bind_template_child(widget_class, EmberFilterBar, comparison_menu);
  gtk_widget_class_bind_template_child(widget_class, EmberFilterBar, filtered);
}

static void
ember_filter_bar_init(EmberFilterBar *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}

GtkWidget *
ember_filter_bar_new(EmberDocument *document)
{
  EmberFilterBar *self = g_object_new(EMBER_TYPE_FILTER_BAR, NULL);

  self->document = g_object_ref(document);
  g_signal_connect_object(document, "changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(ember_document_get_analysis(document), "query-changed",
                          G_CALLBACK(update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(ember_document_get_analysis(document), "notify::can-undo",
                          G_CALLBACK(update), self, G_CONNECT_SWAPPED);
  return GTK_WIDGET(self);
}
