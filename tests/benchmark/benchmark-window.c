/* Times the real window at 1920×1080 by the wall clock: from each action to the frame that shows
 * its result, the longest that the main loop is held up meanwhile, and starting up. */
#include "app/window/ember-application.h"
#include "app/window/ember-window-main.h"
#include "app/window/ember-window.h"
#include "tests/benchmark/ember-benchmark.h"

#include <locale.h>
#include <unistd.h>

#define N_ROUNDS 11
#define N_START_ROUNDS 31

typedef struct {
  EmberWindow *window;
  EmberDocument *document;
  EmberAnalysis *analysis;
  double last_beat;
  double longest_stall;
} Bench;

static gboolean
beat(gpointer data)
{
  Bench *self = data;
  double now = ember_benchmark_now();

  self->longest_stall = MAX(self->longest_stall, now - self->last_beat);
  self->last_beat = now;
  return G_SOURCE_CONTINUE;
}

static void
set_flag(gboolean *flag)
{
  *flag = TRUE;
}

static void
wait_for_frame(GtkWidget *window)
{
  GdkFrameClock *clock = gtk_widget_get_frame_clock(window);
  gboolean has_painted = FALSE;
  gulong handler =
      g_signal_connect_swapped(clock, "after-paint", G_CALLBACK(set_flag), &has_painted);

  gdk_frame_clock_request_phase(clock, GDK_FRAME_CLOCK_PHASE_PAINT);
  while (!has_painted)
    g_main_context_iteration(NULL, TRUE);
  g_signal_handler_disconnect(clock, handler);
}

static void
wait_for_result(Bench *self)
{
  while (ember_document_get_progress(self->document) || ember_analysis_is_busy(self->analysis))
    g_main_context_iteration(NULL, TRUE);
  wait_for_frame(GTK_WIDGET(self->window));
}

/* Lets what follows an action, such as a side panel's own worker, run out. */
static void
rest(int milliseconds)
{
  gboolean is_over = FALSE;

  g_timeout_add_once(milliseconds, (GSourceOnceFunc)set_flag, &is_over);
  while (!is_over)
    g_main_context_iteration(NULL, TRUE);
}

static void
open_file(Bench *self, const char *location)
{
  g_autoptr(GFile) file = g_file_new_for_commandline_arg(location);

  self->document = ember_window_open(self->window, ember_source_new_for_files(&file, 1, NULL));
  self->analysis = ember_document_get_analysis(self->document);
}

static void
activate(Bench *self, const char *action, const char *target)
{
  gtk_widget_activate_action_variant(GTK_WIDGET(self->window), action,
                                     target ? g_variant_new_string(target) : NULL);
}

typedef void (*Action)(Bench *self, EmberQuery *query, int round);

static void
search(Bench *self, EmberQuery *query, int round)
{
  g_autofree char *typed = g_strndup("requesthandler", round + 1);

  ember_analysis_set_search(self->analysis, typed, 0);
}

static void
filter_thread(Bench *self, EmberQuery *query, int round)
{
  const EmberProfile *profile = ember_analysis_get_profile(self->analysis);

  g_ptr_array_add(query->thread_labels,
                  g_strdup(profile->threads[round % profile->n_threads].label));
}

static void
transform(Bench *self, EmberQuery *query, int round)
{
  const EmberFunctionTable *table = ember_analysis_get_functions(self->analysis);
  g_autofree char *key =
      ember_function_dup_key(&table->tree->profile->functions[table->listed[round]]);

  ember_query_add_transform(query, round % 2 ? EMBER_TRANSFORM_MERGE : EMBER_TRANSFORM_RECURSION,
                            key, TRUE);
}

static void
invert(Bench *self, EmberQuery *query, int round)
{
  query->inverted = round % 2 == 0;
}

static void
choose_range(Bench *self, EmberQuery *query, int round)
{
  gint64 duration = ember_analysis_get_profile(self->analysis)->duration;

  query->range = (EmberRange){TRUE, duration / 40 * round, duration / 40 * (round + 20)};
}

static void
switch_view(Bench *self, EmberQuery *query, int round)
{
  static const char *const views[] = {"call-tree", "functions", "timeline", "graph"};

  activate(self, "document.view", views[round % G_N_ELEMENTS(views)]);
}

static void
reload(Bench *self, EmberQuery *query, int round)
{
  ember_document_reload(self->document);
}

static void
measure(Bench *self, const char *name, Action act)
{
  g_autoptr(GArray) times = ember_benchmark_new_values();
  /* The tab's own, so that no round also changes the order of the frames. */
  g_autoptr(EmberQuery) plain = ember_query_copy(ember_analysis_get_query(self->analysis));

  self->longest_stall = 0;
  for (int round = 0; round < N_ROUNDS; round++) {
    g_autoptr(EmberQuery) query = ember_query_copy(plain);
    double started = ember_benchmark_now(), elapsed;

    act(self, query, round);
    ember_analysis_set_query(self->analysis, query);
    wait_for_result(self);
    elapsed = ember_benchmark_now() - started;
    g_array_append_val(times, elapsed);
    rest(150);
  }
  g_print("  %-16s median %6.1f ms   worst %6.1f ms   longest stall %5.1f ms\n", name,
          ember_benchmark_rank(times, 0.5), ember_benchmark_rank(times, 1), self->longest_stall);

  ember_analysis_set_search(self->analysis, "", 0);
  ember_analysis_set_query(self->analysis, plain);
  activate(self, "document.view", "graph");
  wait_for_result(self);
  rest(150);
}

static void
measure_opening(Bench *self, const char *format)
{
  g_autofree char *input = ember_benchmark_dup_input(format);
  double started;

  open_file(self, input);
  rest(30);
  started = ember_benchmark_now();
  ember_document_cancel(self->document);
  wait_for_result(self);
  g_print("%s\n  %-16s %13.1f ms\n", format, "Cancel", ember_benchmark_now() - started);
  activate(self, "win.close-tab", NULL);
  rest(300);

  self->longest_stall = 0;
  started = ember_benchmark_now();
  open_file(self, input);
  wait_for_result(self);
  started = ember_benchmark_now() - started;
  rest(300);
  g_print("  %-16s %13.1f ms %35s %5.1f ms\n", "open", started, "longest stall",
          self->longest_stall);
}

static void
measure_actions(Bench *self)
{
  guint pulse = g_timeout_add_full(G_PRIORITY_HIGH, 1, beat, self, NULL);

  self->last_beat = ember_benchmark_now();
  measure_opening(self, "folded");
  measure(self, "search", search);
  measure(self, "thread filter", filter_thread);
  measure(self, "transform", transform);
  measure(self, "inversion", invert);
  measure(self, "another view", switch_view);
  measure(self, "reload", reload);
  activate(self, "win.close-tab", NULL);
  measure_opening(self, "perf-script");
  measure(self, "time range", choose_range);
  g_source_remove(pulse);
}

/* All run this same binary, so all pay for the same libraries. */
static void
measure_start(const char *program)
{
  static const char *const modes[] = {"empty", "titled", "graph"};
  static const char *const names[] = {"an empty libadwaita window", "the same with a title",
                                      "the sample's graph"};
  GArray *times[G_N_ELEMENTS(modes)];
  double yardstick;

  for (gsize i = 0; i < G_N_ELEMENTS(modes); i++)
    times[i] = ember_benchmark_new_values();
  for (gsize turn = 0; turn < N_START_ROUNDS * G_N_ELEMENTS(modes); turn++) {
    gsize i = turn % G_N_ELEMENTS(modes);
    EmberRun run = ember_benchmark_run((const char *[]){program, modes[i], NULL});

    if (run.status != 0)
      g_error("The window did not start");
    g_array_append_val(times[i], run.milliseconds);
  }
  yardstick = ember_benchmark_rank(times[0], 0.5);
  for (gsize i = 0; i < G_N_ELEMENTS(modes); i++) {
    double median = ember_benchmark_rank(times[i], 0.5);

    g_print("launch to %-28s %4.0f ms %5.2f ×\n", names[i], median, median / yardstick);
    g_array_unref(times[i]);
  }
}

/* Without a title it shows no text, and loads no font. */
static void
show_empty_window(const char *title)
{
  AdwApplication *application = adw_application_new("org.emberscope.Empty", 0);
  GtkWidget *content, *window;

  g_application_register(G_APPLICATION(application), NULL, NULL);
  content = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
  gtk_box_append(GTK_BOX(content), adw_header_bar_new());
  window = g_object_new(ADW_TYPE_APPLICATION_WINDOW, "application", application, "content", content,
                        "title", title, "default-width", 1280, "default-height", 800, NULL);
  gtk_window_present(GTK_WINDOW(window));
  wait_for_frame(window);
}

static void
exit_with_graph(gpointer data)
{
  GtkApplication *application = GTK_APPLICATION(g_application_get_default());
  Bench bench = {gtk_application_get_windows(application)->data};

  bench.document = ember_document_view_get_document(ember_window_get_view(bench.window));
  bench.analysis = ember_document_get_analysis(bench.document);
  while (!gtk_widget_get_mapped(GTK_WIDGET(bench.window)))
    g_main_context_iteration(NULL, TRUE);
  wait_for_result(&bench);
  _exit(ember_analysis_get_tree(bench.analysis) ? 0 : 1);
}

int
main(int argc, char **argv)
{
  g_autoptr(AdwApplication) application = NULL;
  Bench bench = {0};

  setlocale(LC_CTYPE, "");
  if (argc == 1)
    measure_start(argv[0]);
  if (g_strcmp0(argv[1], "empty") == 0 || g_strcmp0(argv[1], "titled") == 0) {
    show_empty_window(g_str_equal(argv[1], "titled") ? "Empty" : NULL);
    _exit(0);
  }
  if (g_strcmp0(argv[1], "graph") == 0) {
    g_timeout_add_once(0, exit_with_graph, NULL);
    return ember_window_main(2, (char *[]){argv[0], SAMPLE_FILE, NULL});
  }

  application = ember_application_new();
  g_application_register(G_APPLICATION(application), NULL, NULL);
  bench.window = ember_window_new(GTK_APPLICATION(application));
  gtk_window_set_default_size(GTK_WINDOW(bench.window), 1920, 1080);
  open_file(&bench, SAMPLE_FILE);
  gtk_window_present(GTK_WINDOW(bench.window));
  wait_for_result(&bench);
  measure_actions(&bench);
  gtk_window_destroy(GTK_WINDOW(bench.window));
  return 0;
}
