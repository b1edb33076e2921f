/* Times the real graph in a window of 1920×1080 while it zooms, pans and is hovered over.
 * usage: benchmark-frames [PROFILE]
 *
 * A frame's time runs from its input to the end of painting, less any wait for the frame clock.
 * "graph" is the part up to the finished picture; "whole" adds GTK putting it on screen. */
#include "parsers/loader/ember-loader.h"
#include "tests/benchmark/ember-benchmark.h"
#include "widgets/common/ember-appearance.h"
#include "widgets/graph/ember-graph-view.h"

#include <adwaita.h>
#include <time.h>

#define N_ZOOMS 30
#define N_STEPS 200

typedef struct {
  EmberAnalysis *analysis;
  EmberGraph *graph;
  GRand *random;
  guint n_frames;
  double started;
  double input;
  GArray *graph_times;
  GArray *whole_times;
} Timer;

/* Processor time, which other programs on the machine do not lengthen. */
static double
get_milliseconds(void)
{
  struct timespec now;

  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void
record(Timer *timer, GArray *times)
{
  double elapsed = timer->input + get_milliseconds() - timer->started;

  g_array_append_val(times, elapsed);
}

static void
on_before_paint(Timer *timer)
{
  timer->started = get_milliseconds();
}

/* Has the graph make its picture ahead of GTK, which then finds it cached. */
static void
on_layout(Timer *timer)
{
  g_autoptr(GtkSnapshot) snapshot = gtk_snapshot_new();

  GTK_WIDGET_GET_CLASS(timer->graph)->snapshot(GTK_WIDGET(timer->graph), snapshot);
  record(timer, timer->graph_times);
}

static void
on_after_paint(Timer *timer)
{
  record(timer, timer->whole_times);
  timer->input = 0;
  timer->n_frames++;
}

static void
wait_for_frame(Timer *timer)
{
  guint n_frames = timer->n_frames;

  gdk_frame_clock_request_phase(gtk_widget_get_frame_clock(GTK_WIDGET(timer->graph)),
                                GDK_FRAME_CLOCK_PHASE_LAYOUT);
  while (timer->n_frames == n_frames)
    g_main_context_iteration(NULL, TRUE);
}

static void
settle(Timer *timer)
{
  do
    wait_for_frame(timer);
  while (ember_graph_is_animating(timer->graph) || ember_analysis_is_busy(timer->analysis));
}

static void
print_times(const char *action, const char *part, GArray *times)
{
  g_print("%-6s %-6s median %6.2f ms   95th percentile %6.2f ms   worst %6.2f ms\n", action, part,
          ember_benchmark_rank(times, 0.5), ember_benchmark_rank(times, 0.95),
          ember_benchmark_rank(times, 1));
}

static void
emit(Timer *timer, GType type, const char *signal, double x, double y)
{
  g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(GTK_WIDGET(timer->graph));

  for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
    g_autoptr(GObject) controller = g_list_model_get_item(controllers, i);

    if (G_OBJECT_TYPE(controller) == type)
      g_signal_emit_by_name(controller, signal, x, y);
  }
}

/* In to a frame a few levels deep, and out again. */
static void
zoom(Timer *timer, int step)
{
  EmberViewTree *view_tree = ember_analysis_get_view_tree(timer->analysis);
  EmberBranch *branch = ember_view_tree_get_root(view_tree);

  for (int levels = step % 2 ? 0 : g_rand_int_range(timer->random, 1, 8); levels > 0; levels--) {
    guint32 n_children;
    EmberBranch *children = ember_view_tree_get_children(view_tree, branch, &n_children);

    if (n_children)
      branch = &children[g_rand_int_range(timer->random, 0, (gint32)n_children)];
  }
  ember_analysis_zoom_to(timer->analysis, branch);
}

static void
pan(Timer *timer, int step)
{
  emit(timer, GTK_TYPE_GESTURE_DRAG, step < N_STEPS - 1 ? "drag-update" : "drag-end",
       -20.0 * (step + 1), 0);
}

static void
hover(Timer *timer, int step)
{
  emit(timer, GTK_TYPE_EVENT_CONTROLLER_MOTION, "motion", g_rand_int_range(timer->random, 0, 1920),
       g_rand_int_range(timer->random, 0, gtk_widget_get_height(GTK_WIDGET(timer->graph))));
}

static void
measure(Timer *timer, const char *name, void (*act)(Timer *, int), int n_steps, double span)
{
  ember_analysis_set_viewport(timer->analysis, (EmberViewport){0, span});
  settle(timer);
  g_array_set_size(timer->graph_times, 0);
  g_array_set_size(timer->whole_times, 0);
  for (int step = 0; step < n_steps; step++) {
    double started = get_milliseconds();

    act(timer, step);
    timer->input = get_milliseconds() - started;
    settle(timer);
  }
  print_times(name, "graph", timer->graph_times);
  print_times(name, "whole", timer->whole_times);
}

int
main(int argc, char **argv)
{
  g_autofree char *input = argc > 1 ? g_strdup(argv[1]) : ember_benchmark_dup_input("folded");
  g_autoptr(GFile) file = g_file_new_for_commandline_arg(input);
  g_autoptr(GError) error = NULL;
  g_autoptr(EmberProfile) profile = ember_load_file(file, NULL, NULL, &error);
  g_autoptr(EmberAnalysis) analysis = ember_analysis_new();
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(GArray) graph_times = ember_benchmark_new_values();
  g_autoptr(GArray) whole_times = ember_benchmark_new_values();
  Timer timer = {analysis, .random = random, .graph_times = graph_times,
                 .whole_times = whole_times};
  GtkWidget *view;
  GtkWindow *window;
  GdkFrameClock *clock;

  if (!profile) {
    g_printerr("%s\n", error->message);
    return 1;
  }
  adw_init();
  view = ember_graph_view_new(analysis);
  timer.graph = ember_graph_view_get_graph(EMBER_GRAPH_VIEW(view));
  window = g_object_new(GTK_TYPE_WINDOW, "decorated", FALSE, "default-width", 1920,
                        "default-height", 1080, "child", view, NULL);
  gtk_window_present(window);
  clock = gtk_widget_get_frame_clock(view);
  g_signal_connect_swapped(clock, "before-paint", G_CALLBACK(on_before_paint), &timer);
  g_signal_connect_swapped(clock, "layout", G_CALLBACK(on_layout), &timer);
  g_signal_connect_swapped(clock, "after-paint", G_CALLBACK(on_after_paint), &timer);
  ember_analysis_set_profile(analysis, profile);
  settle(&timer);

  g_print("renderer: %s\n", G_OBJECT_TYPE_NAME(gtk_native_get_renderer(GTK_NATIVE(window))));
  for (int classic = 0; classic < 2; classic++) {
    g_print("%s graph\n", classic ? "classic" : "compact");
    g_object_set(ember_appearance_get_default(), "classic", classic, "color-scheme", "auto", NULL);
    g_rand_set_seed(random, 1);
    measure(&timer, "zoom", zoom, N_ZOOMS, 1);
    measure(&timer, "pan", pan, N_STEPS, 0.25);
    measure(&timer, "hover", hover, N_STEPS, 1);
  }
  gtk_window_destroy(window);
  return 0;
}
