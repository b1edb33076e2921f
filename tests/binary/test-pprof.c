/* pprof's protocol buffer, from a small writer. */
#include "tests/binary/ember-test-checks.h"
#include "tests/binary/ember-test-protobuf.h"
#include "tests/support/ember-test-profiles.h"

static GString *
write_profile(const char *fields)
{
  g_autofree char *whole = g_strconcat(fields, " 6$", NULL);
  return ember_test_protobuf_write(whole);
}

static EmberProfile *
load(const char *fields)
{
  g_autoptr(GString) bytes = write_profile(fields);
  return ember_test_load("pprof", (EmberText){bytes->str, bytes->len});
}

static void
refuse(const char *fields, EmberError code, const char *words)
{
  g_autoptr(GString) bytes = write_profile(fields);
  ember_test_refuse("pprof", (EmberText){bytes->str, bytes->len}, code, words);
}

#define SAMPLES "1{ 1:'samples' 2:'count' } "
/* Locations 1, 2 and 3 are in main, work and leaf. */
#define CODE                                                                                       \
  "4{ 1:1 4{ 1:1 } } 4{ 1:2 4{ 1:2 } } 4{ 1:3 4{ 1:3 } } "                                         \
  "5{ 1:1 2:'main' } 5{ 1:2 2:'work(int)' } 5{ 1:3 2:'leaf' } "

static void
test_file(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("pprof", "mill.pb");

  ember_test_assert_stacks(profile, NULL, "main;grind;mix 30000000\nmain;mill+0x1234 10000000\n");
  ember_test_assert_note(profile, "A mill at work");
}

static void
test_types(void)
{
  g_autoptr(EmberProfile) profile =
      load(SAMPLES "1{ 1:'wall' 2:'milliseconds' } 1{ 1:'space' 2:'kB' } 1{ 1:'wall' 2:'laps' } "
                   "14:'space' 2{ 1[ 2 1 ] 2[ 1 2 3 4 ] } 2{ 1:2 1:1 2:1 2:-5 2:0 2:0 } " CODE);

  ember_test_assert_stacks(profile, NULL, "main;work(int) 3072\n");
  g_assert_cmpint(profile->metrics[0].unit, ==, EMBER_UNIT_SAMPLES);
  g_assert_cmpint(profile->metrics[1].total, ==, -3000000);
  g_assert_cmpint(profile->metrics[2].unit, ==, EMBER_UNIT_BYTES);
  g_assert_cmpstr(ember_test_metric(profile, "wall-4")->label, ==, "laps");
}

static void
test_locations(void)
{
  g_autoptr(EmberProfile) profile =
      load("9:1700000000 4{ 1:900 2:7 4{ 1:41 2:12 } 4{ 1:40 2:30 } } 4{ 1:5 2:7 3:0x5010 } "
           "4{ 1:6 3:0x99 } 3{ 1:7 2:0x5000 4:0x200 5:'/lib/libx.so' } "
           "5{ 1:41 2:'inner' 4:'x.h' } 5{ 1:40 2:'_Z5outerv' 3:'_Z5outerv' } "
           "2{ 1[ 6 5 900 ] 2:1 } " SAMPLES);

  ember_test_assert_stacks(profile, NULL, "outer();inner;libx.so+0x210;0x99 1\n");
  g_assert_cmpstr(ember_test_get_function(profile, "inner")->module, ==, "libx.so");
  g_assert_cmpuint(ember_test_get_frame(profile, "inner")->kind, ==, EMBER_KIND_INLINED);
  g_assert_cmpuint(ember_test_get_frame(profile, "outer()")->kind, ==, EMBER_KIND_UNKNOWN);
  g_assert_cmpuint(ember_test_get_frame(profile, "outer()")->line, ==, 30);
  ember_test_assert_note(profile, "no symbol");
}

static void
test_drop_frames(void)
{
  g_autoptr(EmberProfile) profile =
      load(SAMPLES CODE "7:'work|l.*' 8:'leaf' 4{ 1:4 4{ 1:2 } 4{ 1:3 } } "
                        "2{ 1[ 3 2 1 ] 2:1 } 2{ 1[ 3 2 ] 2:2 } 2{ 1[ 1 4 1 ] 2:4 }");
  g_autoptr(EmberProfile) invalid = load(SAMPLES CODE "7:'(' 2{ 1[ 2 1 ] 2:1 }");
  g_autoptr(EmberProfile) slow =
      load(SAMPLES "7:'(a|aa)+' 2{ 1:1 2:1 } 4{ 1:1 4{ 1:1 } } "
                   "5{ 1:1 2:'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaab' }");

  ember_test_assert_stacks(profile, NULL, "main 1\nmain;leaf 4\nwork(int);leaf 2\n");
  ember_test_assert_stacks(invalid, NULL, "main;work(int) 1\n");
  ember_test_assert_warning(invalid, 0, "frames to drop");
  ember_test_assert_warning(slow, 0, "frames to drop");
}

static gint64
weigh_where(EmberProfile *profile, const char *condition)
{
  g_autoptr(EmberQuery) query = ember_query_new();

  g_ptr_array_add(query->where, g_strdup(condition));
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, query);
  return ember_call_tree_get_total(tree);
}

static void
test_labels(void)
{
  g_autoptr(EmberProfile) profile =
      load(SAMPLES CODE "2{ 1:1 2:1 3{ 1:'thread name' 2:'pool' } 3{ 1:'thread_id' 2:'12' } "
                        "3{ 1:'pid' 3:10 } 3{ 1:'comm' 2:'mill' } } "
                        "2{ 1:1 2:1 3{ 1:'stage' 2:'parse' } 3{ 1:'size' 3:64 4:'bytes' } } "
                        "2{ 1:1 2:1 3{ 1:'size' 3:64 4:'bytes' } 3{ 1:'stage' 2:'parse' } } "
                        "2{ 1:1 2:1 } 2{ 1:1 2:1 3{ 1:'tid' 3:12 } 3{ 1:'stage' 2:'link' } }");
  const EmberThread *pool = ember_test_sample_thread(profile, 0);

  g_assert_cmpstr(pool->name, ==, "pool");
  g_assert_cmpstr(pool->process, ==, "mill");
  g_assert_cmpint(pool->tid, ==, 12);
  g_assert_cmpint(pool->origin, ==, EMBER_THREAD_RECORDED);
  g_assert_false(ember_thread_is_real(ember_test_sample_thread(profile, 1)));
  g_assert_cmpuint(profile->sample_labels[1], ==, profile->sample_labels[2]);
  g_assert_cmpuint(profile->sample_labels[3], ==, 0);
  g_assert_cmpint(weigh_where(profile, "size=64"), ==, 2);
  g_assert_cmpint(weigh_where(profile, "stage!=parse"), ==, 3);
  g_assert_cmpint(weigh_where(profile, "thread name=pool"), ==, 1);
  g_assert_cmpint(weigh_where(profile, "thread=12"), ==, 2);
}

static void
test_grouping(void)
{
  g_autoptr(EmberProfile) profile =
      load(SAMPLES CODE "13:'emberscope.grouping=process' 2{ 1:1 2:1 3{ 1:'pid' 3:10 } }");

  g_assert_cmpint(profile->default_grouping, ==, EMBER_GROUP_PROCESS);
  g_assert_cmpuint(profile->notes->len, ==, 0);
}

static void
test_unique_labels(void)
{
  g_autoptr(GString) fields = g_string_new(SAMPLES CODE);

  for (int i = 1; i <= 1100; i++)
    g_string_append_printf(fields, "2{ 1:1 2:1 3{ 1:'span' 3:%d } 3{ 1:'end_timestamp_ns' 3:%d } }",
                           i, 1000 * i);

  g_autoptr(EmberProfile) profile = load(fields->str);
  g_assert_cmpuint(profile->n_threads, ==, 1);
  g_assert_cmpint(profile->sample_time[2], ==, 2000);
  g_assert_cmpint(weigh_where(profile, "span=1100"), ==, 1);
  g_assert_cmpuint(profile->warnings->len, ==, 0);
}

static void
test_damage(void)
{
  g_autoptr(EmberProfile) profile =
      load(SAMPLES CODE "2{ 1[ 77 1 ] 2:1 } 2{ 1:1 2[ 1 2 ] } 2{ 1:1 }");
  g_autoptr(GString) bytes = write_profile(SAMPLES CODE "2{ 1[ 2 1 ] 2:1 } 13:'the last string'");
  g_autoptr(EmberProfile) cut = ember_test_load("pprof", (EmberText){bytes->str, bytes->len - 3});

  ember_test_assert_stacks(profile, NULL, "main;[unknown] 1\n");
  ember_test_assert_warning(profile, 0, "Skipped the sample");
  ember_test_assert_warning(profile, 0, "does not hold");
  ember_test_assert_stacks(cut, NULL, "main;work(int) 1\n");
  ember_test_assert_warning(cut, 0, "cut short");
  ember_test_refuse(NULL, (EmberText){bytes->str, 40}, EMBER_ERROR_MALFORMED, "cut short");
}

static void
test_refusals(void)
{
  refuse(CODE, EMBER_ERROR_MALFORMED, "no sample types");
  refuse("6{ 1:1 }", EMBER_ERROR_MALFORMED, "first string");
  refuse(SAMPLES CODE, EMBER_ERROR_EMPTY, "");
  refuse("1{ 1:'wall' 2:'hours' } 2{ 1:1 2:9000000000 } " CODE, EMBER_ERROR_LIMIT, "too large");
}

static void
test_measures(void)
{
  static const struct {
    const char *types, *first, *second;
  } cases[] = {
      {SAMPLES "1{ 1:'cpu' 2:'nanoseconds' } ", "cpu", "cpu"},
      {SAMPLES "1{ 1:'page-faults' 2:'count' } 11{ 1:'cpu' } ", "page-faults", "page-faults"},
      {SAMPLES "1{ 1:'time' 2:'nanoseconds' } 11{ 1:'wallclock' } ", "wall", "wall"},
      {SAMPLES "1{ 1:'time' 2:'nanoseconds' } ", "", ""},
      {"1{ 1:'contentions' 2:'count' } 1{ 1:'delay' 2:'nanoseconds' } ", "locks", "locks"},
      {"1{ 1:'alloc_space' 2:'bytes' } 1{ 1:'inuse_space' 2:'bytes' } ", "allocated", "in use"},
      {"1{ 1:'alloc_heap' 2:'bytes' } 1{ 1:'alloc_gpu' 2:'bytes' } ", "allocated", "alloc_gpu"},
      {SAMPLES "1{ 1:'cpu' 2:'ns' } 13:'emberscope.measure=wall' ", "wall", "cpu"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *fields = g_strconcat(cases[i].types, CODE "2{ 1:1 2[ 1 2 ] }", NULL);
    g_autoptr(EmberProfile) profile = load(fields);

    g_assert_cmpstr(profile->metrics[0].measure, ==, cases[i].first);
    g_assert_cmpstr(profile->metrics[1].measure, ==, cases[i].second);
  }
}

static void
test_units(void)
{
  static const struct {
    const char *unit;
    gint64 total;
  } cases[] = {{"\u00b5s", 2000},         {"\u03bcs", 2000}, {"ms", 2000000},  {"secs", 2000000000},
               {"days", 172800000000000}, {"KBYTES", 2048},  {"TB", 2LL << 40}};

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *fields =
        g_strdup_printf("1{ 1:'cost' 2:'%s' } 2{ 1:1 2:2 } " CODE, cases[i].unit);
    g_autoptr(EmberProfile) profile = load(fields);

    g_assert_cmpint(profile->metrics[0].total, ==, cases[i].total);
  }
}

static void
test_joined(void)
{
  g_autoptr(GString) first = write_profile(SAMPLES CODE "2{ 1:1 2:1 }");
  g_autoptr(GString) second = write_profile("2{ 1:2 2:5 } " CODE "1{ 1:'cpu' 2:'ms' }");
  g_autoptr(GBytes) zipped = ember_test_gzip((EmberText){first->str, first->len});
  EmberText member = ember_test_bytes_text(zipped);
  g_autoptr(GString) members = g_string_new_len(member.data, (gssize)member.length);

  g_string_append_len(members, member.data, (gssize)member.length);
  ember_test_refuse(NULL, (EmberText){members->str, members->len}, EMBER_ERROR_MALFORMED, "joined");
  g_string_append_len(first, second->str, (gssize)second->len);
  ember_test_refuse(NULL, (EmberText){first->str, first->len}, EMBER_ERROR_MALFORMED, "joined");
}

static void
test_difference(void)
{
  g_autoptr(EmberProfile) profile =
      load(SAMPLES "1{ 1:'cpu' 2:'us' } " CODE "2{ 1[ 2 1 ] 2[ 3 30 ] } "
                   "2{ 1[ 2 1 ] 2[ -2 -20 ] 3{ 1:'pprof::base' 2:'true' } }");

  ember_test_assert_stacks(profile, NULL, "main;work(int) 30000\n");
  ember_test_assert_stacks(profile, "before-samples", "main;work(int) 2\n");
  g_assert_cmpstr(profile->metrics[profile->baseline_metric].name, ==, "before");
  g_assert_cmpint(profile->metrics[profile->baseline_metric].total, ==, 20000);
  g_assert_cmpuint(profile->n_threads, ==, 1);
}

static void
test_functions_without_ids(void)
{
  g_autoptr(EmberProfile) profile =
      load(SAMPLES "4{ 1:1 4{ 1:1 } } 4{ 1:2 4{ 1:2 } } 5{ 2:'main' } 5{ 2:'leaf' } "
                   "2{ 1[ 2 1 ] 2:1 }");

  ember_test_assert_stacks(profile, NULL, "main;leaf 1\n");
  ember_test_assert_warning(profile, 0, "no ids");
}

static void
test_command_in_comment(void)
{
  g_autoptr(EmberProfile) profile =
      load(SAMPLES CODE "2{ 1:1 2:1 } 13:'perf-command:/usr/bin/perf record ./mill hunter2'");

  g_assert_cmpstr(profile->notes->pdata[0], ==, "perf-command:perf");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/pprof/file", test_file);
  g_test_add_func("/pprof/types", test_types);
  g_test_add_func("/pprof/locations", test_locations);
  g_test_add_func("/pprof/drop-frames", test_drop_frames);
  g_test_add_func("/pprof/labels", test_labels);
  g_test_add_func("/pprof/grouping", test_grouping);
  g_test_add_func("/pprof/unique-labels", test_unique_labels);
  g_test_add_func("/pprof/damage", test_damage);
  g_test_add_func("/pprof/refusals", test_refusals);
  g_test_add_func("/pprof/measures", test_measures);
  g_test_add_func("/pprof/units", test_units);
  g_test_add_func("/pprof/joined", test_joined);
  g_test_add_func("/pprof/difference", test_difference);
  g_test_add_func("/pprof/functions-without-ids", test_functions_without_ids);
  g_test_add_func("/pprof/command-in-comment", test_command_in_comment);
  return g_test_run();
}
