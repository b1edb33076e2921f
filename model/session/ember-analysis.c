/* The object itself: its signals, properties and what is wanted of it. */
#include "model/session/ember-analysis-private.h"

G_DEFINE_FINAL_TYPE(EmberAnalysis, ember_analysis, G_TYPE_OBJECT)

enum {
  PROP_BUSY = 1,
  PROP_RAW_NAMES,
  PROP_CAN_GO_BACK,
  PROP_CAN_GO_FORWARD,
  PROP_CAN_UNDO,
  PROP_CAN_REDO,
};

static guint signals[EMBER_ANALYSIS_N_SIGNALS];

static void
ember_analysis_get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  EmberAnalysis *self = EMBER_ANALYSIS(object);

  switch (id) {
  case PROP_BUSY:
    g_value_set_boolean(value, ember_analysis_is_busy(self));
    break;
  case PROP_RAW_NAMES:
    g_value_set_boolean(value, self->raw_names);
    break;
  case PROP_CAN_GO_BACK:
    g_value_set_boolean(value, self->place > 0);
    break;
  case PROP_CAN_GO_FORWARD:
    g_value_set_boolean(value, self->place + 1 < self->places->len);
    break;
  default:
    g_value_set_boolean(value,
                        ember_analysis_find_other_query(self, id == PROP_CAN_UNDO ? -1 : 1) >= 0);
  }
}

static void
ember_analysis_set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  EMBER_ANALYSIS(object)->raw_names = g_value_get_boolean(value);
}

static void
ember_analysis_finalize(GObject *object)
{
  EmberAnalysis *self = EMBER_ANALYSIS(object);

  ember_job_runner_clear(&self->tree_jobs);
  ember_job_runner_clear(&self->search_jobs);
  g_clear_object(&self->profile);
  g_clear_object(&self->baseline);
  g_clear_pointer(&self->search, ember_search_unref);
  g_clear_pointer(&self->steps, g_array_unref);
  g_clear_error(&self->search_error);
  g_clear_pointer(&self->note_map, ember_note_map_free);
  g_ptr_array_unref(self->notes);
  ember_result_clear(&self->shown);
  ember_query_free(self->query);
  g_ptr_array_unref(self->places);
  g_free(self->search_text);

  G_OBJECT_CLASS(ember_analysis_parent_class)->finalize(object);
}

static void
ember_analysis_class_init(EmberAnalysisClass *klass)
{
  static const char *const properties[] = {
      [PROP_BUSY] = "busy",
      [PROP_RAW_NAMES] = "raw-names",
      [PROP_CAN_GO_BACK] = "can-go-back",
      [PROP_CAN_GO_FORWARD] = "can-go-forward",
      [PROP_CAN_UNDO] = "can-undo",
      [PROP_CAN_REDO] = "can-redo",
  };
  static const char *const plain_signals[] = {
      [EMBER_ANALYSIS_TREE_CHANGED] = "tree-changed",
      [EMBER_ANALYSIS_QUERY_CHANGED] = "query-changed",
      [EMBER_ANALYSIS_ZOOM_CHANGED] = "zoom-changed",
      [EMBER_ANALYSIS_SELECTION_CHANGED] = "selection-changed",
      [EMBER_ANALYSIS_SEARCH_CHANGED] = "search-changed",
      [EMBER_ANALYSIS_REVEALED] = "revealed",
      [EMBER_ANALYSIS_HIGHLIGHT_CHANGED] = "highlight-changed",
      [EMBER_ANALYSIS_NOTES_CHANGED] = "notes-changed",
  };
  GObjectClass *object_class = G_OBJECT_CLASS(klass);

  object_class->get_property = ember_analysis_get_property;
  object_class->set_property = ember_analysis_set_property;
  object_class->finalize = ember_analysis_finalize;

  for (guint id = 1; id < G_N_ELEMENTS(properties); id++) {
    GParamFlags access = id == PROP_RAW_NAMES ? G_PARAM_READWRITE : G_PARAM_READABLE;

    g_object_class_install_property(
        object_class, id,
        g_param_spec_boolean(properties[id], NULL, NULL, FALSE, access | G_PARAM_STATIC_STRINGS));
  }
  for (guint id = 0; id < G_N_ELEMENTS(plain_signals); id++)
    signals[id] = g_signal_new(plain_signals[id], EMBER_TYPE_ANALYSIS, G_SIGNAL_RUN_LAST, 0, NULL,
                               NULL, NULL, G_TYPE_NONE, 0);
  signals[EMBER_ANALYSIS_FAILED] = g_signal_new("failed", EMBER_TYPE_ANALYSIS, G_SIGNAL_RUN_LAST, 0,
                                                NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_ERROR);
}

static void
ember_analysis_init(EmberAnalysis *self)
{
  self->query = ember_query_new();
  self->notes = ember_notes_new();
  self->viewport = (EmberViewport){0, 1};
  self->highlight = EMBER_NONE;
  ember_analysis_init_history(self);
}

EmberAnalysis *
ember_analysis_new(void)
{
  return g_object_new(EMBER_TYPE_ANALYSIS, NULL);
}

void
ember_analysis_emit(EmberAnalysis *self, EmberAnalysisSignal signal)
{
  g_signal_emit(self, signals[signal], 0);
}

void
ember_analysis_set_profile(EmberAnalysis *self, EmberProfile *profile)
{
  g_return_if_fail(EMBER_IS_PROFILE(profile));

  if (g_set_object(&self->profile, profile))
    ember_analysis_update_tree(self, TRUE);
}

void
ember_analysis_set_baseline(EmberAnalysis *self, EmberProfile *baseline)
{
  if (g_set_object(&self->baseline, baseline))
    ember_analysis_update_tree(self, TRUE);
}

EmberProfile *
ember_analysis_get_profile(EmberAnalysis *self)
{
  return self->profile;
}

EmberProfile *
ember_analysis_get_baseline(EmberAnalysis *self)
{
  return self->baseline;
}

EmberCallTree *
ember_analysis_get_tree(EmberAnalysis *self)
{
  return self->shown.tree;
}

EmberViewTree *
ember_analysis_get_view_tree(EmberAnalysis *self)
{
  return self->shown.view_tree;
}

EmberFunctionTable *
ember_analysis_get_functions(EmberAnalysis *self)
{
  return self->shown.functions;
}

EmberHotspots *
ember_analysis_get_hotspots(EmberAnalysis *self)
{
  return self->shown.hotspots;
}

EmberFunctionId
ember_analysis_get_highlight(EmberAnalysis *self)
{
  return self->highlight;
}

void
ember_analysis_set_highlight(EmberAnalysis *self, EmberFunctionId function)
{
  if (self->highlight == function)
    return;
  self->highlight = function;
  ember_analysis_emit(self, EMBER_ANALYSIS_HIGHLIGHT_CHANGED);
}

gboolean
ember_analysis_is_busy(EmberAnalysis *self)
{
  return ember_job_runner_is_busy(&self->tree_jobs) || ember_job_runner_is_busy(&self->search_jobs);
}

const char *
ember_analysis_get_name(EmberAnalysis *self, EmberFunctionId function)
{
  const EmberFunction *functions = self->shown.tree->profile->functions;

  return self->raw_names ? functions[function].symbol : functions[function].name;
}

gboolean
ember_analysis_get_raw_names(EmberAnalysis *self)
{
  return self->raw_names;
}

const EmberQuery *
ember_analysis_get_query(EmberAnalysis *self)
{
  return self->query;
}

void
ember_analysis_want_query(EmberAnalysis *self, EmberQuery *query, gboolean interrupt)
{
  g_autoptr(EmberQuery) old = self->query;

  self->query = query;
  if (ember_query_equal(old, query))
    return;
  ember_analysis_update_tree(self, interrupt);
  ember_analysis_emit(self, EMBER_ANALYSIS_QUERY_CHANGED);
}

void
ember_analysis_preview_query(EmberAnalysis *self, const EmberQuery *query)
{
  ember_analysis_want_query(self, ember_query_copy(query), FALSE);
}

void
ember_analysis_set_search(EmberAnalysis *self, const char *text, EmberSearchFlags flags)
{
  char *wanted = text && *text ? g_strdup(text) : NULL;
  gboolean is_same = g_strcmp0(wanted, self->search_text) == 0 && flags == self->search_flags;

  g_free(self->search_text);
  self->search_text = wanted;
  self->search_flags = flags;
  if (!is_same)
    ember_analysis_update_search(self);
}

EmberSearch *
ember_analysis_get_search(EmberAnalysis *self)
{
  return self->search;
}

const GError *
ember_analysis_get_search_error(EmberAnalysis *self)
{
  return self->search_error;
}
