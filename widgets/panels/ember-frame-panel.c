/* The Frame panel: lays out the facts, and finds the callers, callees and stack. */
#include "widgets/panels/ember-frame-panel.h"

#include "widgets/common/ember-analysis-binding.h"
#include "widgets/panels/ember-frame-facts.h"
#include "widgets/panels/ember-frame-list.h"
#include "widgets/panels/ember-source-list.h"

#include <glib/gi18n.h>

#define N_HEAVIEST 30

typedef enum {
  PAGE_CALLERS,
  PAGE_CALLEES,
  PAGE_STACK,
  PAGE_SOURCE,
  N_PAGES,
} Page;

struct _EmberFramePanel {
  AdwBin parent_instance;

  GtkLabel *title;
  GtkLabel *verdict;
  GtkWidget *copy_button;
  GtkGrid *facts;
  GtkGrid *figures;
  GtkLabel *notes;
  GtkStack *lists;
  GtkLabel *heaviest_title;
  AdwBin *heaviest_bin;
  GtkStack *pages;

  EmberAnalysis *analysis;
  EmberAnalysisBinding *binding;
  GtkWidget *page[N_PAGES];
  GtkWidget *heaviest;
  EmberFunctionId listed_function; /* whose callers and callees are listed */
  const EmberBranch *zoom;         /* as last shown; only to be recognised */
};

G_DEFINE_FINAL_TYPE(EmberFramePanel, ember_frame_panel, ADW_TYPE_BIN)

typedef struct {
  EmberViewTree *view_tree; /* only to be recognised: it belongs to the main thread */
  EmberCallTree *tree;
  const EmberBranch *zoom;
  guint8 *zoom_marks; /* NULL when not zoomed */
  EmberFunctionId function;

  GArray *callers;
  GArray *callees;
  gint64 total;
  EmberZoomWeights in_zoom;
} Job;

static gboolean
tell_cut_text(GtkLabel *label, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  gtk_tooltip_set_text(tooltip, gtk_label_get_text(label));
  return pango_layout_is_ellipsized(gtk_label_get_layout(label));
}

/* Labels stay from one frame to the next, so that only what differs is laid out again. */
static GtkLabel *
set_cell(GtkGrid *grid, int column, int row, const char *text, const char *style)
{
  GtkWidget *label = gtk_grid_get_child_at(grid, column, row);
  if (!label) {
    label = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "valign", GTK_ALIGN_BASELINE, NULL);
    g_signal_connect(label, "query-tooltip", G_CALLBACK(tell_cut_text), NULL);
    gtk_grid_attach(grid, label, column, row, 1, 1);
  }
  gtk_widget_set_visible(label, text != NULL);
  gtk_widget_set_css_classes(label, (const char *[]){"numeric", style, NULL});
  gtk_label_set_text(GTK_LABEL(label), text ? text : "");
  return GTK_LABEL(label);
}

static void
remove_rows_from(GtkGrid *grid, guint first)
{
  while (gtk_grid_get_child_at(grid, 0, (int)first))
    gtk_grid_remove_row(grid, (int)first);
  gtk_widget_set_visible(GTK_WIDGET(grid), first > 0);
}

static void
show_details(GtkGrid *grid, const GArray *details)
{
  for (guint row = 0; row < details->len; row++) {
    const EmberFact *fact = &g_array_index(details, EmberFact, row);
    set_cell(grid, 0, (int)row, fact->label, "dim-label");
    g_object_set(set_cell(grid, 1, (int)row, fact->total, NULL), "ellipsize", PANGO_ELLIPSIZE_START,
                 "max-width-chars", 16, "selectable", TRUE, "hexpand", TRUE, "has-tooltip", TRUE,
                 NULL);
  }
  remove_rows_from(grid, details->len);
}

static void
show_figures(GtkGrid *grid, const GArray *figures)
{
  for (guint row = 0; row < figures->len; row++) {
    const EmberFact *fact = &g_array_index(figures, EmberFact, row);
    const char *texts[] = {fact->label, fact->total, fact->self};
    for (int column = 0; column < 3; column++) {
      const char *style = fact->is_heading ? "caption-heading" : column ? NULL : "dim-label";
      g_object_set(set_cell(grid, column, (int)row, texts[column], style), "xalign",
                   column ? 1.0 : 0.0, "hexpand", column == 0, "ellipsize",
                   column ? PANGO_ELLIPSIZE_NONE : PANGO_ELLIPSIZE_END, "margin-top",
                   fact->is_heading && row ? 8 : 0, NULL);
    }
  }
  remove_rows_from(grid, figures->len);
}

static void
show_facts(EmberFramePanel *self, const EmberZoomWeights *in_zoom)
{
  g_autoptr(EmberFacts) facts = ember_facts_new(self->analysis, in_zoom);
  gtk_label_set_text(self->title, facts->title);
  gtk_label_set_text(self->verdict, facts->verdict ? facts->verdict : "");
  gtk_widget_set_visible(GTK_WIDGET(self->verdict), facts->verdict != NULL);
  show_details(self->facts, facts->details);
  show_figures(self->figures, facts->figures);
  gtk_label_set_text(self->notes, facts->notes->str);
  gtk_widget_set_visible(GTK_WIDGET(self->notes), facts->notes->len > 0);
}

static int
compare_entries(gconstpointer a, gconstpointer b)
{
  gint64 first = ABS(((const EmberFrameEntry *)a)->weight);
  gint64 second = ABS(((const EmberFrameEntry *)b)->weight);
  return (first < second) - (first > second);
}

static GArray *
list_neighbours(EmberViewTree *half)
{
  guint32 count = 0;
  const EmberBranch *children =
      ember_view_tree_get_children(half, ember_view_tree_get_root(half), &count);
  GArray *entries = g_array_sized_new(FALSE, FALSE, sizeof(EmberFrameEntry), count);
  for (guint32 i = 0; i < count; i++) {
    EmberFrameEntry entry = {.function = children[i].function, .weight = children[i].total};
    g_array_append_val(entries, entry);
  }
  g_array_sort(entries, compare_entries);
  return entries;
}

static void
find_neighbours(gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  g_autoptr(EmberViewTree) callers = ember_view_tree_new_callers(job->tree, job->function);
  g_autoptr(EmberViewTree) callees = ember_view_tree_new_callees(job->tree, job->function);
  job->callers = list_neighbours(callers);
  job->callees = list_neighbours(callees);
  job->total = ember_view_tree_get_root(callees)->total;
  if (job->zoom_marks)
    job->in_zoom = ember_zoom_weights_measure(job->tree, job->zoom_marks, job->function);
}

static void
set_page(EmberFramePanel *self, Page page, GArray *entries, gint64 whole)
{
  ember_frame_list_set(EMBER_FRAME_LIST(self->page[page]),
                       ember_analysis_get_view_tree(self->analysis), entries, whole);
}

static void
show_neighbours(gpointer widget, gpointer data)
{
  EmberFramePanel *self = widget;
  const Job *job = data;
  if (job->function != ember_analysis_get_selected_function(self->analysis) ||
      job->view_tree != ember_analysis_get_view_tree(self->analysis))
    return;
  set_page(self, PAGE_CALLERS, job->callers, job->total);
  set_page(self, PAGE_CALLEES, job->callees, job->total);
  if (job->zoom_marks && job->zoom == ember_analysis_get_zoom(self->analysis))
    show_facts(self, &job->in_zoom);
}

static void
free_job(gpointer data)
{
  Job *job = data;
  g_object_unref(job->view_tree);
  g_free(job->zoom_marks);
  g_clear_pointer(&job->callers, g_array_unref);
  g_clear_pointer(&job->callees, g_array_unref);
  g_free(job);
}

static void
start_finding_neighbours(EmberFramePanel *self, EmberFunctionId function)
{
  static const EmberJobType type = {find_neighbours, show_neighbours, free_job};
  Job *job = g_new0(Job, 1);
  job->view_tree = g_object_ref(ember_analysis_get_view_tree(self->analysis));
  job->tree = ember_view_tree_get_tree(job->view_tree);
  job->zoom = ember_analysis_get_zoom(self->analysis);
  job->zoom_marks = job->zoom->parent ? ember_view_tree_mark(job->view_tree, job->zoom) : NULL;
  job->function = function;
  ember_analysis_binding_run(self->binding, &type, job);
}

/* From the frame down to the root of the graph. */
static void
show_stack(EmberFramePanel *self, EmberBranch *selection)
{
  g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(EmberFrameEntry));
  for (EmberBranch *branch = selection; branch->parent; branch = branch->parent) {
    EmberFrameEntry entry = {branch->function, branch, branch->total};
    g_array_append_val(entries, entry);
  }
  set_page(self, PAGE_STACK, entries,
           ember_call_tree_get_whole(ember_analysis_get_tree(self->analysis)));
}

static void
show_heaviest(EmberFramePanel *self)
{
  const EmberFunctionTable *table = ember_analysis_get_functions(self->analysis);
  gboolean has_self = table->tree->profile->structure != EMBER_STRUCTURE_NONE;
  g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(EmberFrameEntry));

  for (guint32 i = 0; i < MIN(table->n_listed, N_HEAVIEST); i++) {
    const EmberFigures *figures = &table->figures[table->listed[i]];
    EmberFrameEntry entry = {table->listed[i], NULL, has_self ? figures->self : figures->total,
                             figures->is_lower_bound};
    if (entry.weight != 0)
      g_array_append_val(entries, entry);
  }
  gtk_label_set_text(self->heaviest_title, has_self ? _("Heaviest by Self") : _("Widest Frames"));
  ember_frame_list_set(EMBER_FRAME_LIST(self->heaviest),
                       ember_analysis_get_view_tree(self->analysis), entries,
                       ember_call_tree_get_whole(table->tree));
}

static void
show_changes(EmberFramePanel *self)
{
  const GArray *causes = ember_analysis_get_tree(self->analysis)->comparison->causes;
  g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(EmberFrameEntry));

  for (guint i = 0; i < causes->len; i++) {
    const EmberChange *change = &g_array_index(causes, EmberChange, i);
    EmberFrameEntry entry = {change->function, .change = change};
    g_array_append_val(entries, entry);
  }
  gtk_label_set_text(self->heaviest_title, _("Largest Changes"));
  ember_frame_list_set(EMBER_FRAME_LIST(self->heaviest),
                       ember_analysis_get_view_tree(self->analysis), entries->len ? entries : NULL,
                       0);
}

static gboolean
names_sources(const EmberProfile *profile)
{
  for (EmberFunctionId id = 0; id < profile->n_functions; id++)
    if (*profile->functions[id].file)
      return TRUE;
  return FALSE;
}

static void
update(gpointer widget, EmberStale stale)
{
  EmberFramePanel *self = widget;
  const EmberCallTree *tree = ember_analysis_get_tree(self->analysis);
  const EmberBranch *zoom = tree ? ember_analysis_get_zoom(self->analysis) : NULL;
  /* Panning reports a new zoom at every step, although the frame zoomed to stays the same. */
  if (zoom == self->zoom)
    stale &= ~EMBER_STALE_ZOOM;
  self->zoom = zoom;
  if (!tree || !(stale & ~(EMBER_STALE_QUERY | EMBER_STALE_REVEAL)))
    return;

  EmberBranch *selection = ember_analysis_get_selection(self->analysis);
  gboolean has_frame = selection && selection->parent;
  gboolean has_relatives = has_frame && tree->profile->structure != EMBER_STRUCTURE_NONE;
  show_facts(self, NULL);
  gtk_widget_set_visible(self->copy_button, has_frame);
  gtk_stack_set_visible_child_name(self->lists, has_relatives ? "relatives" : "heaviest");
  if (stale & EMBER_STALE_TREE)
    gtk_stack_page_set_visible(gtk_stack_get_page(self->pages, self->page[PAGE_SOURCE]),
                               names_sources(tree->profile));
  gtk_widget_set_visible(GTK_WIDGET(self->heaviest_title),
                         !tree->baseline || tree->comparison->causes->len > 0);
  if (!has_relatives) {
    (tree->baseline ? show_changes : show_heaviest)(self);
    return;
  }

  if (selection->function != self->listed_function) {
    /* Emptying the list that has the focus would throw the focus away. */
    for (Page page = PAGE_CALLERS; page <= PAGE_CALLEES; page++)
      if (!gtk_widget_get_focus_child(self->page[page]))
        set_page(self, page, NULL, 0);
    self->listed_function = selection->function;
  }
  show_stack(self, selection);
  start_finding_neighbours(self, selection->function);
}

static void
copy_name(EmberFramePanel *self)
{
  EmberFunctionId function = ember_analysis_get_selected_function(self->analysis);
  if (function != EMBER_NONE)
    gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(self)),
                           ember_analysis_get_name(self->analysis, function));
}

static void
add_page(EmberFramePanel *self, Page page, const char *name, const char *title, GtkWidget *child)
{
  self->page[page] = child;
  gtk_stack_add_titled(self->pages, child, name, title);
}

GtkWidget *
ember_frame_panel_new(EmberAnalysis *analysis)
{
  EmberFramePanel *self = g_object_new(EMBER_TYPE_FRAME_PANEL, NULL);
  self->analysis = analysis;
  self->binding = ember_analysis_binding_new(self, analysis, update);

  add_page(self, PAGE_CALLERS, "callers", _("Callers"),
           ember_frame_list_new(analysis, _("Callers"), _("Nothing calls this function.")));
  add_page(self, PAGE_CALLEES, "callees", _("Callees"),
           ember_frame_list_new(analysis, _("Callees"), _("This function calls nothing.")));
  add_page(self, PAGE_STACK, "stack", _("Stack"), ember_frame_list_new(analysis, _("Stack"), ""));
  add_page(self, PAGE_SOURCE, "source", _("Source"), ember_source_list_new(analysis));
  self->heaviest =
      ember_frame_list_new(analysis, _("Heaviest functions"), _("The filters leave nothing."));
  adw_bin_set_child(self->heaviest_bin, self->heaviest);
  return GTK_WIDGET(self);
}

static void
ember_frame_panel_class_init(EmberFramePanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/emberscope/Emberscope/ui/ember-frame-panel.ui");
  gtk_widget_class_bind_template_child(widget_class, EmberFramePanel, title);
  gtk_widget_class_bind_template_child(widget_class, EmberFramePanel, verdict);
  gtk_widget_class_bind_template_child(widget_class, EmberFramePanel, copy_button);
  gtk_widget_class_bind_template_child(widget_class, EmberFramePanel, facts);
  gtk_widget_class_bind_template_child(widget_class, EmberFramePanel, figures);
  gtk_widget_class_bind_template_child(widget_class, EmberFramePanel, notes);
  gtk_widget_class_bind_template_child(widget_class, EmberFramePanel, lists);
  gtk_widget_class_bind_template_child(widget_class, EmberFramePanel, heaviest_title);
  gtk_widget_class_bind_template_child(widget_class, EmberFramePanel, heaviest_bin);
  gtk_widget_class_bind_template_child(widget_class, EmberFramePanel, pages);
  gtk_widget_class_bind_template_callback(widget_class, copy_name);
}

static void
ember_frame_panel_init(EmberFramePanel *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
