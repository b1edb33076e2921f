/* Times `emberscope export FILE -o out.svg` against a yardstick that only reads the file, and
 * against each peer on PATH. The programs take turns, so that all meet the same machine.
 * The format "ember" is the perf text once it has been saved, against that text.
 * usage: benchmark-commands [FORMAT…] */
#include "tests/benchmark/ember-benchmark.h"

#include <glib/gstdio.h>
#include <locale.h>

#define N_ROUNDS 9
/* A program slower than this is run once. */
#define SLOW_MILLISECONDS 4000
#define TIME_LIMIT "60"
#define TIMED_OUT 124

#define JSON_PARSE                                                                                 \
  "exec node -e 'JSON.parse(require(\"fs\").readFileSync(process.argv[1], \"utf8\"))' \"$1\""

#define SORT "LC_ALL=C exec sort --parallel=1 \"$1\""

/* `script` runs in sh, with the input as $1 and a scratch file as $2. */
typedef struct {
  const char *format; /* NULL for all */
  const char *name;
  const char *needs; /* a program on PATH */
  const char *script;
} Contender;

/* A format's first is its yardstick. */
static const Contender contenders[] = {
    {"perf-script", "wc -l", "wc", "exec wc -l \"$1\""},
    {"folded", "wc -l", "wc", "exec wc -l \"$1\""},
    {"trace-event", "JSON.parse", "node", JSON_PARSE},
    {"cpuprofile", "JSON.parse", "node", JSON_PARSE},
    {"speedscope", "JSON.parse", "node", JSON_PARSE},
    {"pprof", "gzip -dc", "gzip", "exec gzip -dc <\"$1\""},
    {"jfr", "RecordingFile", "java", "exec java -cp \"$1.reader\" ReadRecording \"$1\""},
    {"names", "sort", "sort", SORT},
    {"java-names", "sort", "sort", SORT},
    {"cpp-names", "sort", "sort", SORT},
    {"heaptrack", "heaptrack_print", "heaptrack_print", "exec heaptrack_print \"$1\""},
    {"massif", "ms_print", "ms_print", "exec ms_print \"$1\""},
    {"pstats", "pstats.Stats", "python3",
     "exec python3 -c 'import pstats, sys; pstats.Stats(sys.argv[1])' \"$1\""},
    {"ember", "its perf text", "sh", "exec \"$EMBERSCOPE\" export \"$ORIGINAL\" -o \"$2\""},
    {NULL, "Emberscope", "sh", "exec \"$EMBERSCOPE\" export \"$1\" -o \"$2\""},
    {"perf-script", "inferno", "inferno-flamegraph",
     "inferno-collapse-perf \"$1\" | inferno-flamegraph >\"$2\""},
    {"folded", "inferno", "inferno-flamegraph", "inferno-flamegraph \"$1\" >\"$2\""},
    {"perf-script", "flamegraph.pl", "flamegraph.pl",
     "stackcollapse-perf.pl \"$1\" | flamegraph.pl >\"$2\""},
    {"folded", "flamegraph.pl", "flamegraph.pl", "flamegraph.pl \"$1\" >\"$2\""},
    {"pprof", "pprof -top", "pprof", "exec pprof -symbolize=none -top \"$1\""},
    {"pprof", "go tool pprof -top", "go", "exec go tool pprof -symbolize=none -top \"$1\""},
};

typedef struct {
  const Contender *contender;
  GArray *times;
  EmberRun last;
} Entry;

static void
clear_entry(gpointer entry)
{
  g_array_unref(((Entry *)entry)->times);
}

static GArray *
find_entries(const char *format)
{
  GArray *entries = g_array_new(FALSE, FALSE, sizeof(Entry));

  g_array_set_clear_func(entries, clear_entry);
  for (gsize i = 0; i < G_N_ELEMENTS(contenders); i++) {
    g_autofree char *program = g_find_program_in_path(contenders[i].needs);

    if (program && (!contenders[i].format || g_str_equal(contenders[i].format, format)))
      g_array_append_vals(entries, &(Entry){&contenders[i], ember_benchmark_new_values()}, 1);
  }
  return entries;
}

static void
run_once(Entry *entry, const char *input, const char *output)
{
  const char *argv[] = {"timeout", TIME_LIMIT, "sh",   "-c", entry->contender->script,
                        "sh",      input,      output, NULL};

  if (entry->last.status != 0 || entry->last.milliseconds > SLOW_MILLISECONDS)
    return;
  entry->last = ember_benchmark_run(argv);
  g_array_append_val(entry->times, entry->last.milliseconds);
  g_unlink(output);
}

/* FALSE if Emberscope failed. */
static gboolean
print_entries(GArray *entries)
{
  double yardstick = ember_benchmark_rank(g_array_index(entries, Entry, 0).times, 0.5);
  gboolean is_sound = TRUE;

  for (guint i = 0; i < entries->len; i++) {
    Entry *entry = &g_array_index(entries, Entry, i);
    double median = ember_benchmark_rank(entry->times, 0.5);

    g_print("  %-20s", entry->contender->name);
    if (entry->last.status == 0)
      g_print("%9.0f ms %8.2f × %7.0f MB   median of %u\n", median, median / yardstick,
              entry->last.megabytes, entry->times->len);
    else if (entry->last.status == TIMED_OUT)
      g_print("stopped after " TIME_LIMIT " s\n");
    else
      g_print("failed with status %d\n", entry->last.status);
    is_sound &= entry->contender->format || entry->last.status == 0;
  }
  return is_sound;
}

static gboolean
compare(const char *format, const char *input, const char *output)
{
  g_autoptr(GArray) entries = find_entries(format);
  GStatBuf facts;

  if (!input) {
    g_print("%s: skipped, as it needs a JDK\n", format);
    return TRUE;
  }
  /* The first reading warms the page cache. */
  if (g_stat(input, &facts) != 0 ||
      ember_benchmark_run((const char *[]){"wc", "-l", input, NULL}).status)
    g_error("Cannot read %s", input);
  g_print("%s, %.0f MB\n", format, (double)facts.st_size / 1e6);
  for (guint round = 0; round < N_ROUNDS; round++)
    for (guint i = 0; i < entries->len; i++)
      run_once(&g_array_index(entries, Entry, i), input, output);
  return print_entries(entries);
}

/* It is saved anew each time, as the writer is measured too. */
static gboolean
compare_saved(const char *folder, const char *output)
{
  g_autofree char *original = ember_benchmark_dup_input("perf-script");
  g_autofree char *saved = g_build_filename(folder, "saved.ember", NULL);
  EmberRun run = ember_benchmark_run((const char *[]){
      "sh", "-c", "exec \"$EMBERSCOPE\" export \"$1\" -o \"$2\"", "sh", original, saved, NULL});
  GStatBuf before, after;

  if (run.status != 0 || g_stat(original, &before) != 0 || g_stat(saved, &after) != 0)
    g_error("Cannot save %s", original);
  g_setenv("ORIGINAL", original, TRUE);

  gboolean is_sound = compare("ember", saved, output);
  g_print("  saved in %.0f ms, as 1/%.0f of the text's %.0f MB\n", run.milliseconds,
          (double)before.st_size / (double)after.st_size, (double)before.st_size / 1e6);
  g_unlink(saved);
  return is_sound;
}

int
main(int argc, char **argv)
{
  static const char *const all[] = {"perf-script", "folded",    "trace-event", "cpuprofile",
                                    "speedscope",  "pprof",     "jfr",         "names",
                                    "java-names",  "cpp-names", "ember",       NULL};
  g_autofree char *folder = g_dir_make_tmp("emberscope-benchmark-XXXXXX", NULL);
  g_autofree char *output = g_build_filename(folder, "out.svg", NULL);
  gboolean is_sound = TRUE;

  setlocale(LC_CTYPE, "");
  for (const char *const *format = argc > 1 ? (const char *const *)argv + 1 : all; *format;
       format++) {
    g_autofree char *input =
        g_str_equal(*format, "ember") ? NULL : ember_benchmark_dup_input(*format);

    is_sound &= input ? compare(*format, input, output) : compare_saved(folder, output);
  }
  g_rmdir(folder);
  return is_sound ? 0 : 1;
}
