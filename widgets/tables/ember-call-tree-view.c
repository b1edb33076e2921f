/* The Call Tree page: its table, toolbar and keys. */
#include "widgets/tables/ember-call-tree-view.h"

#include "model/profile/ember-lack.h"
#include "widgets/common/ember-analysis-binding.h"
#include "widgets/common/ember-appearance.h"
#include "widgets/common/ember-wording.h"
#include "widgets/render/ember-colors.h"
#include "widgets/tables/ember-tree-columns.h"
#include "widgets/tables/list/ember-cell.h"
#include "widgets/tables/list/ember-columns.h"
#include "widgets/tables/list/ember-list.h"
#include "widgets/tables/list/ember-tree-cell.h"

#include <glib/gi18n.h>

/* Leaves room to indent. */
#define LEAST_NAME_WIDTH 210

struct _EmberCallTreeView {
  AdwBin parent_instance;

  GtkStack *stack;
  AdwStatusPage *status;
  GtkColumnView *table;
  GtkToggleButton *split_button;
  GtkMenuButton *sort_button;
  GtkLabel *note;
  GtkWidget *base_bar;
  GtkLabel *base_label;

  EmberAnalysis *analysis;
  EmberAnalysisBinding *binding;
  EmberRows *rows;
  EmberViewTreeRows *tree_rows;
  EmberIndent indent;
};

G_DEFINE_FINAL_TYPE(EmberCallTreeView, ember_call_tree_view, ADW_TYPE_BIN)

/* NULL unless the rows are of the analysis's view tree, so that branches can pass between them. */
static EmberViewTree *
get_shared_view_tree(EmberCallTreeView *self)
{
  EmberViewTree *view_tree = ember_view_tree_rows_get_view_tree(self->tree_rows);
  return view_tree == ember_analysis_get_view_tree(self->analysis) ? view_tree : NULL;
}

/* The selection, or else the root; NULL if there are no rows to act on. */
static EmberBranch *
get_current_branch(EmberCallTreeView *self)
{
  EmberViewTree *view_tree = get_shared_view_tree(self);
  EmberBranch *selection = view_tree ? ember_analysis_get_selection(self->analysis) : NULL;
  return selection || !view_tree ? selection : ember_view_tree_get_root(view_tree);
}

/* Indents by depth among the rows in view, however deep they all are. */
static void
fit_indentation(EmberCallTreeView *self)
{
  GtkAdjustment *scroll = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self->table));
  guint count = ember_view_tree_rows_get_count(self->tree_rows);
  if (count == 0 || !scroll || gtk_adjustment_get_upper(scroll) <= 0)
    return;

  double rows_per_pixel = count / gtk_adjustment_get_upper(scroll);
  guint first = MIN(gtk_adjustment_get_value(scroll) * rows_per_pixel, count - 1);
  guint in_view = MIN(gtk_adjustment_get_page_size(scroll) * rows_per_pixel, 200) + 2;
  guint32 shallowest = G_MAXUINT32;
  guint32 deepest = 0;
  for (guint position = first; position < MIN(first + in_view, count); position++) {
    guint32 depth = ember_view_tree_rows_get_level(
        self->tree_rows, ember_view_tree_rows_get_branch(self->tree_rows, position));
    shallowest = MIN(shallowest, depth);
    deepest = MAX(deepest, depth);
  }
  if (ember_indent_cover(&self->indent, shallowest, deepest))
    ember_list_foreach_cell(self->table, EMBER_TREE_COLUMN_NAME, gtk_widget_queue_allocate);
}

static void
show_rows(EmberCallTreeView *self)
{
  const EmberBranch *base = ember_view_tree_rows_get_base(self->tree_rows);
  gtk_widget_set_visible(self->base_bar, base != NULL);
  if (base) {
    g_autofree char *count = ember_wording_count(base->depth);
    g_autofree char *text = g_strdup_printf(
        ngettext("%s outer frame is not shown.", "%s outer frames are not shown.", base->depth),
        count);
    gtk_label_set_text(self->base_label, text);
  }
  ember_list_refresh(self->table);
  ember_rows_selection_changed(self->rows);
  fit_indentation(self);
}

static void
set_expanded(EmberCallTreeView *self, EmberBranch *branch, gboolean expanded)
{
  EmberBranch *selection = ember_analysis_get_selection(self->analysis);
  if (!expanded && selection && ember_branch_is_within(selection, branch))
    ember_analysis_select(self->analysis, branch);
  ember_view_tree_rows_set_expanded(self->tree_rows, branch, expanded);
  show_rows(self);
}

static void
toggle_row(EmberCallTreeView *self, guint position)
{
  EmberBranch *branch = ember_view_tree_rows_get_branch(self->tree_rows, position);
  if (branch && get_shared_view_tree(self))
    set_expanded(self, branch, !ember_view_tree_rows_is_expanded(self->tree_rows, branch));
}

static void
on_expander_toggled(EmberCallTreeView *self, GtkWidget *cell)
{
  toggle_row(self, ember_list_get_position(cell));
}

static GtkWidget *
create_cell(gpointer owner, guint column)
{
  EmberCallTreeView *self = owner;
  if (column == EMBER_TREE_COLUMN_SHARE)
    return ember_cell_new(EMBER_CELL_BAR, 9);
  if (column != EMBER_TREE_COLUMN_NAME)
    return ember_cell_new(EMBER_CELL_NUMBER, 7);
  GtkWidget *cell = ember_tree_cell_new(ember_cell_new(EMBER_CELL_NAME, 16), &self->indent);
  gtk_widget_set_size_request(cell, LEAST_NAME_WIDTH, -1);
  g_signal_connect_swapped(cell, "toggled", G_CALLBACK(on_expander_toggled), self);
  return cell;
}

static void
fill_cell(gpointer owner, guint column, GtkWidget *cell, guint position)
{
  EmberCallTreeView *self = owner;
  EmberViewTree *view_tree = ember_view_tree_rows_get_view_tree(self->tree_rows);
  EmberBranch *branch = ember_view_tree_rows_get_branch(self->tree_rows, position);
  if (!branch)
    return;
  const EmberCallTree *tree = ember_view_tree_get_tree(view_tree);
  if (column == EMBER_TREE_COLUMN_SHARE) {
    ember_cell_set_weight(cell, tree, branch->total, ember_call_tree_get_whole(tree), FALSE);
    return;
  }

  g_autofree char *text = ember_tree_columns_format_row(
      column, self->tree_rows, branch, ember_analysis_get_raw_names(self->analysis));
  EmberCellContent content = {.is_dim = column == EMBER_TREE_COLUMN_SELF && branch->self == 0};
  if (column == EMBER_TREE_COLUMN_NAME) {
    content =
        ember_cell_describe_function(self->analysis, tree->profile, branch->function, branch->kind);
    content.color = ember_color_of_branch(
        ember_appearance_get_style(ember_appearance_get_default()), view_tree, branch);
    if (ember_view_tree_rows_count_folded(self->tree_rows, branch))
      content = (EmberCellContent){.is_dim = TRUE};
    ember_tree_cell_set(EMBER_TREE_CELL(cell),
                        ember_view_tree_rows_get_level(self->tree_rows, branch),
                        ember_view_tree_has_children(view_tree, branch),
                        ember_view_tree_rows_is_expanded(self->tree_rows, branch));
    cell = ember_tree_cell_get_child(EMBER_TREE_CELL(cell));
  }
  content.text = text;
  ember_cell_set(cell, content);
}

static gboolean
is_selected(gpointer owner, guint position)
{
  EmberCallTreeView *self = owner;
  return get_shared_view_tree(self) && ember_view_tree_rows_get_branch(self->tree_rows, position) ==
                                           ember_analysis_get_selection(self->analysis);
}

static void
select_row(gpointer owner, guint position)
{
  EmberCallTreeView *self = owner;
  if (get_shared_view_tree(self))
    ember_analysis_select(self->analysis,
                          ember_view_tree_rows_get_branch(self->tree_rows, position));
}

static gboolean
prepare_menu(gpointer owner, guint position)
{
  select_row(owner, position);
  return is_selected(owner, position);
}

/* On the way to the top hotspot and what it is mostly in. */
static void
open_hot_path(EmberCallTreeView *self, EmberViewTree *view_tree)
{
  const EmberHotspots *hotspots = ember_analysis_get_hotspots(self->analysis);
  EmberFolds folds = ember_folds_plan(view_tree, hotspots);
  EmberBranch *mostly = NULL;
  EmberBranch *hotspot =
      hotspots->n_hotspots ? ember_view_tree_locate_hotspot(view_tree, hotspots->hotspots, &mostly)
                           : NULL;
  if (!hotspot)
    hotspot = ember_view_tree_follow_hot_path(view_tree, ember_view_tree_get_root(view_tree));
  if (hotspot->parent)
    ember_list_scroll_to(self->table, ember_view_tree_rows_open_on(
                                          self->tree_rows, mostly ? mostly : hotspot, &folds));
}

static void
show_view_tree(EmberCallTreeView *self)
{
  EmberViewTree *view_tree = ember_analysis_get_view_tree(self->analysis);
  const EmberCallTree *tree = ember_analysis_get_tree(self->analysis);
  const char *lack =
      tree ? ember_profile_explain_lack(tree->profile, NULL, EMBER_NEED_STACKS) : NULL;
  gboolean has_tree = tree && !lack;
  gboolean had_focus = ember_list_get_focus(self->table) != GTK_INVALID_LIST_POSITION;

  if (has_tree)
    ember_columns_show(self->table, ember_tree_columns_find(view_tree), EMBER_TREE_COLUMN_TOTAL);
  EmberColumnOrder order = ember_columns_get_order(self->table);
  EmberSort sort = {ember_tree_column_get_sort_key(order.column), order.ascending};
  gboolean is_untouched = !ember_view_tree_rows_get_view_tree(self->tree_rows) ||
                          ember_view_tree_rows_is_as_opened(self->tree_rows);
  ember_view_tree_rows_set_view_tree(self->tree_rows, has_tree ? view_tree : NULL, sort);
  if (has_tree && is_untouched && !ember_view_tree_is_inverted(view_tree) &&
      ember_appearance_get_style(ember_appearance_get_default())->compact)
    open_hot_path(self, view_tree);
  if (had_focus && ember_list_get_focus(self->table) == GTK_INVALID_LIST_POSITION)
    gtk_widget_child_focus(GTK_WIDGET(self->table), GTK_DIR_TAB_FORWARD);

  gtk_stack_set_visible_child_name(self->stack, has_tree ? "table" : tree ? "status" : "blank");
  adw_status_page_set_description(self->status, lack);
  gtk_label_set_text(self->note, has_tree && ember_view_tree_is_inverted(view_tree)
                                     ? _("Bottom-up: each row expands to its callers.")
                                     : "");
}

static gboolean
is_split(EmberCallTreeView *self)
{
  const EmberCallTree *tree = ember_analysis_get_tree(self->analysis);
  const EmberQuery *query = ember_analysis_get_query(self->analysis);
  return tree && (query->grouping == EMBER_GROUP_DEFAULT ? tree->profile->default_grouping
                                                         : query->grouping) == EMBER_GROUP_THREAD;
}

static void
on_split_toggled(EmberCallTreeView *self)
{
  const EmberCallTree *tree = ember_analysis_get_tree(self->analysis);
  gboolean split = gtk_toggle_button_get_active(self->split_button);
  if (!tree || split == is_split(self))
    return;
  g_autoptr(EmberQuery) query = ember_query_copy(ember_analysis_get_query(self->analysis));
  query->grouping = split ? EMBER_GROUP_THREAD : EMBER_GROUP_NONE;
  if (split == (tree->profile->default_grouping == EMBER_GROUP_THREAD))
    query->grouping = EMBER_GROUP_DEFAULT;
  ember_analysis_set_query(self->analysis, query);
}

static void
show_grouping(EmberCallTreeView *self)
{
  const EmberCallTree *tree = ember_analysis_get_tree(self->analysis);
  gboolean can_split = FALSE;
  for (EmberThreadId id = 0; tree && id < tree->profile->n_threads && !can_split; id++)
    can_split = tree->profile->threads[id].row[EMBER_GROUP_THREAD] != EMBER_ROOT;

  gtk_toggle_button_set_active(self->split_button, is_split(self));
  gtk_widget_set_sensitive(GTK_WIDGET(self->split_button), can_split);
  const char *reason = tree && ember_profile_has_threads(tree->profile)
                           ? _("The first row of each stack is its thread already")
                           : _("This profile records no threads to split by");
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->split_button), can_split ? NULL : reason);
}

static void
update(gpointer widget, EmberStale stale)
{
  EmberCallTreeView *self = widget;
  if (stale & EMBER_STALE_OPTIONS)
    show_view_tree(self);
  if (stale & EMBER_STALE_QUERY)
    show_grouping(self);

  EmberBranch *selection =
      get_shared_view_tree(self) ? ember_analysis_get_selection(self->analysis) : NULL;
  if (selection && (stale & (EMBER_STALE_SELECTION | EMBER_STALE_REVEAL | EMBER_STALE_OPTIONS))) {
    gboolean had_focus = ember_list_get_focus(self->table) != GTK_INVALID_LIST_POSITION;
    guint position = ember_view_tree_rows_reveal(self->tree_rows, selection);
    if (had_focus && ember_list_get_focus(self->table) == GTK_INVALID_LIST_POSITION)
      gtk_widget_child_focus(GTK_WIDGET(self->table), GTK_DIR_TAB_FORWARD);
    ember_list_scroll_to(self->table, position);
  }
  if (stale & ~EMBER_STALE_ZOOM)
    show_rows(self);
}

static void
on_sort_changed(gpointer owner)
{
  ember_analysis_binding_invalidate(EMBER_CALL_TREE_VIEW(owner)->binding, EMBER_STALE_OPTIONS);
}

static void
go_to(EmberCallTreeView *self, EmberBranch *branch)
{
  ember_analysis_select(self->analysis, branch);
  ember_analysis_binding_invalidate(self->binding, EMBER_STALE_REVEAL);
}

static void
expand_hot_path(GtkWidget *widget, const char *name, GVariant *parameter)
{
  EmberCallTreeView *self = EMBER_CALL_TREE_VIEW(widget);
  EmberBranch *branch = get_current_branch(self);
  if (branch)
    go_to(self, ember_view_tree_follow_hot_path(get_shared_view_tree(self), branch));
}

static void
collapse_all(GtkWidget *widget, const char *name, GVariant *parameter)
{
  EmberCallTreeView *self = EMBER_CALL_TREE_VIEW(widget);
  EmberViewTree *view_tree = get_shared_view_tree(self);
  if (!view_tree)
    return;
  EmberBranch *root = ember_view_tree_get_root(view_tree);
  ember_analysis_select(self->analysis, NULL);
  ember_view_tree_rows_reveal(self->tree_rows, root);
  ember_view_tree_rows_set_expanded(self->tree_rows, root, FALSE);
  set_expanded(self, root, TRUE);
}

static void
copy_rows(GtkWidget *widget, const char *name, GVariant *parameter)
{
  EmberCallTreeView *self = EMBER_CALL_TREE_VIEW(widget);
  EmberBranch *branch = get_current_branch(self);
  if (!branch)
    return;
  guint first = g_str_equal(name, "call-tree.copy-selection") && branch->parent
                    ? ember_view_tree_rows_reveal(self->tree_rows, branch)
                    : G_MAXUINT;
  g_autofree char *text = ember_tree_columns_print(self->table, self->tree_rows, first,
                                                   ember_analysis_get_raw_names(self->analysis));
  gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), text);
}

/* Right expands a row or enters it; Left collapses it or goes to its parent. */
static void
step(GtkWidget *widget, const char *name, GVariant *parameter)
{
  EmberCallTreeView *self = EMBER_CALL_TREE_VIEW(widget);
  gboolean inward = g_str_equal(name, "call-tree.step-in");
  guint position = ember_list_get_focus(self->table);
  EmberBranch *branch = get_current_branch(self);
  if (!branch)
    return;
  if (position == GTK_INVALID_LIST_POSITION)
    position = ember_view_tree_rows_reveal(self->tree_rows, branch);
  branch = ember_view_tree_rows_get_branch(self->tree_rows, position);

  if (inward != ember_view_tree_rows_is_expanded(self->tree_rows, branch)) {
    set_expanded(self, branch, inward);
    go_to(self, branch);
  } else if (inward) {
    go_to(self, ember_view_tree_rows_get_branch(self->tree_rows, position + 1));
  } else if (branch->parent) {
    go_to(self, branch->parent);
  }
}

GtkWidget *
ember_call_tree_view_new(EmberAnalysis *analysis)
{
  static const EmberListType type = {create_cell, fill_cell, prepare_menu};
  static const guint spare[] = {EMBER_TREE_COLUMN_AVERAGE, EMBER_TREE_COLUMN_CALLS,
                                EMBER_TREE_COLUMN_SELF};
  static const EmberRowsSelection selection = {is_selected, select_row};
  EmberCallTreeView *self = g_object_new(EMBER_TYPE_CALL_TREE_VIEW, NULL);

  self->analysis = analysis;
  self->binding = ember_analysis_binding_new(self, analysis, update);
  self->rows = ember_list_bind(self->table, &type, &selection, self);
  self->tree_rows = ember_view_tree_rows_new(self->rows);
  ember_columns_make_sortable(self->table, self->sort_button, 1U << EMBER_TREE_COLUMN_NAME,
                              on_sort_changed, self);
  ember_columns_set_spare(self->table, spare, G_N_ELEMENTS(spare));
  ember_columns_set_order(self->table, (EmberColumnOrder){EMBER_TREE_COLUMN_TOTAL, FALSE});

  GtkAdjustment *scroll = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self->table));
  g_signal_connect_object(scroll, "changed", G_CALLBACK(fit_indentation), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(scroll, "value-changed", G_CALLBACK(fit_indentation), self,
                          G_CONNECT_SWAPPED);
  return GTK_WIDGET(self);
}

static gboolean
ember_call_tree_view_grab_focus(GtkWidget *widget)
{
  return ember_list_grab_focus(EMBER_CALL_TREE_VIEW(widget)->table);
}

static void
ember_call_tree_view_finalize(GObject *object)
{
  ember_view_tree_rows_free(EMBER_CALL_TREE_VIEW(object)->tree_rows);
  G_OBJECT_CLASS(ember_call_tree_view_parent_class)->finalize(object);
}

static void
ember_call_tree_view_class_init(EmberCallTreeViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->finalize = ember_call_tree_view_finalize;
  widget_class->grab_focus = ember_call_tree_view_grab_focus;
  /* A box lets Tab visit each child, where a plain widget would jump to what it grabs. */
  widget_class->focus = GTK_WIDGET_CLASS(g_type_class_ref(GTK_TYPE_BOX))->focus;

  gtk_widget_class_set_template_from_resource(
      widget_class, "/org/emberscope/Emberscope/ui/ember-call-tree-view.ui");
  gtk_widget_class_bind_template_child(widget_class, EmberCallTreeView, stack);
  gtk_widget_class_bind_template_child(widget_class, EmberCallTreeView, status);
  gtk_widget_class_bind_template_child(widget_class, EmberCallTreeView, table);
  gtk_widget_class_bind_template_child(widget_class, EmberCallTreeView, split_button);
  gtk_widget_class_bind_template_child(widget_class, EmberCallTreeView, sort_button);
  gtk_widget_class_bind_template_child(widget_class, EmberCallTreeView, note);
  gtk_widget_class_bind_template_child(widget_class, EmberCallTreeView, base_bar);
  gtk_widget_class_bind_template_child(widget_class, EmberCallTreeView, base_label);
  gtk_widget_class_bind_template_callback(widget_class, on_split_toggled);
  gtk_widget_class_bind_template_callback(widget_class, toggle_row);

  gtk_widget_class_install_action(widget_class, "call-tree.hot-path", NULL, expand_hot_path);
  gtk_widget_class_install_action(widget_class, "call-tree.collapse-all", NULL, collapse_all);
  gtk_widget_class_install_action(widget_class, "call-tree.copy", NULL, copy_rows);
  gtk_widget_class_install_action(widget_class, "call-tree.copy-selection", NULL, copy_rows);
  gtk_widget_class_install_action(widget_class, "call-tree.step-in", NULL, step);
  gtk_widget_class_install_action(widget_class, "call-tree.step-out", NULL, step);
}

static void
ember_call_tree_view_init(EmberCallTreeView *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
