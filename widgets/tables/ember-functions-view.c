/* The Functions page: the table, its options, and the sandwich beneath it. */
#include "widgets/tables/ember-functions-view.h"

#include "widgets/common/ember-analysis-binding.h"
#include "widgets/common/ember-wording.h"
#include "widgets/tables/ember-function-columns.h"
#include "widgets/tables/ember-sandwich.h"
#include "widgets/tables/list/ember-columns.h"
#include "widgets/tables/list/ember-list.h"

#include <glib/gi18n.h>

/* Its bar, its titles and six rows. */
#define LEAST_TABLE_HEIGHT 210

struct _EmberFunctionsView {
  AdwBin parent_instance;

  GtkPaned *paned;
  GtkDropDown *kind_choice;
  GtkWidget *scope_button;
  GtkLabel *scope_label;
  GtkLabel *summary;
  GtkMenuButton *sort_button;
  GtkWidget *comparison_bar;
  GtkToggleButton *regressions_button;
  GtkToggleButton *improvements_button;
  GtkDropDown *basis_choice;
  GtkLabel *note;
  GtkStack *stack;
  AdwStatusPage *status;
  GtkColumnView *table;

  EmberAnalysis *analysis;
  EmberAnalysisBinding *binding;
  EmberRows *rows;
  GtkWidget *sandwich;
  EmberFunctionRows *shown;
  EmberFunctionId selected_group; /* modules and packages are selected here alone */
  EmberFunctionId scope;          /* of the shown rows' profile */
  gboolean has_split;
};

G_DEFINE_FINAL_TYPE(EmberFunctionsView, ember_functions_view, ADW_TYPE_BIN)

static gboolean
is_current(EmberFunctionsView *self)
{
  return self->shown && ember_analysis_shows(self->analysis, self->shown->table->tree->profile);
}

static gboolean
shows_groups(EmberFunctionsView *self)
{
  return self->shown && self->shown->options.kind != EMBER_TABLE_FUNCTIONS;
}

static EmberFunctionId
get_selected(EmberFunctionsView *self)
{
  if (!is_current(self))
    return EMBER_NONE;
  return shows_groups(self) ? self->selected_group
                            : ember_analysis_get_selected_function(self->analysis);
}

static GtkWidget *
create_cell(gpointer owner, guint column)
{
  return ember_function_column_create_cell(column);
}

static void
fill_cell(gpointer owner, guint column, GtkWidget *cell, guint position)
{
  EmberFunctionsView *self = owner;
  ember_function_column_fill(column, cell, self->analysis, self->shown, position);
}

static gboolean
is_selected(gpointer owner, guint position)
{
  EmberFunctionsView *self = owner;
  return ember_function_rows_get(self->shown, position) == get_selected(self);
}

static void
select_row(gpointer owner, guint position)
{
  EmberFunctionsView *self = owner;
  EmberFunctionId function = ember_function_rows_get(self->shown, position);
  if (shows_groups(self))
    self->selected_group = function;
  else if (is_current(self))
    ember_analysis_select_function(self->analysis, function);
  ember_rows_selection_changed(self->rows);
}

static gboolean
prepare_menu(gpointer owner, guint position)
{
  select_row(owner, position);
  return !shows_groups(owner) && is_selected(owner, position);
}

static void
on_options_changed(gpointer owner)
{
  ember_analysis_binding_invalidate(EMBER_FUNCTIONS_VIEW(owner)->binding, EMBER_STALE_OPTIONS);
}

static void
on_kind_changed(EmberFunctionsView *self)
{
  self->scope = EMBER_ROOT;
  on_options_changed(self);
}

/* A group opens to its functions, and a function steps through its frames. */
static void
on_row_activated(EmberFunctionsView *self, guint position)
{
  EmberFunctionId function = ember_function_rows_get(self->shown, position);
  if (!is_current(self) || function == EMBER_NONE)
    return;
  if (shows_groups(self)) {
    gtk_drop_down_set_selected(self->kind_choice, EMBER_TABLE_FUNCTIONS);
    self->scope = function;
  } else {
    ember_analysis_step(self->analysis, function, +1);
  }
}

static void
show_selection(EmberFunctionsView *self)
{
  EmberFunctionId function = get_selected(self);
  gboolean has_sandwich = function != EMBER_NONE && function != EMBER_ROOT && !shows_groups(self) &&
                          ember_profile_has_stacks(self->shown->table->tree->profile);
  int height = gtk_widget_get_height(GTK_WIDGET(self));

  if (has_sandwich && !self->has_split && height > 0) {
    gtk_paned_set_position(self->paned, MAX(height * 2 / 5, LEAST_TABLE_HEIGHT));
    self->has_split = TRUE;
  }
  gtk_widget_set_visible(self->sandwich, has_sandwich);
  ember_rows_selection_changed(self->rows);

  guint position =
      function == EMBER_NONE ? G_MAXUINT : ember_function_rows_find(self->shown, function);
  if (position != G_MAXUINT)
    ember_list_scroll_to(self->table, position);
}

static void
show_summary(EmberFunctionsView *self)
{
  const EmberFunctionRows *rows = self->shown;
  g_autofree char *listed = ember_wording_count(rows->functions->len);
  g_autofree char *all = ember_wording_count(rows->table->n_listed);
  /* Translators: how many rows a table lists, of how many there are without filters. */
  g_autofree char *summary = g_strdup_printf(_("Listed: %s of %s"), listed, all);
  gtk_label_set_text(self->summary, summary);

  const EmberProfile *profile = rows->table->tree->profile;
  gboolean is_more_exact = profile->structure == EMBER_STRUCTURE_ESTIMATED && rows->table->is_exact;
  gtk_widget_set_visible(GTK_WIDGET(self->note), is_more_exact);

  g_autofree char *scope = ember_wording_bound(profile->functions[rows->options.scope].name);
  gtk_label_set_text(self->scope_label, scope);
  gtk_widget_set_visible(self->scope_button, rows->options.scope != EMBER_ROOT);
}

static void
label_side(GtkToggleButton *button, const char *label)
{
  gtk_button_set_label(GTK_BUTTON(button), label);
  gtk_label_set_ellipsize(GTK_LABEL(gtk_button_get_child(GTK_BUTTON(button))),
                          PANGO_ELLIPSIZE_MIDDLE);
}

static void
show_sides(EmberFunctionsView *self)
{
  g_autofree char *n_regressions = ember_wording_count(self->shown->n_regressions);
  g_autofree char *n_improvements = ember_wording_count(self->shown->n_improvements);
  /* Translators: %s is how many functions became heavier. */
  g_autofree char *regressions = g_strdup_printf(_("Regressions (%s)"), n_regressions);
  /* Translators: %s is how many functions became lighter. */
  g_autofree char *improvements = g_strdup_printf(_("Improvements (%s)"), n_improvements);
  label_side(self->regressions_button, regressions);
  label_side(self->improvements_button, improvements);
  gtk_widget_set_visible(self->comparison_bar, self->shown->table->tree->baseline != NULL);
  gtk_widget_set_visible(GTK_WIDGET(self->basis_choice),
                         ember_profile_has_stacks(self->shown->table->tree->profile));
}

static const char *
explain_emptiness(const EmberFunctionRows *rows)
{
  if (rows->options.side == EMBER_SIDE_REGRESSIONS)
    return _("No Regressions");
  if (rows->options.side == EMBER_SIDE_IMPROVEMENTS)
    return _("No Improvements");
  return rows->search ? _("No Matches") : _("Nothing to Show");
}

static EmberFunctionColumn
get_default_column(const EmberCallTree *tree)
{
  if (tree->baseline)
    return EMBER_FUNCTION_COLUMN_CHANGE;
  return !ember_profile_has_stacks(tree->profile) ? EMBER_FUNCTION_COLUMN_TOTAL
                                                  : EMBER_FUNCTION_COLUMN_SELF;
}

static void
show_rows(gpointer widget, gpointer job)
{
  EmberFunctionsView *self = widget;
  g_autoptr(EmberFunctionRows) old = self->shown;
  EmberFunctionRows *rows = self->shown = ember_function_rows_ref(job);
  const char *titles[] = {_("Function"), _("Module"), _("Package")};

  if (!old || old->table->tree->profile != rows->table->tree->profile) {
    self->scope = EMBER_ROOT;
    self->selected_group = EMBER_NONE;
  }
  gtk_column_view_column_set_title(ember_columns_get(self->table, EMBER_FUNCTION_COLUMN_NAME),
                                   titles[rows->options.kind]);
  ember_rows_set_count(self->rows, rows->functions->len);
  ember_columns_show(self->table, ember_function_columns_find(rows),
                     get_default_column(rows->table->tree));
  ember_list_refresh(self->table);
  if (rows->functions->len && old &&
      memcmp(&old->options, &rows->options, sizeof old->options) != 0)
    ember_list_scroll_to(self->table, 0);

  adw_status_page_set_title(self->status, explain_emptiness(rows));
  gtk_stack_set_visible_child_name(self->stack, rows->functions->len ? "table" : "status");
  show_summary(self);
  show_sides(self);
  show_selection(self);
}

static EmberFunctionOptions
read_options(EmberFunctionsView *self, const EmberCallTree *tree)
{
  EmberColumnOrder order = ember_columns_get_order(self->table);
  gboolean has_self = ember_profile_has_stacks(tree->profile);
  EmberFunctionOptions options = {
      .kind = gtk_drop_down_get_selected(self->kind_choice),
      .scope = is_current(self) ? self->scope : EMBER_ROOT,
      .column = order.column,
      .ascending = order.ascending,
      .raw_names = ember_analysis_get_raw_names(self->analysis),
      .by_self = has_self && gtk_drop_down_get_selected(self->basis_choice) == 0,
  };
  if (tree->baseline && gtk_toggle_button_get_active(self->regressions_button))
    options.side = EMBER_SIDE_REGRESSIONS;
  if (tree->baseline && gtk_toggle_button_get_active(self->improvements_button))
    options.side = EMBER_SIDE_IMPROVEMENTS;
  return options;
}

static void
update(gpointer widget, EmberStale stale)
{
  static const EmberJobType type = {ember_function_rows_list, show_rows,
                                    (GDestroyNotify)ember_function_rows_unref};
  EmberFunctionsView *self = widget;
  EmberFunctionTable *table = ember_analysis_get_functions(self->analysis);
  if (table && (stale & (EMBER_STALE_OPTIONS | EMBER_STALE_SEARCH | EMBER_STALE_LOOKS)))
    ember_analysis_binding_run(self->binding, &type,
                               ember_function_rows_new(table,
                                                       ember_analysis_get_search(self->analysis),
                                                       read_options(self, table->tree)));
  if (stale & (EMBER_STALE_SELECTION | EMBER_STALE_REVEAL))
    show_selection(self);
}

GtkWidget *
ember_functions_view_new(EmberAnalysis *analysis)
{
  static const EmberListType type = {create_cell, fill_cell, prepare_menu};
  static const guint spare[] = {EMBER_FUNCTION_COLUMN_MODULE, EMBER_FUNCTION_COLUMN_CALLS,
                                EMBER_FUNCTION_COLUMN_SELF,   EMBER_FUNCTION_COLUMN_TOTAL,
                                EMBER_FUNCTION_COLUMN_BEFORE, EMBER_FUNCTION_COLUMN_AFTER};
  static const EmberRowsSelection selection = {is_selected, select_row};
  EmberFunctionsView *self = g_object_new(EMBER_TYPE_FUNCTIONS_VIEW, NULL);

  self->analysis = analysis;
  self->binding = ember_analysis_binding_new(self, analysis, update);
  self->rows = ember_list_bind(self->table, &type, &selection, self);
  ember_columns_make_sortable(self->table, self->sort_button,
                              1U << EMBER_FUNCTION_COLUMN_NAME | 1U << EMBER_FUNCTION_COLUMN_MODULE,
                              on_options_changed, self);
  ember_columns_set_spare(self->table, spare, G_N_ELEMENTS(spare));
  ember_columns_set_order(self->table, (EmberColumnOrder){EMBER_FUNCTION_COLUMN_SELF, FALSE});

  self->sandwich = ember_sandwich_new(analysis);
  gtk_widget_set_visible(self->sandwich, FALSE);
  gtk_paned_set_end_child(self->paned, self->sandwich);
  return GTK_WIDGET(self);
}

static gboolean
ember_functions_view_grab_focus(GtkWidget *widget)
{
  return ember_list_grab_focus(EMBER_FUNCTIONS_VIEW(widget)->table);
}

static void
ember_functions_view_finalize(GObject *object)
{
  EmberFunctionsView *self = EMBER_FUNCTIONS_VIEW(object);
  g_clear_pointer(&self->shown, ember_function_rows_unref);
  G_OBJECT_CLASS(ember_functions_view_parent_class)->finalize(object);
}

static void
ember_functions_view_class_init(EmberFunctionsViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->finalize = ember_functions_view_finalize;
  widget_class->grab_focus = ember_functions_view_grab_focus;
  /* A box lets Tab visit each child, where a plain widget would jump to what it grabs. */
  widget_class->focus = GTK_WIDGET_CLASS(g_type_class_ref(GTK_TYPE_BOX))->focus;

  gtk_widget_class_set_template_from_resource(
      widget_class, "/org/emberscope/Emberscope/ui/ember-functions-view.ui");
  gtk_widget_class_bind_template_child(widget_class, EmberFunctionsView, paned);
  gtk_widget_class_bind_template_child(widget_class, EmberFunctionsView, kind_choice);
  gtk_widget_class_bind_template_child(widget_class, EmberFunctionsView, scope_button);
  gtk_widget_class_bind_template_child(widget_class, EmberFunctionsView, scope_label);
  gtk_widget_class_bind_template_child(widget_class, EmberFunctionsView, summary);
  gtk_widget_class_bind_template_child(widget_class, EmberFunctionsView, sort_button);
  gtk_widget_class_bind_template_child(widget_class, EmberFunctionsView, comparison_bar);
  gtk_widget_class_bind_template_child(widget_class, EmberFunctionsView, regressions_button);
  gtk_widget_class_bind_template_child(widget_class, EmberFunctionsView, improvements_button);
  gtk_widget_class_bind_template_child(widget_class, EmberFunctionsView, basis_choice);
  gtk_widget_class_bind_template_child(widget_class, EmberFunctionsView, note);
  gtk_widget_class_bind_template_child(widget_class, EmberFunctionsView, stack);
  gtk_widget_class_bind_template_child(widget_class, EmberFunctionsView, status);
  gtk_widget_class_bind_template_child(widget_class, EmberFunctionsView, table);
  gtk_widget_class_bind_template_callback(widget_class, on_options_changed);
  gtk_widget_class_bind_template_callback(widget_class, on_kind_changed);
  gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
}

static void
ember_functions_view_init(EmberFunctionsView *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
