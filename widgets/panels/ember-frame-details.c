/* Lays out the facts, and finds the callers, callees and stack. */
#include "widgets/panels/ember-frame-details.h"

#include "widgets/common/ember-analysis-binding.h"
#include "widgets/panels/ember-event-view.h"
#include "widgets/panels/ember-fact-view.h"
#include "widgets/panels/ember-frame-list.h"
#include "widgets/panels/ember-note-view.h"

#include <glib/gi18n.h>

typedef enum {
  PAGE_CALLERS,
  PAGE_CALLEES,
  PAGE_STACK,
  N_PAGES,
} Page;

struct _EmberFrameDetails {
  AdwBin parent_instance;

  GtkLabel *title;
  GtkBox *section;
  GtkGrid *facts;
  GtkGrid *figures;
  GtkLabel *notes;
  GtkWidget *relatives;
  GtkStack *pages;

  EmberAnalysis *analysis;
  EmberAnalysisBinding *binding;
  GtkWidget *events;
  GtkWidget *page[N_PAGES];
  EmberFunctionId listed_function; /* whose callers and callees are listed */
  const EmberBranch *zoom;         /* as last shown; only to be recognised */
};

G_DEFINE_FINAL_TYPE(EmberFrameDetails, ember_frame_details, ADW_TYPE_BIN)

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

static void
show_facts(EmberFrameDetails *self, const EmberZoomWeights *in_zoom)
{
  g_autoptr(EmberFacts) facts = ember_facts_new(self->analysis, in_zoom);
  gtk_label_set_text(self->title, facts->title);
  ember_fact_view_show_details(self->facts, facts->details);
  ember_fact_view_show_figures(self->figures, facts->figures);
  ember_paragraph_set(self->notes, facts->notes->str);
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
set_page(EmberFrameDetails *self, Page page, GArray *entries, gint64 whole)
{
  ember_frame_list_set(EMBER_FRAME_LIST(self->page[page]),
                       ember_analysis_get_view_tree(self->analysis), entries, whole);
}

static void
show_neighbours(gpointer widget, gpointer data)
{
  EmberFrameDetails *self = widget;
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
start_finding_neighbours(EmberFrameDetails *self, EmberFunctionId function)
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
show_stack(EmberFrameDetails *self, EmberBranch *selection)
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
update(gpointer widget, EmberStale stale)
{
  EmberFrameDetails *self = widget;
  const EmberCallTree *tree = ember_analysis_get_tree(self->analysis);
  const EmberBranch *zoom = tree ? ember_analysis_get_zoom(self->analysis) : NULL;
  /* Panning reports a new zoom at every step, although the frame zoomed to stays the same. */
  if (zoom == self->zoom)
    stale &= ~EMBER_STALE_ZOOM;
  self->zoom = zoom;
  if (!tree || !(stale & ~(EMBER_STALE_QUERY | EMBER_STALE_REVEAL)))
    return;

  EmberBranch *selection = ember_analysis_get_selection(self->analysis);
  if (!selection || !selection->parent)
    return;
  show_facts(self, NULL);
  if (stale & EMBER_STALE_SELECTION)
    ember_event_view_update(EMBER_EVENT_VIEW(self->events));
  gtk_widget_set_visible(self->relatives, ember_profile_has_stacks(tree->profile));
  if (!gtk_widget_get_visible(self->relatives))
    return;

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
copy_name(EmberFrameDetails *self)
{
  EmberFunctionId function = ember_analysis_get_selected_function(self->analysis);
  if (function != EMBER_NONE)
    gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(self)),
                           ember_analysis_get_name(self->analysis, function));
}

static void
clear_selection(EmberFrameDetails *self)
{
  ember_analysis_select(self->analysis, NULL);
}

static void
add_page(EmberFrameDetails *self, Page page, const char *name, const char *title, GtkWidget *child)
{
  self->page[page] = child;
  gtk_stack_add_titled(self->pages, child, name, title);
}

GtkWidget *
ember_frame_details_new(EmberAnalysis *analysis)
{
  EmberFrameDetails *self = g_object_new(EMBER_TYPE_FRAME_DETAILS, NULL);
  self->analysis = analysis;
  self->binding = ember_analysis_binding_new(self, analysis, update);

  add_page(self, PAGE_CALLERS, "callers", _("Callers"),
           ember_frame_list_new(analysis, _("Callers"), _("Nothing calls this function.")));
  add_page(self, PAGE_CALLEES, "callees", _("Callees"),
           ember_frame_list_new(analysis, _("Callees"), _("This function calls nothing.")));
  add_page(self, PAGE_STACK, "stack", _("Stack"), ember_frame_list_new(analysis, _("Stack"), ""));
  self->events = ember_event_view_new(analysis);
  gtk_box_insert_child_after(self->section, self->events,
                             gtk_widget_get_parent(GTK_WIDGET(self->title)));
  gtk_box_insert_child_after(self->section, ember_note_view_new(analysis),
                             gtk_widget_get_parent(GTK_WIDGET(self->title)));
  return GTK_WIDGET(self);
}

static void
ember_frame_details_class_init(EmberFrameDetailsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  gtk_widget_class_set_template_from_resource(
      widget_class, "/org/emberscope/Emberscope/ui/ember-frame-details.ui");
  gtk_widget_class_bind_template_child(widget_class, EmberFrameDetails, title);
  gtk_widget_class_bind_template_child(widget_class, EmberFrameDetails, section);
  gtk_widget_class_bind_template_child(widget_class, EmberFrameDetails, facts);
  gtk_widget_class_bind_template_child(widget_class, EmberFrameDetails, figures);
  gtk_widget_class_bind_template_child(widget_class, EmberFrameDetails, notes);
  gtk_widget_class_bind_template_child(widget_class, EmberFrameDetails, relatives);
  gtk_widget_class_bind_template_child(widget_class, EmberFrameDetails, pages);
  gtk_widget_class_bind_template_callback(widget_class, copy_name);
  gtk_widget_class_bind_template_callback(widget_class, clear_selection);
}

static void
ember_frame_details_init(EmberFrameDetails *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
