/* GDB's backtraces. */
#include "tests/binary/ember-test-checks.h"

static void
test_all_threads(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("gdb", "all-threads.txt");

  ember_test_assert_stacks(profile, NULL,
                           "clone;(anonymous namespace)::run;std::function<void ()>::operator()() "
                           "const;<signal handler called>;?? 1\nmain;turn;grind 1\n");
  g_assert_cmpuint(profile->warnings->len, ==, 0);
  g_assert_cmpstr(ember_test_sample_thread(profile, 0)->name, ==, "pool (2)");
  g_assert_cmpint(ember_test_sample_thread(profile, 0)->tid, ==, 102);
  g_assert_cmpstr(ember_test_get_function(profile, "(anonymous namespace)::run")->file, ==,
                  "mill.cc");
  g_assert_cmpstr(ember_test_get_function(profile, "??")->module, ==, "libm.so.6");
  g_assert_cmpstr(ember_test_get_function(profile, "clone")->module, ==, "libc.so.6");
  g_assert_cmpuint(ember_test_get_frame(profile, "turn")->line, ==, 14);
  g_assert_cmpuint(profile->frames[profile->stack_frame[profile->sample_stack[1]]].kind, ==,
                   EMBER_KIND_INLINED);
  g_assert_cmpuint(ember_test_get_frame(profile, "??")->kind, ==, EMBER_KIND_UNKNOWN);
}

static void
test_one_thread(void)
{
  g_autoptr(EmberProfile) profile =
      ember_test_load("gdb", ember_text("#0  f () at a.c:1\n"
                                        "(gdb) bt\n"
                                        "#0  f () at a.c:1\n"
                                        "#1  0x10 in main ()\n"
                                        "(gdb) up\n"
                                        "#1  0x10 in main ()\n"
                                        "#0  g () at a.c:2\n"
                                        "#2  0x10 in main ()\n"
                                        "(More stack frames follow...)\n"));

  ember_test_assert_stacks(profile, NULL, "main;f 1\nmain;g 1\n");
  ember_test_assert_warning(profile, 8, "missing");
  ember_test_assert_warning(profile, 9, "outer frames");
}

static void
test_repeated_backtrace(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load(
      "gdb", ember_text("#0  f ()\n#1  0x10 in main ()\n"
                        "Thread 1 (Thread 0x7f):\n#0  f ()\n#1  0x10 in main ()\n"));

  ember_test_assert_stacks(profile, NULL, "main;f 1\n");
  ember_test_assert_warning(profile, 1, "names no thread");
}

static void
test_eu_stack(void)
{
  g_autoptr(EmberProfile) profile =
      ember_test_load("gdb", ember_text("PID 7 - process\nTID 8:\n#0  0x10 poll\n#1  0x20\n"));

  ember_test_assert_stacks(profile, NULL, "0x20;poll 1\n");
  g_assert_cmpint(ember_test_sample_thread(profile, 0)->tid, ==, 8);
}

static void
test_depth_limit(void)
{
  EmberLimits limits = *ember_limits_get_default();
  g_autoptr(GError) error = NULL;

  limits.most[EMBER_LIMIT_DEPTH] = 2;
  g_assert_null(ember_test_try_load(ember_text("#0  f ()\n#1  0x1 in g ()\n#2  0x2 in h ()\n"),
                                    &(EmberLoadOptions){.limits = &limits}, &error));
  g_assert_error(error, EMBER_ERROR, EMBER_ERROR_LIMIT);
}

static void
test_indented(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load("gdb", ember_text("    Thread 2 (LWP 12):\n"
                                                                      "    #0  f (a=1,\n"
                                                                      "        b=2) at a.c:1\n"
                                                                      "    #1  0x10 in main ()\n"
                                                                      "    Thread 1 (LWP 11):\n"
                                                                      "    #0  g () at a.c:5\n"
                                                                      "            local = 3\n"
                                                                      "    #1  0x20 in main ()\n"
                                                                      "    (gdb) quit\n"));

  ember_test_assert_stacks(profile, NULL, "main;f 1\nmain;g 1\n");
  g_assert_cmpstr(ember_test_get_function(profile, "f")->file, ==, "a.c");
  g_assert_cmpint(ember_test_sample_thread(profile, 1)->tid, ==, 11);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/gdb/all-threads", test_all_threads);
  g_test_add_func("/gdb/one-thread", test_one_thread);
  g_test_add_func("/gdb/repeated-backtrace", test_repeated_backtrace);
  g_test_add_func("/gdb/eu-stack", test_eu_stack);
  g_test_add_func("/gdb/depth-limit", test_depth_limit);
  g_test_add_func("/gdb/indented", test_indented);
  return g_test_run();
}
