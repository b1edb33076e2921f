/* The lines of `perf script`, with each choice of fields. */
#include "parsers/formats/perf/ember-perf-line.h"
#include "tests/support/ember-test-formats.h"

static void
append_number(GString *out, gint64 number)
{
  g_string_append_c(out, '|');
  if (number != EMBER_UNKNOWN)
    g_string_append_printf(out, "%" G_GINT64_FORMAT, number);
}

static void
append_text(GString *out, EmberText text)
{
  g_string_append_c(out, '|');
  g_string_append_len(out, text.data, (gssize)text.length);
}

static void
test_headers(void)
{
  /* |comm|pid|tid|time|period|event|frame */
  static const char *const cases[][2] = {
      {"cook 12/13 [001] 5.000001:        250 cycles:u:", "|cook|12|13|5000001000|250|cycles:u|"},
      {"k 7 5.000000001: faults/period=4/:", "|k||7|5000000001||faults/period=4/|"},
      {"k 7 999999999.999999999: cs:", "|k||7|999999999999999999||cs|"},
      {"k 7 1700000000.250: cs:", "|k||7|1700000000250000000||cs|"},
      {"k 7 5.0000000016: cs:", "|k||7|5000000002||cs|"},
      {"k\xc2\xa0\xe2\x89\x89-of-sixteen\t7\t \t       \t0.000:\tcs:",
       "|k\xc2\xa0\xe2\x89\x89-of-sixteen||7|0||cs|"},
      {"rack 1 2   130     5.000001: cs:", "|rack 1 2||130|5000001000||cs|"},
      {"mix: pot [2]   130 cpu-clock:", "|mix: pot [2]||130|||cpu-clock|"},
      {"rack 2   130     250000 cycles:", "|rack 2||130||250000|cycles|"},
      {"rack 2   130 cycles:", "|rack 2||130|||cycles|"},
      {"cook 12/13 99 cycles:", "|cook|12|13||99|cycles|"},
      {":-1    -1 [003]     5.000001: cs:", "|:-1||-1|5000001000||cs|"},
      {"cook    13 [000] U         5.000001: cs:", "|cook||13|5000001000||cs|"},
      {"cook    13 2024-03-01 12:30:05.123456     5.000001: cs:", "|cook||13|5000001000||cs|"},
      {"    5.000001:        250", "||||5000001000|250||"},
      {"cycles:", "||||||cycles|"},
      {"cook 13 [000] sched:sched_switch: prev_comm=a prev_pid=1",
       "|cook||13|||sched:sched_switch|"},
      {"  cook 13 5.000001:           401000 stir", "|cook||13|5000001000|||401000 stir"},
      {"  cook 13 cs:           401000 stir (/a)", "|cook||13|||cs|401000 stir (/a)"},
      {"cook 13 5.000001: 4 faults:     7fe545a92000 [unknown] (//anon)      1e05080021 |OP N/A|"
       "               0           401000 stir (/a) ABI:2    AX:0x1",
       "|cook||13|5000001000|4|faults|401000 stir (/a)"},
      {"cook 13 5.000001: faults:           401000 stir (/a)        1f2a3b000",
       "|cook||13|5000001000||faults|401000 stir (/a)"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GString) fields = g_string_new(NULL);
    EmberPerfHeader header;

    g_test_message("%s", cases[i][0]);
    g_assert_true(ember_perf_parse_header(ember_text(cases[i][0]), TRUE, &header));
    append_text(fields, header.comm);
    append_number(fields, header.pid);
    append_number(fields, header.tid);
    append_number(fields, header.time);
    append_number(fields, header.period);
    append_text(fields, header.event);
    append_text(fields, ember_perf_find_frame(header.details));
    g_assert_cmpstr(fields->str, ==, cases[i][1]);
  }
}

static void
test_frames(void)
{
  /* |symbol|module */
  static const char *const cases[][2] = {
      {"\t 4010 stir+0x1f (/opt/a)", "|stir|/opt/a"},
      {"\t 4010 Pot<int (Lid&)>::stir(int) const+0x1f (/a)",
       "|Pot<int (Lid&)>::stir(int) const|/a"},
      {"\t 4010 (anonymous namespace)::f (/my dir/a.so (deleted))",
       "|(anonymous namespace)::f|/my dir/a.so (deleted)"},
      {"\t 4010 stir(int)", "|stir(int)|"},
      {"\t 4010 (/opt/a)", "||/opt/a"},
      {"\t 4010", "||"},
      {"\t 4010 RegExp:[(] (/tmp/perf-1.map)", "|RegExp:[(]|/tmp/perf-1.map"},
      {"\t 4010 operator+ (inlined)", "|operator+|"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GString) fields = g_string_new(NULL);
    EmberPerfFrame frame;

    g_assert_true(ember_perf_parse_frame(ember_text(cases[i][0]), &frame));
    append_text(fields, frame.symbol);
    append_text(fields, frame.module);
    g_assert_cmpstr(fields->str, ==, cases[i][1]);
  }
}

static void
test_layouts(void)
{
  static const char *const cases[][2] = {
      /* ip,sym */
      {"\n\t  4010 stir\n\t  4020 main\n\n\n\t  4020 main\n\n", "main 1\nmain;stir 1\n"},
      {"           401000 stir\n           401004 stir\n", "stir 2\n"},
      /* comm,ip,sym */
      {"rack 2 \n\t  4010 stir\n\ncook \n\t  4010 stir\n\n", "cook;stir 1\nrack 2;stir 1\n"},
      /* comm,tid,ip,sym,dso */
      {"            cook    13            401000 stir (/a)\n", "cook;stir 1\n"},
      /* comm,time,ip,sym */
      {"rack 2     5.000001: \n\t  4010 stir\n\ncook     5.000002: \n\t  4010 stir\n\n",
       "cook;stir 1\nrack 2;stir 1\n"},
      /* comm,tid,event,ip,dso */
      {"cook 13 cs: \n\t  4010 (/opt/a)\n\t  4020\n\n", "cook;[unknown <4020>];[a <4010>] 1\n"},
      /* +uregs,+insn,+srccode,+brstack */
      {"cook 13 cs: \n\t  4010 stir (/a)\n ABI:2    AX:0x1  ilen: 2 insn: f3 aa\n|6   x++;\n"
       "cook 13 cs: \n\t  4010 stir (/a)\n 0x4f01/0x4e20/P/-/-/3\n",
       "cook;stir 2\n"},
      /* a tracepoint with no frames */
      {"  cook    13 [000]     5.000001: sched:sched_wakeup: comm=a pid=1\n", "cook 1\n"},
      /* pasted: without tabs, and with blank lines between all lines */
      {"cook 13 cs:\nffffffff81000010 idle ([kernel.kallsyms])\n   4020 main (/a)\n",
       "cook;main;idle 1\n"},
      {"cook 13 cs:\n\n\t4010 stir (/a)\n\n\t4020 main (/a)\n\n\n\n", "cook;main;stir 1\n"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_test_message("%" G_GSIZE_FORMAT, i);
    g_autoptr(EmberProfile) profile = ember_test_load("perf-script", ember_text(cases[i][0]));
    g_autofree char *stacks = ember_test_fold(profile, NULL, EMBER_GROUP_DEFAULT);

    g_assert_cmpstr(stacks, ==, cases[i][1]);
    g_assert_cmpuint(profile->warnings->len, ==, 0);
  }
}

/* Their ids are alike in the low bits, and each differs from the last in one thing. */
static void
test_similar_threads(void)
{
  static const char *const threads[] = {"cook 1/7", "cooks 1/7", "cooks 2/7", "cooks 2/263"};
  g_autoptr(GString) text = g_string_new(NULL);

  for (guint i = 0; i < 4 * G_N_ELEMENTS(threads); i++)
    g_string_append_printf(text, "%s 5.%03u: cs:\n\t10 stir (/a)\n\n",
                           threads[i / 2 % G_N_ELEMENTS(threads)], i);
  g_autoptr(EmberProfile) profile = ember_test_load("perf-script", ember_text(text->str));

  g_assert_cmpuint(profile->n_threads, ==, G_N_ELEMENTS(threads));
  for (guint i = 0; i < profile->n_samples; i++)
    g_assert_cmpuint(profile->sample_thread[i], ==, i / 2 % G_N_ELEMENTS(threads));
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/perf-fields/headers", test_headers);
  g_test_add_func("/perf-fields/frames", test_frames);
  g_test_add_func("/perf-fields/layouts", test_layouts);
  g_test_add_func("/perf-fields/similar-threads", test_similar_threads);
  return g_test_run();
}
