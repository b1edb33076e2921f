/* The patterns of extreme profiles. */
#include "tests/robust/ember-test-shapes.h"

#define SPEEDSCOPE "{\"$schema\":\"https://www.speedscope.app/file-format-schema.json\","
#define JSTACK "Full thread dump OpenJDK 64-Bit Server VM:\n\n"

const EmberTestShape ember_test_deep_shapes[] = {
    {"heapprofile",
     {"{\"head\":{\"selfSize\":0,\"callFrame\":{\"functionName\":\"(root)\"},\"children\":[",
      "{\"selfSize\":0,\"callFrame\":{\"functionName\":\"f$\"},\"children\":[",
      "{\"selfSize\":7,\"callFrame\":{\"functionName\":\"leaf\"}}", "]}", "]}}"}},
    {"cpuprofile",
     {"{\"head\":{\"functionName\":\"(root)\",\"hitCount\":0,\"children\":[",
      "{\"functionName\":\"f$\",\"hitCount\":0,\"children\":[",
      "{\"functionName\":\"leaf\",\"hitCount\":7}", "]}", "]}}"}},
    {"ghc-prof",
     {"{\"cost_centres\":[{\"id\":1,\"label\":\"f\"}],\"profile\":",
      "{\"id\":1,\"ticks\":0,\"alloc\":0,\"children\":[", "{\"id\":1,\"ticks\":7,\"alloc\":0}",
      "]}", "}"}},
    {"folded", {"", "f$;", "leaf 7\n"}},
    {"speedscope",
     {SPEEDSCOPE "\"shared\":{\"frames\":[{\"name\":\"f\"}]},\"profiles\":[{\"type\":\"sampled\","
                 "\"unit\":\"none\",\"weights\":[7],\"samples\":[[",
      "0,", "0]]}]}"}},
    {"trace-event",
     {"[", "{\"ph\":\"B\",\"name\":\"f$\",\"pid\":1,\"tid\":1,\"ts\":0},",
      "{\"ph\":\"X\",\"name\":\"leaf\",\"pid\":1,\"tid\":1,\"ts\":0,\"dur\":0.007}",
      ",{\"ph\":\"E\",\"pid\":1,\"tid\":1,\"ts\":0.007}", "]"}},
    {"call-tree",
     {"<?xml version=\"1.0\"?>\n<view description=\"Call tree\">",
      "<node call_tree=\"a.f$()\" samples=\"7\">", "<node call_tree=\"a.g()\" samples=\"7\"/>",
      "</node>", "</view>"}},
    {"vsprof",
     {"Level,Function Name,Inclusive Samples,Exclusive Samples\n0,main,7,0\n", "$,f$,7,0\n"}},
    {"bpftrace", {"@[\n", "    f$+1\n", "    main+1\n]: 7\n"}},
    {"dtrace", {"\n", "              a`f$+0x1\n", "              a`main+0x1\n                7\n"}},
    {NULL},
};

const EmberTestShape ember_test_threaded_shapes[] = {
    {"perf-script", {"", "pool$ 1/$ 5.000001: cycles:\n\t10 run (/a)\n\t20 main (/a)\n\n"}},
    {"trace-event",
     {"[", "{\"ph\":\"X\",\"name\":\"run\",\"pid\":1,\"tid\":$,\"ts\":$,\"dur\":0.001},", "]"}},
    {"folded", {"", "[pool tid=$];main;run 1\n"}},
    {"jstack",
     {JSTACK, "\"pool-$\" #$ prio=5 tid=0x$ nid=$ runnable\n"
              "   java.lang.Thread.State: RUNNABLE\n\tat a.B.run(B.java:1)\n\n"}},
    {"gdb", {"", "Thread $ (Thread 0x$ (LWP $)):\n#0  0x0000000000401300 in run () at a.c:2\n\n"}},
    {NULL},
};

const EmberTestShape ember_test_long_named_shapes[] = {
    {"folded", {"main;f", "x", " 7\n"}},
    {"folded", {"main;_ZN", "1x", "Ev 7\n"}},
    {"folded", {"main;f", "<", "", ">", " 7\n"}},
    {"folded", {"main;f", "é.", "g 7\n"}},
    {"speedscope",
     {SPEEDSCOPE "\"profiles\":[{\"type\":\"sampled\",\"unit\":\"none\",\"weights\":[7],"
                 "\"samples\":[[0]]}],\"shared\":{\"frames\":[{\"name\":\"f",
      "x", "\"}]}}"}},
    {"vsprof", {"Level,Function Name,Inclusive Samples,Exclusive Samples\n1,\"f", "x", "\",7,7\n"}},
    {"call-tree",
     {"<?xml version=\"1.0\"?>\n<view description=\"Call tree\"><node samples=\"7\" "
      "call_tree=\"a.f",
      "x", "()\"/></view>"}},
    {"callgrind", {"# callgrind format\nevents: Ir\nfn=f", "x", "\n1 7\n"}},
    {"bpftrace", {"@[\n    f", "x", "+1\n]: 7\n"}},
    {NULL},
};

static void
repeat(GString *text, const char *pattern, guint count)
{
  for (guint turn = 1; turn <= count; turn++) {
    char number[16];
    g_snprintf(number, sizeof number, "%u", turn);
    for (const char *c = pattern; *c; c++) {
      if (*c == '$')
        g_string_append(text, number);
      else
        g_string_append_c(text, *c);
    }
  }
}

void
ember_test_write_shape(const char *path, const EmberTestShape *shape, guint count)
{
  g_autoptr(GString) text = g_string_new(NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(shape->parts) && shape->parts[i]; i++) {
    if (i % 2)
      repeat(text, shape->parts[i], count);
    else
      g_string_append(text, shape->parts[i]);
  }
  g_assert_true(g_file_set_contents_full(path, text->str, (gssize)text->len,
                                         G_FILE_SET_CONTENTS_CONSISTENT, 0644, NULL));
}
