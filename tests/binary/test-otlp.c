/* OpenTelemetry's profiles. */
#include "tests/binary/ember-test-checks.h"
#include "tests/binary/ember-test-protobuf.h"
#include "tests/support/ember-test-events.h"

static void
test_cut(void)
{
  g_autoptr(EmberProfile) stacks = ember_test_load_file("otlp", "cut-in-stacks.otlp");
  g_autoptr(EmberProfile) samples = ember_test_load_file("otlp", "cut-in-samples.otlp");

  ember_test_assert_stacks(stacks, "cpu", "[cut off] 70\nmain 30\n");
  ember_test_assert_warning(stacks, 0, "cut short");
  ember_test_assert_stacks(samples, "cpu", "main 30\n");
  ember_test_assert_warning(samples, 0, "cut short");

  g_autoptr(GString) strings = ember_test_protobuf_write("1{ } 2{ 5<> 5<cpu> }");
  ember_test_refuse("otlp", (EmberText){strings->str, strings->len - 1}, EMBER_ERROR_MALFORMED,
                    "before its table of stacks");
}

static void
test_version(gconstpointer name)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("otlp", name);

  ember_test_assert_stacks(profile, "cpu", "main;parse 7000\n");
  ember_test_assert_sample_labels(profile,
                                  "service.name=shop tenant=blue\nservice.name=shop tenant=blue\n");
  g_assert_cmpuint(ember_test_get_frame(profile, "parse")->line, ==, 9);
}

/* `resource` is the fields of a ResourceProfiles. Each table's entry 0 is empty. */
static EmberProfile *
load(const char *resource, const char *tables)
{
  g_autofree char *fields =
      g_strdup_printf("1{ %s } 2{ 1{ } 2{ } 3{ } 4{ } 6{ } 7{ } %s 5$ }", resource, tables);
  g_autoptr(GString) bytes = ember_test_protobuf_write(fields);

  return ember_test_load("otlp", (EmberText){bytes->str, bytes->len});
}

#define SAMPLES "1{ 1:'samples' 2:'count' } "
/* Stack 1 is main. */
#define MAIN "3{ 1:'main' } 2{ 3{ 1:1 } } 7{ 1[ 1 ] } "

static void
test_threads(void)
{
  g_autoptr(EmberProfile) profile =
      load("1{ 1{ 1<process.executable.name> 2{ 1<shop> } } 1{ 1<process.pid> 2{ 3:40 } } } "
           "2{ 2{ " SAMPLES "2{ 1:1 2[ 1 2 ] 4[ 3 ] } 2{ 1:1 4[ 4 ] } } }",
           MAIN "6{ 1:'thread.name' 2{ 8:'worker' } } 6{ 1:'thread.id' 2{ 3:41 } }");
  const EmberThread *worker = ember_test_sample_thread(profile, 0);
  const EmberThread *unnamed = ember_test_sample_thread(profile, 1);

  ember_test_assert_stacks(profile, NULL, "main 7\n");
  g_assert_cmpint(profile->metrics[0].unit, ==, EMBER_UNIT_SAMPLES);
  g_assert_cmpstr(worker->name, ==, "worker");
  g_assert_cmpint(worker->pid, ==, 40);
  g_assert_cmpint(worker->tid, ==, 41);
  g_assert_cmpstr(unnamed->name, ==, "shop");
  g_assert_cmpint(unnamed->tid, ==, EMBER_UNKNOWN);
}

static void
test_labels(void)
{
  g_autoptr(EmberProfile) profile =
      load("1{ 1{ 1<process.command_line> 2{ 1<shop --password x> } } "
           "1{ 1<db> 2{ 1<postgres://ann:hunter2@db/shop> } } } "
           "2{ 2{ " SAMPLES "2{ 1:1 3:1 4[ 1 ] } 2{ 1:1 2[ 2 ] 4[ 1 ] } 11[ 1 ] } }",
           MAIN "4{ 1<0123456789abcdef> 2<spanspan> } 6{ 1:'canary' 2{ 2:1 } } "
                "6{ 1:'retries' 2{ 3:2 } }");

  ember_test_assert_sample_labels(profile,
                                  "canary=true db=postgres://db/shop span_id=7370616e7370616e "
                                  "trace_id=30313233343536373839616263646566\n"
                                  "canary=true db=postgres://db/shop retries=2\n");
}

/* Profiles of one type add up, unless their units are of different kinds. */
static void
test_units(void)
{
  g_autoptr(EmberProfile) profile = load("2{ 2{ 1{ 1:'cpu' 2:'milliseconds' } 2{ 1:1 4[ 2 ] } } "
                                         "2{ 1{ 1:'cpu' 2:'nanoseconds' } 2{ 1:1 4[ 5 ] } } "
                                         "2{ 1{ 1:'cpu' 2:'count' } 2{ 1:1 4[ 3 ] } } }",
                                         MAIN);

  ember_test_assert_stacks(profile, "cpu", "main 2000005\n");
  ember_test_assert_stacks(profile, "cpu-count", "main 3\n");
}

static void
test_locations(void)
{
  g_autoptr(EmberProfile) profile =
      load("2{ 2{ " SAMPLES "2{ 1:2 4[ 1 ] } } }",
           MAIN "1{ 1:0x1000 2:0x9000 3:0x200 4:'/lib/libz.so' } 3{ 1:'step' } 3{ 1:'run' } "
                "6{ 1:'profile.frame.type' 2{ 1<jvm> } } "
                "2{ 3{ 1:2 2:7 } 3{ 1:3 2:30 } 4[ 1 ] } 2{ 1:1 2:0x1040 } 7{ 1[ 3 2 1 ] }");

  ember_test_assert_stacks(profile, NULL, "main;run;step;libz.so+0x240 1\n");
  g_assert_cmpint(ember_test_get_frame(profile, "step")->kind, ==, EMBER_KIND_INLINED);
  g_assert_cmpint(ember_test_get_frame(profile, "run")->kind, ==, EMBER_KIND_JAVA);
  g_assert_cmpuint(ember_test_get_frame(profile, "run")->line, ==, 30);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/otlp/cut", test_cut);
  g_test_add_data_func("/otlp/1.8", "shop-1.8.otlp", test_version);
  g_test_add_data_func("/otlp/1.10", "shop-1.10.otlp", test_version);
  g_test_add_func("/otlp/threads", test_threads);
  g_test_add_func("/otlp/labels", test_labels);
  g_test_add_func("/otlp/units", test_units);
  g_test_add_func("/otlp/locations", test_locations);
  return g_test_run();
}
