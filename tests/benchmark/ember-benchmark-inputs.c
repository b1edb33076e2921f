/* Large inputs, for when none are given: a seeded random call tree in each format, stacks whose
 * names are all distinct, and a real recording of javac. */
#include "tests/benchmark/ember-benchmark.h"

#include <glib/gstdio.h>
#include <stdio.h>

#define N_FUNCTIONS 20000
#define N_THREADS 32
#define DEEPEST 120
#define N_DISTINCT_NAMES 1000000
/* With small buffers for allocation, that is about 1.4 million events and 40 seconds. */
#define COMPILED_MEGABYTES "4400"

typedef struct {
  guint parent;
  guint function;
  guint depth; /* 0 for a thread's own node */
  guint thread;
} Node;

typedef struct {
  GArray *nodes;   /* the first N_THREADS are the threads */
  GArray *samples; /* of node indexes */
  GPtrArray *names;
} Tree;

static const Node *
get_node(const Tree *tree, guint index)
{
  return &g_array_index(tree->nodes, Node, index);
}

/* A new stack leaves an old one a few frames below its leaf, as real ones do. */
static guint
branch_off(Tree *tree, GRand *random, guint index)
{
  for (int up = g_rand_int_range(random, 0, 32); up > 0 && get_node(tree, index)->depth > 0; up--)
    index = get_node(tree, index)->parent;
  for (int down = g_rand_int_range(random, 1, 40); down > 0; down--) {
    Node parent = *get_node(tree, index);
    Node child = {index, g_rand_int_range(random, 0, N_FUNCTIONS), parent.depth + 1, parent.thread};

    if (child.depth > DEEPEST)
      break;
    index = g_array_append_val(tree->nodes, child)->len - 1;
  }
  return index;
}

static Tree
grow_tree(guint n_samples)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  Tree tree = {g_array_new(FALSE, FALSE, sizeof(Node)), g_array_new(FALSE, FALSE, sizeof(guint)),
               g_ptr_array_new_with_free_func(g_free)};

  for (guint i = 0; i < N_FUNCTIONS; i++)
    g_ptr_array_add(tree.names,
                    g_strdup_printf("org/example/layer%u/part%u/RequestHandler%u.step%u", i % 7,
                                    i % 53, i / 16, i % 16));
  for (guint i = 0; i < N_THREADS; i++)
    g_array_append_vals(tree.nodes, &(Node){.thread = i}, 1);
  for (guint i = 0; i < n_samples; i++) {
    guint leaf =
        i < N_THREADS ? i : g_array_index(tree.samples, guint, g_rand_int_range(random, 0, i));

    if (i < N_THREADS || g_rand_int_range(random, 0, 5) == 0)
      leaf = branch_off(&tree, random, leaf);
    g_array_append_val(tree.samples, leaf);
  }
  return tree;
}

/* Fills `path` with the stack's names, outermost first, and returns how many there are. */
static guint
name_stack(const Tree *tree, guint index, const char **path)
{
  for (const Node *node = get_node(tree, index); node->depth > 0;
       node = get_node(tree, node->parent))
    path[node->depth - 1] = tree->names->pdata[node->function];
  return get_node(tree, index)->depth;
}

static void
write_folded_sample(FILE *out, guint sample, guint thread, const char **path, guint depth)
{
  fprintf(out, "worker-%u", thread);
  for (guint i = 0; i < depth; i++)
    fprintf(out, ";%s", path[i]);
  fprintf(out, " 1\n");
}

static void
write_perf_sample(FILE *out, guint sample, guint thread, const char **path, guint depth)
{
  fprintf(out, "worker-%u 100/%u %u.%03u000: 1000000 cpu-clock:\n", thread, 101 + thread,
          sample / 1000, sample % 1000);
  while (depth-- > 0)
    fprintf(out, "\t    7f3a10001000 %s+0x1d (/opt/app/libapp.so)\n", path[depth]);
  fprintf(out, "\n");
}

static void
write_trace_sample(FILE *out, guint sample, guint thread, const char **path, guint depth)
{
  for (guint i = 0; i < depth; i++)
    fprintf(out, "%s{\"name\":\"%s\",\"ph\":\"X\",\"ts\":%u,\"dur\":%u,\"pid\":1,\"tid\":%u}\n",
            sample || i ? "," : "[", path[i], sample * 1000, 1000 - i, thread);
}

static void
write_cpuprofile(FILE *out, const Tree *tree)
{
  fprintf(out, "{\"nodes\":[{\"id\":1,\"callFrame\":{\"functionName\":\"(root)\"}}");
  for (guint i = 0; i < tree->nodes->len; i++) {
    const Node *node = get_node(tree, i);

    fprintf(out,
            ",{\"id\":%u,\"parent\":%u,\"callFrame\":{\"functionName\":\"%s\",\"scriptId\":\"1\","
            "\"url\":\"file:///app/main.js\",\"lineNumber\":%u,\"columnNumber\":0}}",
            i + 2, node->depth ? node->parent + 2 : 1, (char *)tree->names->pdata[node->function],
            node->function);
  }
  fprintf(out, "],\"startTime\":0,\"endTime\":%u000,\"samples\":[", tree->samples->len);
  for (guint i = 0; i < tree->samples->len; i++)
    fprintf(out, "%s%u", i ? "," : "", g_array_index(tree->samples, guint, i) + 2);
  fprintf(out, "],\"timeDeltas\":[0");
  for (guint i = 1; i < tree->samples->len; i++)
    fprintf(out, ",1000");
  fprintf(out, "]}\n");
}

typedef struct {
  const char *format;
  guint n_samples;
  void (*write_sample)(FILE *, guint, guint, const char **, guint); /* NULL for a cpuprofile */
  const char *ending;
  gboolean is_converted; /* written as folded stacks, then exported */
} Recipe;

static const Recipe recipes[] = {
    {"perf-script", 100000, write_perf_sample, ""},
    {"folded", 70000, write_folded_sample, ""},
    {"trace-event", 35000, write_trace_sample, "]"},
    {"cpuprofile", 70000, NULL, ""},
    {"speedscope", 300000, write_folded_sample, "", TRUE},
    {"pprof", 500000, write_folded_sample, "", TRUE},
};

static void
write_input(const Recipe *recipe, const char *path)
{
  Tree tree = grow_tree(recipe->n_samples);
  FILE *out = fopen(path, "we");
  const char *stack[DEEPEST];

  if (!out)
    g_error("Cannot write %s", path);
  if (!recipe->write_sample)
    write_cpuprofile(out, &tree);
  for (guint i = 0; recipe->write_sample && i < recipe->n_samples; i++) {
    guint leaf = g_array_index(tree.samples, guint, i);

    recipe->write_sample(out, i, get_node(&tree, leaf)->thread, stack,
                         name_stack(&tree, leaf, stack));
  }
  if (fputs(recipe->ending, out) == EOF || fclose(out) != 0)
    g_error("Cannot write %s", path);
  g_array_unref(tree.nodes);
  g_array_unref(tree.samples);
  g_ptr_array_unref(tree.names);
}

static void
make_input(const Recipe *recipe, const char *path)
{
  g_autofree char *draft = g_strconcat(path, ".draft", NULL);
  const char *convert[] = {g_getenv("EMBERSCOPE"), "export", draft, "--to",
                           recipe->format,         "-o",     path,  NULL};

  write_input(recipe, draft);
  if (recipe->is_converted ? ember_benchmark_run(convert).status != 0 : g_rename(draft, path) != 0)
    g_error("Cannot make %s", path);
  g_unlink(draft);
}

static void
write_plain_name(FILE *out, guint number)
{
  fprintf(out, "main;f%u 1\n", number);
}

static void
write_java_name(FILE *out, guint number)
{
  fprintf(out, "java/lang/Thread.run;org/example/layer%u/part%u/Handler%u.step%u 1\n", number % 7,
          number % 53, number / 16, number % 16);
}

static void
write_cpp_name(FILE *out, guint number)
{
  fprintf(out, "main;_ZN5shop%u7Handler10step%06uEi 1\n", number % 7, number);
}

static void
make_names(void (*write_name)(FILE *, guint), const char *path)
{
  g_autofree char *draft = g_strconcat(path, ".draft", NULL);
  FILE *out = fopen(draft, "we");

  for (guint i = 0; out && i < N_DISTINCT_NAMES; i++)
    write_name(out, i);
  if (!out || fclose(out) != 0 || g_rename(draft, path) != 0)
    g_error("Cannot make %s", path);
}

static void
record_javac(const char *path)
{
  g_autofree char *draft = g_strconcat(path, ".draft", NULL);
  g_autofree char *recording = g_strconcat(
      "-XX:StartFlightRecording:maxsize=0,settings=profile,jdk.ExecutionSample#period=1ms,"
      "jdk.ObjectAllocationInNewTLAB#enabled=true,jdk.ObjectAllocationOutsideTLAB#enabled=true,"
      "filename=",
      draft, NULL);
  g_autofree char *source = g_build_filename(WORKLOADS, "Compile.java", NULL);
  const char *argv[] = {"java",
                        "-XX:TLABSize=4k",
                        "-XX:-ResizeTLAB",
                        "-XX:FlightRecorderOptions:stackdepth=512",
                        recording,
                        source,
                        COMPILED_MEGABYTES,
                        NULL};

  if (ember_benchmark_run(argv).status != 0 || g_rename(draft, path) != 0)
    g_error("Cannot record %s", path);
}

/* Compiles the yardstick into the folder `path`.reader. FALSE if there is no JDK to do that. */
static gboolean
compile_jfr_reader(const char *path)
{
  g_autofree char *folder = g_strconcat(path, ".reader", NULL);
  g_autofree char *source = g_build_filename(WORKLOADS, "ReadRecording.java", NULL);

  return ember_benchmark_run((const char *[]){"javac", "-d", folder, source, NULL}).status == 0;
}

char *
ember_benchmark_dup_input(const char *format)
{
  static const struct {
    const char *format;
    void (*write_name)(FILE *, guint);
  } names[] = {
      {"names", write_plain_name}, {"java-names", write_java_name}, {"cpp-names", write_cpp_name}};
  const char *given = g_getenv("EMBER_BENCHMARK_INPUTS");
  const char *folder = given ? given : "benchmark-inputs";
  g_autofree char *path = g_build_filename(folder, format, NULL);

  g_mkdir_with_parents(folder, 0755);
  if (g_str_equal(format, "jfr") && !compile_jfr_reader(path))
    return NULL;
  if (g_file_test(path, G_FILE_TEST_EXISTS))
    return g_steal_pointer(&path);

  if (g_str_equal(format, "jfr"))
    record_javac(path);
  for (gsize i = 0; i < G_N_ELEMENTS(recipes); i++)
    if (g_str_equal(recipes[i].format, format))
      make_input(&recipes[i], path);
  for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
    if (g_str_equal(names[i].format, format))
      make_names(names[i].write_name, path);
  return g_steal_pointer(&path);
}
