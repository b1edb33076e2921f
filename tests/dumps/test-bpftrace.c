/* bpftrace's stacks. */
#include "tests/binary/ember-test-checks.h"

static void
test_maps(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("bpftrace", "kernel-and-user.txt");

  g_assert_cmpuint(profile->n_metrics, ==, 2);
  g_assert_cmpint(ember_test_metric(profile, "samples")->total, ==, 9);
  g_assert_cmpint(ember_test_figures(profile, NULL, "vfs_read").self, ==, 7);
  g_assert_cmpuint(ember_test_get_frame(profile, "vfs_read")->kind, ==, EMBER_KIND_KERNEL);
  ember_test_assert_stacks(profile, "bytes", "main;malloc 4096\n");
  g_assert_cmpstr(ember_test_get_function(profile, "malloc")->module, ==, "libc.so.6");
  g_assert_cmpstr(ember_test_sample_thread(profile, 0)->name, ==, "mill [1]");
  g_assert_cmpstr(ember_test_sample_thread(profile, 1)->name, ==, "mill");
  g_assert_cmpuint(profile->warnings->len, ==, 0);
}

static void
test_source_lines(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load(
      "bpftrace", ember_text("@[\n    [inlined] mix@a.c:4\n    memcpy@plt+2\n    0x40\n]: 3\n"));

  ember_test_assert_stacks(profile, NULL, "0x40;memcpy@plt;mix 3\n");
  g_assert_cmpuint(ember_test_get_frame(profile, "mix")->line, ==, 4);
  g_assert_cmpuint(ember_test_get_frame(profile, "mix")->kind, ==, EMBER_KIND_INLINED);
}

static void
test_damage(void)
{
  g_autoptr(EmberProfile) profile =
      ember_test_load("bpftrace", ember_text("Lost 4 events\n@[\n  f+1\n]: 2\n"
                                             "@h[\n  g+1\n]:\n[0, 2)  3 |@@@|\n@[\n  h+1\n"));

  ember_test_assert_stacks(profile, NULL, "f 2\n");
  ember_test_assert_warning(profile, 1, "lost");
  ember_test_assert_warning(profile, 5, "no plain count");
  ember_test_assert_warning(profile, 9, "no plain count");
}

static void
test_no_break_spaces(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load(
      "bpftrace", ember_text("@[\n\u00a0 \u00a0 mix+1\n\u00a0\u00a0main+2\n]:\u00a03\n"));

  ember_test_assert_stacks(profile, NULL, "main;mix 3\n");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/bpftrace/maps", test_maps);
  g_test_add_func("/bpftrace/source-lines", test_source_lines);
  g_test_add_func("/bpftrace/damage", test_damage);
  g_test_add_func("/bpftrace/no-break-spaces", test_no_break_spaces);
  return g_test_run();
}
