/* `emberscope collapse`. */
#include "tests/cli/ember-test-shell.h"

static void
test_perf(void)
{
  ember_test_expect("emberscope collapse < p.perf",
                    "java;main 400\n"
                    "java;main;org/Disk:::read;org/Disk:::fill_[i];sys_read 100\n"
                    "pool_one;main;(anonymous namespace)::work;[libc.so.6] 200\n");
  ember_test_expect("emberscope collapse --all --tid --addrs p.perf",
                    "java-10/11;main 400\n"
                    "java-10/11;main;org/Disk:::read_[j];org/Disk:::fill_[i];sys_read_[k] 100\n"
                    "pool_one-10/12;main;(anonymous namespace)::work;[libc.so.6 <7f0004>] 200\n");
  ember_test_expect("emberscope collapse -kernel p.perf | grep -o '_\\[[jk]'", "_[k\n");
  ember_test_expect("emberscope collapse -jit p.perf | grep -o '_\\[[jk]'", "_[j\n");
}

static void
test_names(void)
{
  ember_test_write("n.perf", "app 7 1.000000: cpu-clock:\n"
                             "\t1 net/http.(*Client).Do (/app)\n"
                             "\t2 f<'a>(int) (/app)\n"
                             "\t3 [unknown] ([unknown])\n\n"
                             "app 7 2.000000: cpu-clock:\n"
                             "\t1 net/http.(*Client).Do (/app)\n"
                             "\t4 f<'a>(char) (/app)\n"
                             "\t5 [unknown] ([unknown])\n");
  ember_test_expect("emberscope collapse --pid n.perf",
                    "app-?;[unknown];f<a>;net/http.(*Client).Do 2\n");
}

static void
test_blank_symbol(void)
{
  ember_test_write("n.perf",
                   "app 7 1.000000: cpu-clock:\n\t1  (/lib/c.so)\n\t2 [unknown] (/lib/c.so)\n");
  ember_test_expect("emberscope collapse --addrs n.perf", "app;[c.so <2>];  1\n");
}

static void
test_events(void)
{
  ember_test_run_saying(0, "emberscope collapse p.perf", "--event-filter");
  ember_test_expect("emberscope collapse --pid --event-filter=faults p.perf",
                    "pool_one-10;main 7\n");
  ember_test_expect("emberscope collapse --event-filter=cycles p.perf | wc -l", "3\n");
  ember_test_run_saying(1, "emberscope collapse --event-filter=x p.perf", "cycles, faults");
}

static void
test_other_formats(void)
{
  ember_test_expect("emberscope export b.folded | emberscope collapse",
                    "main;draw 100\nmain;parse 20\nmain;parse;lex 80\n");
  ember_test_expect("emberscope export --to pprof p.perf | emberscope collapse --event-filter "
                    "faults --tid | cut -d';' -f2-",
                    "main 7\n");
}

static void
test_several_files(void)
{
  ember_test_write("c.perf", "app 7 1.000000: 30 cycles:\n\t1 f(int) (/app)\n\n");
  ember_test_write("d.perf", "app 8 1.000000: 12 cycles:u:\n\t1 f(char) (/app)\n\n");
  ember_test_write("f.perf", "app 8 1.000000: 12 page-faults:\n\t1 f(int) (/app)\n\n");
  ember_test_write("c.folded", "main;f(int) 50\n");
  ember_test_expect("emberscope collapse c.perf d.perf", "app;f 42\n");
  ember_test_expect("emberscope collapse c.folded c.folded", "main;f(int) 100\n");
  ember_test_run_saying(1, "emberscope collapse c.perf f.perf",
                        "cycles and another by page-faults");
  ember_test_run_saying(1, "emberscope collapse c.perf c.folded", "cannot be added");
  ember_test_run_saying(1, "emberscope collapse c.folded c.perf", "cannot be added");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ember_test_add_shell("/collapse/perf", test_perf);
  ember_test_add_shell("/collapse/names", test_names);
  ember_test_add_shell("/collapse/blank-symbol", test_blank_symbol);
  ember_test_add_shell("/collapse/events", test_events);
  ember_test_add_shell("/collapse/other-formats", test_other_formats);
  ember_test_add_shell("/collapse/several-files", test_several_files);
  return g_test_run();
}
