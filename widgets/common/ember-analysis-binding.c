/* Gathers an analysis's changes for a widget, and runs the widget's jobs. */
#include "widgets/common/ember-analysis-binding.h"

#include "widgets/common/ember-appearance.h"

#define EVERYTHING (EMBER_STALE_REVEAL - 1)

struct EmberAnalysisBinding {
  GtkWidget *widget; /* NULL once destroyed */
  EmberAnalysis *analysis;
  EmberUpdateFunc update;
  gboolean is_immediate;
  EmberStale stale;
  guint idle;

  EmberJobRunner jobs;
};

static gboolean
catch_up(gpointer data)
{
  EmberAnalysisBinding *self = data;
  self->idle = 0;
  if (gtk_widget_get_mapped(self->widget)) {
    EmberStale stale = self->stale;
    self->stale = 0;
    self->update(self->widget, stale);
  }
  return G_SOURCE_REMOVE;
}

void
ember_analysis_binding_invalidate(EmberAnalysisBinding *self, EmberStale stale)
{
  if (!self->widget)
    return;
  if (self->is_immediate) {
    self->update(self->widget, stale);
    return;
  }
  self->stale |= stale & EMBER_STALE_TREE ? stale | EVERYTHING : stale & ~EMBER_STALE_MAPPED;
  /* Ahead of drawing, so that no frame shows the old state. */
  if (self->stale && !self->idle && gtk_widget_get_mapped(self->widget))
    self->idle = g_idle_add_full(G_PRIORITY_HIGH_IDLE, catch_up, self, NULL);
}

void
ember_analysis_binding_run(EmberAnalysisBinding *self, const EmberJobType *type, gpointer job)
{
  ember_job_runner_run(&self->jobs, type, job, self->widget);
}

void
ember_analysis_binding_cancel(EmberAnalysisBinding *self)
{
  ember_job_runner_cancel(&self->jobs);
}

static void
stop(EmberAnalysisBinding *self)
{
  self->widget = NULL;
  g_clear_handle_id(&self->idle, g_source_remove);
  ember_job_runner_clear(&self->jobs);
}

static void
free_binding(gpointer self)
{
  g_object_unref(((EmberAnalysisBinding *)self)->analysis);
  g_free(self);
}

/* It lasts until the widget is disposed. */
typedef struct {
  GClosure closure;
  EmberAnalysisBinding *binding;
  EmberStale stale;
} StaleClosure;

static void
marshal_stale(GClosure *closure, GValue *result, guint n_values, const GValue *values,
              gpointer hint, gpointer data)
{
  ember_analysis_binding_invalidate(((StaleClosure *)closure)->binding,
                                    ((StaleClosure *)closure)->stale);
}

static void
watch(EmberAnalysisBinding *self, gpointer source, const char *signal, EmberStale stale)
{
  GClosure *closure = g_closure_new_object(sizeof(StaleClosure), G_OBJECT(self->widget));
  ((StaleClosure *)closure)->binding = self;
  ((StaleClosure *)closure)->stale = stale;
  g_closure_set_marshal(closure, marshal_stale);
  g_signal_connect_closure(source, signal, closure, TRUE);
}

EmberAnalysisBinding *
ember_analysis_binding_new(gpointer widget, EmberAnalysis *analysis, EmberUpdateFunc update)
{
  EmberAnalysisBinding *self = g_new(EmberAnalysisBinding, 1);
  *self = (EmberAnalysisBinding){widget, g_object_ref(analysis), update, .stale = EVERYTHING};
  g_object_set_data_full(widget, "ember-analysis-binding", self, free_binding);

  watch(self, analysis, "tree-changed", EMBER_STALE_TREE);
  watch(self, analysis, "selection-changed", EMBER_STALE_SELECTION);
  watch(self, analysis, "zoom-changed", EMBER_STALE_ZOOM);
  watch(self, analysis, "search-changed", EMBER_STALE_SEARCH);
  watch(self, analysis, "query-changed", EMBER_STALE_QUERY);
  watch(self, analysis, "revealed", EMBER_STALE_REVEAL);
  watch(self, analysis, "notify::raw-names", EMBER_STALE_LOOKS);
  watch(self, ember_appearance_get_default(), "changed", EMBER_STALE_LOOKS);
  watch(self, widget, "map", EMBER_STALE_MAPPED);
  g_signal_connect_swapped(widget, "destroy", G_CALLBACK(stop), self);
  return self;
}

EmberAnalysisBinding *
ember_analysis_binding_new_immediate(gpointer widget, EmberAnalysis *analysis,
                                     EmberUpdateFunc update)
{
  EmberAnalysisBinding *self = ember_analysis_binding_new(widget, analysis, update);
  self->is_immediate = TRUE;
  update(widget, EMBER_STALE_TREE | EMBER_STALE_LOOKS);
  return self;
}

gboolean
ember_analysis_shows(EmberAnalysis *analysis, const EmberProfile *profile)
{
  const EmberCallTree *tree = ember_analysis_get_tree(analysis);
  return tree && tree->profile == profile;
}
