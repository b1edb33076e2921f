/* Looks for findings on a worker, and takes the step of the one whose button is pressed. */
#include "widgets/panels/ember-finding-list.h"

#include "model/profile/ember-units.h"
#include "model/tree/ember-findings.h"
#include "model/tree/ember-verdict.h"
#include "widgets/common/ember-analysis-binding.h"
#include "widgets/common/ember-wording.h"
#include "widgets/panels/ember-fact-view.h"

typedef struct {
  EmberCallTree *tree;
  EmberHotspots *hotspots;
  GArray *findings;
} Job;

struct _EmberFindingList {
  AdwBin parent_instance;

  EmberAnalysis *analysis;
  EmberAnalysisBinding *binding;
  GtkBox *rows;
  Job *shown;
};

G_DEFINE_FINAL_TYPE(EmberFindingList, ember_finding_list, ADW_TYPE_BIN)

static void
clear_job(gpointer data)
{
  Job *job = data;
  g_clear_pointer(&job->findings, g_array_unref);
  ember_hotspots_unref(job->hotspots);
  g_object_unref(job->tree);
}

static void
release_job(gpointer job)
{
  g_rc_box_release_full(job, clear_job);
}

static void
take_step(GtkWidget *button, const EmberFinding *finding)
{
  EmberFindingList *self =
      EMBER_FINDING_LIST(gtk_widget_get_ancestor(button, EMBER_TYPE_FINDING_LIST));

  if (finding->marker)
    gtk_widget_activate_action(button, "document.markers", "s", finding->marker);
  /* The step of an older tree would undo what the user has done since. */
  else if (ember_query_equal(self->shown->tree->query, ember_analysis_get_query(self->analysis)))
    ember_analysis_set_query(self->analysis, finding->query);
}

static GtkWidget *
create_button(const EmberFinding *finding, const char *text)
{
  GtkWidget *button;

  if (finding->query || finding->marker) {
    button = gtk_button_new_with_label(finding->action);
    gtk_widget_set_tooltip_text(button, finding->advice);
    g_signal_connect(button, "clicked", G_CALLBACK(take_step), (gpointer)finding);
  } else {
    GtkWidget *advice = ember_paragraph_new(finding->advice, "panel-section");
    gtk_label_set_max_width_chars(GTK_LABEL(advice), 36);
    button = g_object_new(GTK_TYPE_MENU_BUTTON, "child", gtk_label_new(finding->action), "popover",
                          g_object_new(GTK_TYPE_POPOVER, "child", advice, NULL), NULL);
    text = finding->advice;
  }
  gtk_widget_set_valign(button, GTK_ALIGN_CENTER);
  gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 finding->action, GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text, -1);
  return button;
}

static void
remove_rows(EmberFindingList *self)
{
  for (GtkWidget *row; (row = gtk_widget_get_first_child(GTK_WIDGET(self->rows)));)
    gtk_box_remove(self->rows, row);
  g_clear_pointer(&self->shown, release_job);
}

static void
show_findings(gpointer widget, gpointer data)
{
  EmberFindingList *self = widget;
  Job *job = data;

  remove_rows(self);
  self->shown = g_rc_box_acquire(job);
  for (guint i = 0; i < job->findings->len; i++) {
    const EmberFinding *finding = &g_array_index(job->findings, EmberFinding, i);
    g_autofree char *text = ember_wording_bound(finding->text);
    GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 8);
    GtkWidget *sentence = ember_paragraph_new(text, NULL);

    g_object_set(sentence, "hexpand", TRUE, "lines", 4, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
    gtk_widget_add_css_class(row, "finding");
    gtk_box_append(GTK_BOX(row), sentence);
    gtk_box_append(GTK_BOX(row), create_button(finding, text));
    gtk_box_append(self->rows, row);
  }
  gtk_widget_set_visible(widget, job->findings->len > 0);
}

static void
show_verdict(EmberFindingList *self, const EmberCallTree *tree)
{
  g_autofree char *totals = ember_verdict_dup_totals(
      tree, ember_metric_get_title(tree->profile, tree->metric), EMBER_NUMBERS_LOCAL);
  g_autofree char *summary = ember_verdict_dup_summary(tree, "\n");
  GtkWidget *card = gtk_box_new(GTK_ORIENTATION_VERTICAL, 4);

  remove_rows(self);
  gtk_widget_add_css_class(card, "finding");
  gtk_box_append(GTK_BOX(card), ember_paragraph_new(totals, "heading"));
  gtk_box_append(GTK_BOX(card), ember_paragraph_new(summary, NULL));
  gtk_box_append(self->rows, card);
  gtk_widget_show(GTK_WIDGET(self));
}

static void
find(gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  job->findings = ember_findings_new(job->tree, job->hotspots);
}

static void
update(gpointer widget, EmberStale stale)
{
  static const EmberJobType type = {find, show_findings, release_job};
  EmberFindingList *self = widget;
  EmberCallTree *tree = ember_analysis_get_tree(self->analysis);

  if (!tree || !self->binding || !(stale & EMBER_STALE_TREE))
    return;
  if (tree->baseline) {
    ember_analysis_binding_cancel(self->binding);
    show_verdict(self, tree);
    return;
  }
  Job job = {g_object_ref(tree), ember_hotspots_ref(ember_analysis_get_hotspots(self->analysis))};
  ember_analysis_binding_run(self->binding, &type, g_rc_box_dup(sizeof job, &job));
}

GtkWidget *
ember_finding_list_new(EmberAnalysis *analysis)
{
  EmberFindingList *self = g_object_new(EMBER_TYPE_FINDING_LIST, "visible", FALSE, NULL);
  self->analysis = analysis;
  self->binding = ember_analysis_binding_new_immediate(self, analysis, update);
  ember_analysis_binding_invalidate(self->binding, EMBER_STALE_TREE);
  return GTK_WIDGET(self);
}

/* A scrolled window does not ask its child how high it is at a width. */
int
ember_finding_list_get_height(EmberFindingList *self, int width)
{
  int least = 0, height = 0;
  if (!gtk_widget_get_visible(GTK_WIDGET(self)))
    return 0;
  gtk_widget_measure(GTK_WIDGET(self->rows), GTK_ORIENTATION_HORIZONTAL, -1, &least, NULL, NULL,
                     NULL);
  gtk_widget_measure(GTK_WIDGET(self->rows), GTK_ORIENTATION_VERTICAL, MAX(width, least), NULL,
                     &height, NULL, NULL);
  return height;
}

static void
ember_finding_list_finalize(GObject *object)
{
  g_clear_pointer(&EMBER_FINDING_LIST(object)->shown, release_job);
  G_OBJECT_CLASS(ember_finding_list_parent_class)->finalize(object);
}

static void
ember_finding_list_class_init(EmberFindingListClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = ember_finding_list_finalize;
}

static void
ember_finding_list_init(EmberFindingList *self)
{
  self->rows = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 4));
  gtk_widget_add_css_class(GTK_WIDGET(self->rows), "findings");
  adw_bin_set_child(ADW_BIN(self), ember_scroller_new(GTK_WIDGET(self->rows)));
}
