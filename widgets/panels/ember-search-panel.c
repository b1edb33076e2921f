/* The Search panel: ranks the matching functions and steps through their frames. */
#include "widgets/panels/ember-search-panel.h"

#include "model/profile/ember-units.h"
#include "widgets/common/ember-analysis-binding.h"
#include "widgets/common/ember-wording.h"
#include "widgets/render/ember-brief.h"
#include "widgets/tables/ember-function-columns.h"
#include "widgets/tables/list/ember-list.h"

#include <glib/gi18n.h>

#define MOST_BRIEFS 200

struct _EmberSearchPanel {
  AdwBin parent_instance;

  GtkStack *stack;
  AdwStatusPage *status;
  GtkLabel *matched;
  GtkLabel *summary;
  GtkListView *list;
  GtkLabel *step_label;

  EmberAnalysis *analysis;
  EmberAnalysisBinding *binding;
  EmberRows *rows;
  EmberFunctionRows *shown;
  GStrv briefs; /* of its first rows */
};

G_DEFINE_FINAL_TYPE(EmberSearchPanel, ember_search_panel, ADW_TYPE_BIN)

/* EMBER_NONE if the row's function is none of the analysis's. */
static EmberFunctionId
get_function(EmberSearchPanel *self, guint position)
{
  return self->shown && ember_analysis_shows(self->analysis, self->shown->table->tree->profile)
             ? ember_function_rows_get(self->shown, position)
             : EMBER_NONE;
}

static GtkWidget *
create_row(gpointer owner, guint column)
{
  return ember_cell_pair_new();
}

static void
fill_row(gpointer owner, guint column, GtkWidget *row, guint position)
{
  EmberSearchPanel *self = owner;
  EmberFunctionId function = ember_function_rows_get(self->shown, position);
  if (function == EMBER_NONE)
    return;
  EmberCellContent name = ember_cell_describe_function(
      self->analysis, self->shown->table->tree->profile, function, EMBER_KIND_UNKNOWN);
  name.is_hit = FALSE; /* every row is one */
  ember_cell_set_brief(gtk_widget_get_first_child(row), name,
                       position < MOST_BRIEFS ? self->briefs[position] : NULL);
  ember_function_column_fill(EMBER_FUNCTION_COLUMN_TOTAL_SHARE, gtk_widget_get_last_child(row),
                             self->analysis, self->shown, position);
}

static gboolean
is_selected(gpointer owner, guint position)
{
  EmberSearchPanel *self = owner;
  EmberFunctionId function = get_function(self, position);
  return function != EMBER_NONE && function == ember_analysis_get_selected_function(self->analysis);
}

static void
on_row_activated(EmberSearchPanel *self, guint position)
{
  if (get_function(self, position) != EMBER_NONE)
    ember_analysis_step(self->analysis, get_function(self, position), +1);
}

static void
select_row(gpointer owner, guint position)
{
  EmberSearchPanel *self = owner;
  if (is_selected(self, position))
    ember_analysis_reveal(self->analysis, ember_analysis_get_selection(self->analysis));
  else
    on_row_activated(self, position);
}

static gboolean
prepare_menu(gpointer owner, guint position)
{
  EmberSearchPanel *self = owner;
  if (get_function(self, position) != EMBER_NONE)
    ember_analysis_select_function(self->analysis, get_function(self, position));
  return is_selected(self, position);
}

/* Through the frames of the selected function if it matches, else through all hits. */
static void
step(GtkWidget *widget, const char *name, GVariant *parameter)
{
  EmberAnalysis *analysis = EMBER_SEARCH_PANEL(widget)->analysis;
  const EmberSearch *search = ember_analysis_get_search(analysis);
  EmberFunctionId function = ember_analysis_get_selected_function(analysis);
  if (search)
    ember_analysis_step(
        analysis, function != EMBER_NONE && search->functions[function] ? function : EMBER_NONE,
        g_str_equal(name, "matches.next") ? +1 : -1);
}

static void
show_selection(EmberSearchPanel *self)
{
  guint position = 0;
  guint count = 0;
  g_autofree char *text = NULL;
  if (ember_analysis_get_step(self->analysis, &position, &count)) {
    g_autofree char *nth = ember_wording_count(position);
    g_autofree char *all = ember_wording_count(count);
    /* Translators: a place among the matching frames, as in "Frame 2 of 17". */
    text = g_strdup_printf(_("Frame %s of %s"), nth, all);
  }
  gtk_label_set_text(self->step_label, text ? text : _("Enter steps through frames"));
  ember_rows_selection_changed(self->rows);

  EmberFunctionId function = ember_analysis_get_selected_function(self->analysis);
  position = self->shown ? ember_function_rows_find(self->shown, function) : G_MAXUINT;
  if (is_selected(self, position))
    ember_list_scroll_to(self->list, position);
}

static void
show_status(EmberSearchPanel *self, const char *title, const char *description)
{
  g_autofree char *markup = g_markup_escape_text(description, -1);
  adw_status_page_set_title(self->status, title);
  adw_status_page_set_description(self->status, markup);
  gtk_stack_set_visible_child_name(self->stack, "status");
}

static void
explain_no_matches(EmberSearchPanel *self, const EmberSearch *search)
{
  const EmberProfile *profile = search->tree->profile;
  const char *advice = _("No function has this in its name.");
  gboolean is_filtered_out = FALSE;
  for (EmberFunctionId id = 0; id < profile->n_functions; id++)
    is_filtered_out |= search->functions[id] && !profile->functions[id].is_row;

  if (search->n_frames > 0)
    advice = _("Only the names of threads or groups match.");
  else if (is_filtered_out)
    advice = _("Some functions match, but have no weight under the present metric and filters.");
  else if (search->flags & EMBER_SEARCH_MATCH_CASE)
    advice = _("Try searching without matching case.");
  else if (!(search->flags & EMBER_SEARCH_REGEX) && strpbrk(search->text, "|^\\*"))
    advice = _("To search for a pattern, turn on regular expressions.");
  show_status(self, _("No Matching Functions"), advice);
}

static void
show_totals(EmberSearchPanel *self, const EmberSearch *search, guint n_functions)
{
  g_autofree char *share = ember_wording_qualify(
      ember_format_share(search->matched, ember_call_tree_get_whole(search->tree),
                         EMBER_NUMBERS_LOCAL),
      search->is_lower_bound);
  /* Translators: %s is a percentage. */
  g_autofree char *matched = g_strdup_printf(_("Matched: %s"), share);
  gtk_label_set_text(self->matched, matched);

  g_autofree char *weight = ember_wording_qualify(
      ember_format_weight(search->tree->metric, search->matched, EMBER_NUMBERS_LOCAL),
      search->is_lower_bound);
  g_autofree char *count = ember_wording_count(n_functions);
  g_autofree char *summary = g_strdup_printf(
      /* Translators: a weight such as "1.2 s", and a number of functions. */
      ngettext("%s in %s function", "%s in %s functions, ranked by total", n_functions), weight,
      count);
  gtk_label_set_text(self->summary, summary);
}

static void
show_rows(gpointer widget, gpointer job)
{
  EmberSearchPanel *self = widget;
  g_autoptr(EmberFunctionRows) old = self->shown;
  EmberFunctionRows *rows = self->shown = ember_function_rows_ref(job);

  g_strfreev(self->briefs);
  self->briefs =
      ember_profile_dup_briefs(rows->table->tree->profile, (gpointer)rows->functions->data,
                               MIN(rows->functions->len, MOST_BRIEFS));
  ember_rows_set_count(self->rows, rows->functions->len);
  ember_list_refresh(self->list);
  if (rows->functions->len == 0) {
    explain_no_matches(self, rows->search);
    return;
  }
  if (old && !g_str_equal(old->search->text, rows->search->text))
    ember_list_scroll_to(self->list, 0);
  show_totals(self, rows->search, rows->functions->len);
  gtk_stack_set_visible_child_name(self->stack, "results");
  show_selection(self);
}

static void
follow_search(EmberSearchPanel *self)
{
  static const EmberJobType type = {ember_function_rows_list, show_rows,
                                    (GDestroyNotify)ember_function_rows_unref};
  EmberSearch *search = ember_analysis_get_search(self->analysis);
  const GError *error = ember_analysis_get_search_error(self->analysis);

  if (search && ember_analysis_shows(self->analysis, search->tree->profile)) {
    EmberFunctionOptions options = {.column = EMBER_FUNCTION_COLUMN_TOTAL};
    ember_analysis_binding_run(
        self->binding, &type,
        ember_function_rows_new(ember_analysis_get_functions(self->analysis), search, options));
    return;
  }
  ember_analysis_binding_cancel(self->binding);
  if (error)
    show_status(self, _("Cannot Search"), error->message);
  else
    show_status(self, _("Find Functions"),
                _("Press Ctrl+F and type part of a name. Matches are listed here by weight."));
}

static void
update(gpointer widget, EmberStale stale)
{
  EmberSearchPanel *self = widget;
  if (stale & EMBER_STALE_SEARCH)
    follow_search(self);
  if (stale & EMBER_STALE_LOOKS)
    ember_list_refresh(self->list);
  if (stale & (EMBER_STALE_SELECTION | EMBER_STALE_REVEAL))
    show_selection(self);
}

GtkWidget *
ember_search_panel_new(EmberAnalysis *analysis)
{
  static const EmberListType type = {create_row, fill_row, prepare_menu};
  static const EmberRowsSelection selection = {is_selected, select_row};
  EmberSearchPanel *self = g_object_new(EMBER_TYPE_SEARCH_PANEL, NULL);
  self->analysis = analysis;
  self->binding = ember_analysis_binding_new(self, analysis, update);
  self->rows = ember_list_bind(self->list, &type, &selection, self);
  return GTK_WIDGET(self);
}

static void
ember_search_panel_finalize(GObject *object)
{
  EmberSearchPanel *self = EMBER_SEARCH_PANEL(object);
  g_clear_pointer(&self->shown, ember_function_rows_unref);
  g_strfreev(self->briefs);
  G_OBJECT_CLASS(ember_search_panel_parent_class)->finalize(object);
}

static void
ember_search_panel_class_init(EmberSearchPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->finalize = ember_search_panel_finalize;

  gtk_widget_class_set_template_from_resource(
      widget_class, "/org/emberscope/Emberscope/ui/ember-search-panel.ui");
  gtk_widget_class_bind_template_child(widget_class, EmberSearchPanel, stack);
  gtk_widget_class_bind_template_child(widget_class, EmberSearchPanel, status);
  gtk_widget_class_bind_template_child(widget_class, EmberSearchPanel, matched);
  gtk_widget_class_bind_template_child(widget_class, EmberSearchPanel, summary);
  gtk_widget_class_bind_template_child(widget_class, EmberSearchPanel, list);
  gtk_widget_class_bind_template_child(widget_class, EmberSearchPanel, step_label);
  gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
  gtk_widget_class_install_action(widget_class, "matches.next", NULL, step);
  gtk_widget_class_install_action(widget_class, "matches.previous", NULL, step);
}

static void
ember_search_panel_init(EmberSearchPanel *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
