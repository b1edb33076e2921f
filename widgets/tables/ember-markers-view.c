#include "widgets/tables/ember-markers-view.h"

#include "model/profile/ember-lack.h"
#include "model/profile/ember-units.h"
#include "widgets/common/ember-wording.h"
#include "widgets/tables/ember-marker-rows.h"
#include "widgets/tables/list/ember-cell.h"
#include "widgets/tables/list/ember-columns.h"
#include "widgets/tables/list/ember-list.h"

#include <glib/gi18n.h>
#include <math.h>

#define BIT(name) (1U << EMBER_MARKER_COLUMN_##name)
#define TEXT_COLUMNS (BIT(NAME) | BIT(THREAD) | BIT(DETAIL))
/* An instant stands for the time around it: one part in so many of the profile, on each side. */
#define PARTS_AROUND_INSTANT 200
#define SUMMARY_ROWS_IN_VIEW 5

enum {
  SUMMARY_NAME,
  SUMMARY_COUNT,
  SUMMARY_TOTAL,
  SUMMARY_LONGEST
};

struct _EmberMarkersView {
  GtkBox parent_instance;

  GtkEditable *search;
  GtkEditable *least;
  GtkToggleButton *during_button;
  GtkToggleButton *compare_button;
  GtkMenuButton *sort_button;
  GtkColumnView *summary;
  GtkColumnView *table;
  GtkStack *stack;
  AdwStatusPage *status;

  EmberAnalysis *analysis;
  EmberAnalysisBinding *binding;
  EmberRows *summary_rows;
  EmberRows *rows;
  EmberMarkerRows *shown;
  char *name;                /* NULL for all */
  const EmberMarker *chosen; /* in the shown rows' profile; or NULL */
  gboolean has_new_options;
};

G_DEFINE_FINAL_TYPE(EmberMarkersView, ember_markers_view, GTK_TYPE_BOX)

static void
on_options_changed(gpointer owner)
{
  EmberMarkersView *self = owner;

  self->has_new_options = TRUE;
  ember_analysis_binding_invalidate(self->binding, EMBER_STALE_OPTIONS);
}

static GtkWidget *
create_summary_cell(gpointer owner, guint column)
{
  return ember_cell_new(column == SUMMARY_NAME ? EMBER_CELL_TEXT : EMBER_CELL_NUMBER, 12);
}

static void
fill_summary_cell(gpointer owner, guint column, GtkWidget *cell, guint position)
{
  const EmberMarkerRows *rows = EMBER_MARKERS_VIEW(owner)->shown;
  const EmberMarkerSummary *summary = ember_marker_rows_get_summary(rows, position);
  g_autofree char *text = NULL;

  if (summary && column == SUMMARY_NAME)
    text = ember_wording_bound(summary->name ? summary->name : _("All markers"));
  else if (summary && column == SUMMARY_COUNT)
    text = ember_wording_count(summary->count);
  else if (summary && summary->name && summary->total > 0)
    text = ember_format_duration_among(column == SUMMARY_TOTAL ? summary->total : summary->longest,
                                       ember_marker_rows_get_summary(rows, 0)->longest,
                                       EMBER_NUMBERS_LOCAL);
  ember_cell_set(cell, (EmberCellContent){.text = text});
}

static gboolean
is_name_selected(gpointer owner, guint position)
{
  EmberMarkersView *self = owner;
  const EmberMarkerSummary *summary = ember_marker_rows_get_summary(self->shown, position);

  return summary && g_strcmp0(summary->name, self->name) == 0;
}

static void
select_name(gpointer owner, guint position)
{
  EmberMarkersView *self = owner;

  g_free(self->name);
  self->name = g_strdup(ember_marker_rows_get_summary(self->shown, position)->name);
  ember_rows_selection_changed(self->summary_rows);
  on_options_changed(self);
}

static GtkWidget *
create_cell(gpointer owner, guint column)
{
  if (column == EMBER_MARKER_COLUMN_DURATION)
    return ember_cell_new(EMBER_CELL_BAR, 13);
  if (column == EMBER_MARKER_COLUMN_START)
    return ember_cell_new(EMBER_CELL_NUMBER, 9);
  return ember_cell_new(column == EMBER_MARKER_COLUMN_DETAIL ? EMBER_CELL_CODE : EMBER_CELL_TEXT,
                        column == EMBER_MARKER_COLUMN_DETAIL ? 20 : 17);
}

static void
fill_cell(gpointer owner, guint column, GtkWidget *cell, guint position)
{
  const EmberMarkerRows *rows = EMBER_MARKERS_VIEW(owner)->shown;
  const EmberMarker *marker = ember_marker_rows_get(rows, position);
  EmberCellContent content = {0};
  g_autofree char *text = NULL;

  if (!marker) {
    text = NULL;
  } else if (column == EMBER_MARKER_COLUMN_START) {
    g_autofree char *seconds = ember_format_fixed(
        marker->start / 1e9, rows->profile->duration < 1e9 ? 6 : 3, FALSE, EMBER_NUMBERS_LOCAL);

    text = g_strconcat(seconds, " ", ember_time_unit_get_symbol(rows->profile->time_unit, 9), NULL);
  } else if (column == EMBER_MARKER_COLUMN_DURATION) {
    gint64 duration = marker->end - marker->start;

    text = duration ? ember_format_duration_among(duration, rows->longest, EMBER_NUMBERS_LOCAL)
                    : g_strdup(EMBER_WORDING_NONE);
    content.bar = (double)duration / MAX(rows->longest, 1);
  } else if (column == EMBER_MARKER_COLUMN_THREAD) {
    text = ember_wording_bound(ember_marker_rows_name_thread(rows, marker));
  } else {
    text = ember_wording_bound(column == EMBER_MARKER_COLUMN_NAME ? marker->name : marker->detail);
  }
  content.text = text;
  ember_cell_set(cell, content);
}

/* Unset for a marker that lies beyond the samples. */
static EmberRange
get_range(const EmberProfile *profile, const EmberMarker *marker)
{
  gint64 margin = marker->end == marker->start ? profile->duration / PARTS_AROUND_INSTANT + 1 : 0;
  EmberRange range = {TRUE, MAX(marker->start - margin, 0),
                      MIN(marker->end + margin, profile->duration)};

  return range.from < range.to ? range : (EmberRange){0};
}

static gboolean
has_range_of_chosen(EmberMarkersView *self)
{
  return self->chosen && ember_range_equal(ember_analysis_get_query(self->analysis)->range,
                                           get_range(self->shown->profile, self->chosen));
}

static const char *
explain_untimed(EmberMarkersView *self)
{
  const EmberCallTree *tree = ember_analysis_get_tree(self->analysis);

  return ember_profile_explain_lack(tree->profile, tree->metric, EMBER_NEED_TIMES);
}

static gboolean
is_selected(gpointer owner, guint position)
{
  EmberMarkersView *self = owner;

  return ember_marker_rows_get(self->shown, position) == self->chosen &&
         (has_range_of_chosen(self) || explain_untimed(self));
}

static void
select_marker(gpointer owner, guint position)
{
  EmberMarkersView *self = owner;
  g_autoptr(EmberQuery) query = ember_query_copy(ember_analysis_get_query(self->analysis));

  self->chosen = ember_marker_rows_get(self->shown, position);
  query->range = get_range(self->shown->profile, self->chosen);
  if (!explain_untimed(self))
    ember_analysis_set_query(self->analysis, query);
  ember_rows_selection_changed(self->rows);
}

static void
on_row_activated(EmberMarkersView *self, guint position)
{
  select_marker(self, position);
  gtk_widget_activate_action(GTK_WIDGET(self), "document.view", "s", "graph");
}

static void
set_during(EmberDuring *during, const char *name, gint64 least, gint64 too_long)
{
  g_free(during->name);
  *during = (EmberDuring){g_strdup(name), least, too_long};
}

static void
on_filter_clicked(EmberMarkersView *self, GtkToggleButton *button)
{
  g_autoptr(EmberQuery) query = ember_query_copy(ember_analysis_get_query(self->analysis));
  gboolean is_active = gtk_toggle_button_get_active(button);
  gboolean compares = is_active && button == self->compare_button;
  gboolean filters = is_active || button == self->compare_button;
  gint64 least = compares ? self->shown->slow : self->shown->options.least;

  /* "These" are the listed markers, not the one that was last looked at. */
  if (has_range_of_chosen(self))
    query->range = (EmberRange){0};
  set_during(&query->during, filters ? self->shown->name : NULL, filters ? least : 0, 0);
  set_during(&query->baseline_during, NULL, 0, compares ? least : 0);
  if (compares)
    query->baseline_range = (EmberRange){0};
  if (least != self->shown->options.least) {
    g_autofree char *text = ember_format_number(least, 6, EMBER_NUMBERS_PLAIN);

    gtk_editable_set_text(self->least, text);
  }
  ember_analysis_set_query(self->analysis, query);
}

/* Why the query cannot keep to the listed markers; NULL if it can. */
static const char *
explain_no_filter(EmberMarkersView *self)
{
  if (explain_untimed(self))
    return explain_untimed(self);
  if (!self->shown->name)
    return _("Choose one name in the summary first.");
  if (self->shown->is_narrow)
    return _("Clear the search first: the filter goes by name and duration.");
  return self->shown->longest ? NULL : _("These markers take no time.");
}

static void
offer(GtkToggleButton *button, gboolean is_active, const char *obstacle, const char *purpose)
{
  gtk_toggle_button_set_active(button, is_active);
  gtk_widget_set_sensitive(GTK_WIDGET(button), !obstacle);
  gtk_widget_set_tooltip_text(GTK_WIDGET(button), obstacle ? obstacle : purpose);
  gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                 obstacle ? obstacle : purpose, -1);
}

static void
show_query(EmberMarkersView *self)
{
  const EmberQuery *query = ember_analysis_get_query(self->analysis);
  const EmberMarkerRows *rows = self->shown;
  const char *obstacle = explain_no_filter(self);
  gboolean filters =
      !obstacle &&
      ember_during_equal(&query->during, &(EmberDuring){(char *)rows->name, rows->options.least});

  offer(self->during_button, filters, obstacle,
        _("Keep only the samples within the listed markers, in every view"));
  if (!obstacle && ember_analysis_get_baseline(self->analysis))
    obstacle = _("Remove the baseline first.");
  else if (!obstacle && !rows->slow)
    obstacle = _("None of these markers is faster.");
  offer(self->compare_button,
        filters && rows->slow &&
            ember_during_equal(&query->baseline_during, &(EmberDuring){.too_long = rows->slow}),
        obstacle,
        rows->options.least ? _("Compare the listed markers with the faster ones of their name")
                            : _("Compare the slowest tenth of these markers with the rest"));
  ember_rows_selection_changed(self->rows);
}

static void
show_rows(gpointer widget, gpointer job)
{
  EmberMarkersView *self = widget;
  g_autoptr(EmberMarkerRows) old = self->shown;
  EmberMarkerRows *rows = self->shown = ember_marker_rows_ref(job);
  const char *lack = ember_profile_explain_lack(rows->profile, NULL, EMBER_NEED_MARKERS);

  if (old && old->profile != rows->profile)
    self->chosen = NULL;
  ember_rows_set_count(self->summary_rows, rows->summaries->len);
  ember_rows_set_count(self->rows, rows->markers->len);
  ember_list_refresh(self->summary);
  ember_list_refresh(self->table);
  if (rows->markers->len && old && old->profile == rows->profile)
    ember_list_scroll_to(self->table, 0);
  for (guint i = SUMMARY_ROWS_IN_VIEW; i < rows->summaries->len; i++)
    if (is_name_selected(self, i))
      ember_list_scroll_to(self->summary, i);
  adw_status_page_set_title(self->status, lack ? _("No Markers") : _("No Matches"));
  adw_status_page_set_description(self->status, lack);
  gtk_stack_set_visible_child_name(self->stack, rows->markers->len ? "table" : "status");
  show_query(self);
}

/* In nanoseconds; 0, and marked as wrong, unless it is a number of milliseconds. */
static gint64
read_least(EmberMarkersView *self)
{
  g_autofree char *text = g_strstrip(g_strdup(gtk_editable_get_text(self->least)));
  char *end;
  double least = g_strtod(text, &end) * 1e6;
  gboolean is_valid =
      (!*end || g_str_equal(g_strchug(end), "ms")) && least >= 0 && least < (double)G_MAXINT64 / 4;

  (is_valid ? gtk_widget_remove_css_class : gtk_widget_add_css_class)(GTK_WIDGET(self->least),
                                                                      "error");
  gtk_accessible_update_state(GTK_ACCESSIBLE(self->least), GTK_ACCESSIBLE_STATE_INVALID,
                              is_valid ? GTK_ACCESSIBLE_INVALID_FALSE : GTK_ACCESSIBLE_INVALID_TRUE,
                              -1);
  return is_valid ? llround(least) : 0;
}

static void
update(gpointer widget, EmberStale stale)
{
  static const EmberJobType type = {ember_marker_rows_list, show_rows,
                                    (GDestroyNotify)ember_marker_rows_unref};
  EmberMarkersView *self = widget;
  EmberProfile *profile = ember_analysis_get_profile(self->analysis);
  EmberColumnOrder order = ember_columns_get_order(self->table);
  EmberMarkerOptions options = {self->name, gtk_editable_get_text(self->search), read_least(self),
                                order.column, order.ascending};

  if (!ember_analysis_get_tree(self->analysis))
    return;
  /* A new tree makes everything stale, but the list does not depend on the query. */
  if (!self->shown || self->shown->profile != profile || self->has_new_options) {
    self->has_new_options = FALSE;
    ember_analysis_binding_cancel(self->binding);
    ember_analysis_binding_run(self->binding, &type, ember_marker_rows_new(profile, options));
  } else {
    show_query(self);
  }
}

void
ember_markers_view_show(EmberMarkersView *self, const char *name)
{
  g_free(self->name);
  self->name = *name ? g_strdup(name) : NULL;
  gtk_editable_set_text(self->search, "");
  gtk_editable_set_text(self->least, "");
  ember_columns_set_order(self->table, (EmberColumnOrder){EMBER_MARKER_COLUMN_DURATION, FALSE});
}

GtkWidget *
ember_markers_view_new(EmberAnalysis *analysis)
{
  static const EmberListType summary_type = {create_summary_cell, fill_summary_cell};
  static const EmberRowsSelection summary_selection = {is_name_selected, select_name};
  static const EmberListType type = {create_cell, fill_cell};
  static const EmberRowsSelection selection = {is_selected, select_marker};
  static const guint spare[] = {EMBER_MARKER_COLUMN_THREAD};
  EmberMarkersView *self = g_object_new(EMBER_TYPE_MARKERS_VIEW, NULL);
  const EmberDuring *during = &ember_analysis_get_query(analysis)->during;
  g_autofree char *least = ember_format_number(during->least, 6, EMBER_NUMBERS_PLAIN);

  self->analysis = analysis;
  self->binding = ember_analysis_binding_new(self, analysis, update);
  self->summary_rows = ember_list_bind(self->summary, &summary_type, &summary_selection, self);
  self->rows = ember_list_bind(self->table, &type, &selection, self);
  ember_columns_align_titles(self->summary, 1U << SUMMARY_NAME);
  ember_columns_make_sortable(self->table, self->sort_button, TEXT_COLUMNS, on_options_changed,
                              self);
  ember_columns_set_spare(self->table, spare, G_N_ELEMENTS(spare));
  ember_markers_view_show(self, during->name ? during->name : "");
  if (during->least)
    gtk_editable_set_text(self->least, least);
  return GTK_WIDGET(self);
}

static gboolean
ember_markers_view_grab_focus(GtkWidget *widget)
{
  EmberMarkersView *self = EMBER_MARKERS_VIEW(widget);

  /* Until there are rows. The search entry would take the next keys for text. */
  if (!gtk_widget_get_focus_child(widget))
    gtk_widget_grab_focus(GTK_WIDGET(self->sort_button));
  return ember_list_grab_focus(self->name ? self->table : self->summary);
}

static void
ember_markers_view_finalize(GObject *object)
{
  EmberMarkersView *self = EMBER_MARKERS_VIEW(object);

  g_clear_pointer(&self->shown, ember_marker_rows_unref);
  g_free(self->name);
  G_OBJECT_CLASS(ember_markers_view_parent_class)->finalize(object);
}

static void
ember_markers_view_class_init(EmberMarkersViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->finalize = ember_markers_view_finalize;
  widget_class->grab_focus = ember_markers_view_grab_focus;

  gtk_widget_class_set_template_from_resource(
      widget_class, "/org/emberscope/Emberscope/ui/ember-markers-view.ui");
  gtk_widget_class_bind_template_child(widget_class, EmberMarkersView, search);
  gtk_widget_class_bind_template_child(widget_class, EmberMarkersView, least);
  gtk_widget_class_bind_template_child(widget_class, EmberMarkersView, during_button);
  gtk_widget_class_bind_template_child(widget_class, EmberMarkersView, compare_button);
  gtk_widget_class_bind_template_child(widget_class, EmberMarkersView, sort_button);
  gtk_widget_class_bind_template_child(widget_class, EmberMarkersView, summary);
  gtk_widget_class_bind_template_child(widget_class, EmberMarkersView, table);
  gtk_widget_class_bind_template_child(widget_class, EmberMarkersView, stack);
  gtk_widget_class_bind_template_child(widget_class, EmberMarkersView, status);
  gtk_widget_class_bind_template_callback(widget_class, on_options_changed);
  gtk_widget_class_bind_template_callback(widget_class, on_filter_clicked);
  gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
}

static void
ember_markers_view_init(EmberMarkersView *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
