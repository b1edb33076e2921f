/* Keeps the data of one picture of time up to date with an analysis. */
#include "widgets/time/ember-time-feed.h"

#include "model/time/ember-sampling.h"

#define STRIP_BUCKETS 480
#define SPARKLINE_BUCKETS 48

struct _EmberTimeFeed {
  GObject parent_instance;

  EmberAnalysis *analysis;
  EmberFeedKind kind;
  guint n_watchers;
  EmberTimeData *data;
  EmberTimeData *pending; /* a worker's to fill; only what it was asked for may be read */
  GCancellable *cancellable;
};

G_DEFINE_FINAL_TYPE(EmberTimeFeed, ember_time_feed, G_TYPE_OBJECT)

static guint changed_signal;
static const char *const data_keys[EMBER_N_FEEDS] = {"ember-strip-feed", "ember-threads-feed",
                                                     "ember-chart-feed", "ember-heat-map-feed"};

static void
clear_data(gpointer pointer)
{
  EmberTimeData *data = pointer;
  g_clear_pointer(&data->activity, ember_activity_free);
  g_clear_pointer(&data->hit_activity, ember_activity_free);
  g_clear_pointer(&data->function_activity, ember_activity_free);
  g_clear_pointer(&data->timeline, ember_timeline_unref);
  g_clear_pointer(&data->hits, ember_minima_free);
  g_clear_pointer(&data->heat_map, ember_heat_map_free);
  g_clear_pointer(&data->search, ember_search_unref);
  g_clear_object(&data->tree);
}

static void
release_data(gpointer data)
{
  g_atomic_rc_box_release_full(data, clear_data);
}

static void
compute_strip(EmberTimeData *data, GCancellable *cancellable)
{
  EmberBuckets buckets = ember_buckets_choose(data->tree, STRIP_BUCKETS);
  data->activity = ember_activity_new(data->tree, buckets, NULL, cancellable);
  if (data->search)
    data->hit_activity = ember_activity_new(data->tree, buckets, data->search->marks, cancellable);
  if (data->function != EMBER_NONE) {
    g_autofree guint8 *marks = ember_call_tree_mark_function(data->tree, data->function);
    data->function_activity = ember_activity_new(data->tree, buckets, marks, cancellable);
  }
}

static void
compute(GTask *task, gpointer source, gpointer pointer, GCancellable *cancellable)
{
  EmberFeedKind kind = GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(task), "kind"));
  EmberTimeData *data = pointer;
  EmberCallTree *tree = data->tree;
  if (kind == EMBER_FEED_STRIP) {
    compute_strip(data, cancellable);
  } else if (kind == EMBER_FEED_THREADS) {
    EmberBuckets buckets = ember_buckets_choose(tree, SPARKLINE_BUCKETS);
    data->activity = ember_activity_new_per_thread(tree, buckets, cancellable);
  } else if (kind == EMBER_FEED_HEAT_MAP) {
    data->heat_map =
        ember_heat_map_new(tree, data->search ? data->search->marks : NULL, cancellable);
  } else {
    if (!data->timeline)
      data->timeline = ember_timeline_new(tree, cancellable);
    if (data->timeline && data->search)
      data->hits = ember_timeline_find_hits(data->timeline, data->search->functions);
  }
  g_task_return_boolean(task, TRUE);
}

/* Widgets may look at the old data until they have heard of the new. */
static void
publish(EmberTimeFeed *self, EmberTimeData *data)
{
  EmberTimeData *old = self->data;
  self->data = data;
  g_signal_emit(self, changed_signal, 0);
  g_clear_pointer(&old, release_data);
}

static void
on_computed(GObject *source, GAsyncResult *result, gpointer pointer)
{
  /* A feed cancels its task before it goes away. */
  if (!g_task_propagate_boolean(G_TASK(result), NULL))
    return;
  EmberTimeFeed *self = pointer;
  g_clear_object(&self->cancellable);
  publish(self, g_steal_pointer(&self->pending));
}

static void
cancel(EmberTimeFeed *self)
{
  g_cancellable_cancel(self->cancellable);
  g_clear_object(&self->cancellable);
  g_clear_pointer(&self->pending, release_data);
}

static gboolean
searches_agree(const EmberSearch *a, const EmberSearch *b)
{
  return a && b ? a->flags == b->flags && g_str_equal(a->text, b->text) : a == b;
}

static gboolean
answers(const EmberTimeData *data, const EmberTimeData *wanted)
{
  return data && ember_sampling_agrees(data->tree, wanted->tree) &&
         searches_agree(data->search, wanted->search) && data->function == wanted->function;
}

static void
start(EmberTimeFeed *self, const EmberTimeData *wanted)
{
  EmberTimeData *data = g_atomic_rc_box_new0(EmberTimeData);
  data->tree = g_object_ref(wanted->tree);
  data->search = wanted->search ? ember_search_ref(wanted->search) : NULL;
  data->function = wanted->function;
  if (self->data && self->data->timeline && ember_sampling_agrees(self->data->tree, data->tree))
    data->timeline = ember_timeline_ref(self->data->timeline);

  self->pending = data;
  self->cancellable = g_cancellable_new();
  g_autoptr(GTask) task = g_task_new(NULL, self->cancellable, on_computed, self);
  g_object_set_data(G_OBJECT(task), "kind", GUINT_TO_POINTER(self->kind));
  g_task_set_task_data(task, g_atomic_rc_box_acquire(data), release_data);
  g_task_run_in_thread(task, compute);
}

static void
refresh(EmberTimeFeed *self)
{
  EmberTimeData wanted = {ember_analysis_get_tree(self->analysis), NULL, EMBER_NONE};
  const EmberProfile *profile = wanted.tree ? wanted.tree->profile : NULL;
  if (self->pending && self->pending->tree->profile != profile)
    cancel(self);
  if (self->data && self->data->tree->profile != profile)
    publish(self, NULL);

  EmberTiming needed = self->kind == EMBER_FEED_CHART ? EMBER_TIMING_ORDER : EMBER_TIMING_TIMES;
  if (self->n_watchers == 0 || !profile || profile->timing < needed)
    return;
  if (self->kind != EMBER_FEED_THREADS)
    wanted.search = ember_analysis_get_search(self->analysis);
  if (self->kind == EMBER_FEED_STRIP)
    wanted.function = ember_analysis_get_selected_function(self->analysis);
  if (wanted.function == EMBER_ROOT)
    wanted.function = EMBER_NONE;

  if (answers(self->pending, &wanted))
    return;
  cancel(self);
  if (!answers(self->data, &wanted))
    start(self, &wanted);
}

static void
ember_time_feed_finalize(GObject *object)
{
  EmberTimeFeed *self = EMBER_TIME_FEED(object);
  cancel(self);
  g_clear_pointer(&self->data, release_data);
  g_object_set_data(G_OBJECT(self->analysis), data_keys[self->kind], NULL);
  g_object_unref(self->analysis);
  G_OBJECT_CLASS(ember_time_feed_parent_class)->finalize(object);
}

static void
ember_time_feed_class_init(EmberTimeFeedClass *class)
{
  G_OBJECT_CLASS(class)->finalize = ember_time_feed_finalize;
  changed_signal = g_signal_new("changed", EMBER_TYPE_TIME_FEED, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 0);
}

static void
ember_time_feed_init(EmberTimeFeed *self)
{
}

EmberTimeFeed *
ember_time_feed_obtain(EmberAnalysis *analysis, EmberFeedKind kind)
{
  EmberTimeFeed *self = g_object_get_data(G_OBJECT(analysis), data_keys[kind]);
  if (self)
    return g_object_ref(self);

  self = g_object_new(EMBER_TYPE_TIME_FEED, NULL);
  self->analysis = g_object_ref(analysis);
  self->kind = kind;
  g_object_set_data(G_OBJECT(analysis), data_keys[kind], self);
  static const char *const signals[] = {"tree-changed", "search-changed", "selection-changed"};
  for (guint i = 0; i < G_N_ELEMENTS(signals); i++)
    g_signal_connect_object(analysis, signals[i], G_CALLBACK(refresh), self, G_CONNECT_SWAPPED);
  return self;
}

void
ember_time_feed_watch(EmberTimeFeed *self)
{
  if (self->n_watchers++ == 0)
    refresh(self);
}

void
ember_time_feed_unwatch(EmberTimeFeed *self)
{
  if (--self->n_watchers == 0)
    cancel(self);
}

const EmberTimeData *
ember_time_feed_get_data(EmberTimeFeed *self)
{
  return self->data;
}

EmberTiming
ember_time_feed_get_timing(EmberAnalysis *analysis)
{
  EmberCallTree *tree = ember_analysis_get_tree(analysis);
  return tree ? tree->profile->timing : EMBER_TIMING_NONE;
}
