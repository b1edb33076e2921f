/* Gathers an analysis's changes for a widget, and runs the widget's jobs. */
#include "widgets/common/ember-follower.h"

#include "widgets/common/ember-appearance.h"

#define EVERYTHING (EMBER_STALE_REVEAL - 1)

struct _EmberFollower {
  GObject parent_instance;

  GtkWidget *widget; /* NULL once destroyed */
  EmberAnalysis *analysis;
  EmberUpdateFunc update;
  EmberStale stale;
  guint idle;

  EmberJobRunner jobs;
};

G_DEFINE_FINAL_TYPE(EmberFollower, ember_follower, G_TYPE_OBJECT)

static gboolean
catch_up(gpointer data)
{
  EmberFollower *self = data;
  self->idle = 0;
  if (gtk_widget_get_mapped(self->widget)) {
    EmberStale stale = self->stale;
    self->stale = 0;
    self->update(self->widget, stale);
  }
  return G_SOURCE_REMOVE;
}

void
ember_follower_invalidate(EmberFollower *self, EmberStale stale)
{
  self->stale |= stale & EMBER_STALE_TREE ? stale | EVERYTHING : stale;
  /* Ahead of drawing, so that no frame shows the old state. */
  if (self->stale && !self->idle && self->widget && gtk_widget_get_mapped(self->widget))
    self->idle = g_idle_add_full(G_PRIORITY_HIGH_IDLE, catch_up, self, NULL);
}

void
ember_follower_run(EmberFollower *self, const EmberJobType *type, gpointer job)
{
  ember_job_runner_run(&self->jobs, type, job, self->widget);
}

void
ember_follower_cancel(EmberFollower *self)
{
  ember_job_runner_cancel(&self->jobs);
}

static void
stop(EmberFollower *self)
{
  self->widget = NULL;
  g_clear_handle_id(&self->idle, g_source_remove);
  ember_job_runner_clear(&self->jobs);
}

typedef struct {
  GClosure closure;
  EmberStale stale;
} StaleClosure;

static void
marshal_stale(GClosure *closure, GValue *result, guint n_values, const GValue *values,
              gpointer hint, gpointer data)
{
  ember_follower_invalidate(closure->data, ((StaleClosure *)closure)->stale);
}

static void
watch(EmberFollower *self, gpointer source, const char *signal, EmberStale stale)
{
  GClosure *closure = g_closure_new_object(sizeof(StaleClosure), G_OBJECT(self));
  ((StaleClosure *)closure)->stale = stale;
  g_closure_set_marshal(closure, marshal_stale);
  g_signal_connect_closure(source, signal, closure, TRUE);
}

EmberFollower *
ember_follower_attach(gpointer widget, EmberAnalysis *analysis, EmberUpdateFunc update)
{
  EmberFollower *self = g_object_new(EMBER_TYPE_FOLLOWER, NULL);
  self->widget = widget;
  self->analysis = g_object_ref(analysis);
  self->update = update;
  self->stale = EVERYTHING;
  g_object_set_data_full(widget, "ember-follower", self, g_object_unref);

  watch(self, analysis, "tree-changed", EMBER_STALE_TREE);
  watch(self, analysis, "selection-changed", EMBER_STALE_SELECTION);
  watch(self, analysis, "zoom-changed", EMBER_STALE_ZOOM);
  watch(self, analysis, "search-changed", EMBER_STALE_SEARCH);
  watch(self, analysis, "query-changed", EMBER_STALE_QUERY);
  watch(self, analysis, "revealed", EMBER_STALE_REVEAL);
  watch(self, analysis, "notify::raw-names", EMBER_STALE_LOOKS);
  watch(self, ember_appearance_get_default(), "changed", EMBER_STALE_LOOKS);
  watch(self, widget, "map", 0);
  g_signal_connect_object(widget, "destroy", G_CALLBACK(stop), self, G_CONNECT_SWAPPED);
  return self;
}

static void
ember_follower_finalize(GObject *object)
{
  g_object_unref(EMBER_FOLLOWER(object)->analysis);
  G_OBJECT_CLASS(ember_follower_parent_class)->finalize(object);
}

static void
ember_follower_class_init(EmberFollowerClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = ember_follower_finalize;
}

static void
ember_follower_init(EmberFollower *self)
{
}
