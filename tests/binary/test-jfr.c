/* Flight Recorder's recordings: one from a JDK, and the odd cases from a small writer. */
#include "model/base/ember-scan.h"
#include "tests/binary/ember-test-checks.h"
#include "tests/support/ember-test-events.h"

/* The writer */

/* A type's id is its index plus 2. After its name come its fields, as "name:type", with "*" for one
 * in a pool, "[" for an array and "@" for a span of milliseconds. Long is 2 and String 3. */
static const char *const types[] = {
    "long",
    "java.lang.String",
    "boolean",
    "double",
    /* 6 */ "jdk.types.Symbol string:3",
    /* 7 */ "java.lang.Class name:6*",
    /* 8 */ "jdk.types.Method type:7* name:6* descriptor:6*",
    /* 9 */ "jdk.types.FrameType description:3",
    /* 10 */ "jdk.types.StackFrame method:8* lineNumber:2 type:9*",
    /* 11 */ "jdk.types.StackTrace truncated:4 frames:10[",
    /* 12 */ "java.lang.Thread osName:3 osThreadId:2 javaName:3 javaThreadId:2",
    /* 13 */ "jdk.ExecutionSample startTime:2 sampledThread:12* stackTrace:11*",
    /* 14 */ "jdk.JavaMonitorEnter startTime:2 duration:2 eventThread:12* stackTrace:11*",
    /* 15 */ "jdk.ObjectAllocationInNewTLAB stackTrace:11* allocationSize:2 tlabSize:2",
    /* 16 */ "jdk.ObjectAllocationOutsideTLAB stackTrace:11* allocationSize:2",
    /* 17 */ "profiler.WallClockSample stackTrace:11* samples:2 timeSpan:2",
    /* 18 */ "profiler.Malloc startTime:2 stackTrace:11* address:2 size:2",
    /* 19 */ "profiler.Free startTime:2 address:2",
    /* 20 */ "jdk.CPUTimeSample stackTrace:11* failed:4 samplingPeriod:2",
    /* 21 */ "jdk.CPUTimeSamplesLost lostSamples:2",
    /* 22 */ "example.Other ratio:5",
    /* 23 */ "example.Endless again:23",
    /* 24 */ "jdk.types.ThreadState name:3",
    /* 25 */ "com.oracle.jdk.ExecutionSample stackTrace:11* state:24*",
    /* 26 */ "jdk.MethodTrace startTime:2 duration:2 eventThread:12* stackTrace:11* method:8*",
    /* 27 */ "jdk.ActiveSetting name:3 value:3",
    /* 28 */ "jdk.ObjectAllocationSample stackTrace:11* objectClass:7* weight:2",
    /* 29 */ "com.oracle.jdk.JavaMonitorEnter stackTrace:11* monitorClass:7* previousOwner:12*",
    /* 30 */ "jdk.SocketRead stackTrace:11* host:3 address:3",
    /* 31 */ "jdk.FileWrite stackTrace:11* path:3",
    /* 32 */ "jdk.ThreadPark stackTrace:11* parkedClass:7*",
    /* 33 */ "jdk.NativeMethodSample stackTrace:11*",
    /* 34 */ "jdk.GCPhasePause startTime:2 duration:2 eventThread:12* gcId:2 name:3",
    /* 35 */ "jdk.GarbageCollection startTime:2 duration:2 gcId:2 name:3 cause:3",
    /* 36 */ "jdk.SafepointBegin startTime:2 duration:2 safepointId:2",
    /* 37 */ "jdk.ExecuteVMOperation startTime:2 duration:2 operation:3 safepoint:4 safepointId:2",
    /* 38 */ "jdk.SafepointEnd startTime:2 duration:2 safepointId:2",
    /* 39 */ "jdk.GCHeapSummary startTime:2 heapUsed:2",
    /* 40 */ "jdk.CPULoad startTime:2 jvmUser:41 jvmSystem:41 machineTotal:41",
    /* 41 */ "float",
    /* 42 */ "int",
    /* 43 */
    ("shop.Sale startTime:2 duration:2 eventThread:12* url:3 change:42 paid:4 kind:7* by:12* "
     "share:41 wait:2@"),
    /* 44 */ "jdk.InitialEnvironmentVariable startTime:2 key:3 value:3",
    /* 45 */ "jdk.jfr.Timespan value:3",
    /* 46 */
    ("com.oracle.jdk.ObjectAllocationInNewTLAB startTime:2 eventThread:12* stackTrace:11* "
     "objectClass:7* tlabSize:2"),
    /* 47 */
    ("com.oracle.jdk.ThreadPark startTime:2 eventThread:12* stackTrace:11* parkedClass:7* "
     "duration:2"),
    /* 48 */ "jdk.JavaErrorThrow",
};

static void
put_number(GString *out, guint64 value)
{
  for (int i = 0; i < 8 && value >= 0x80; i++, value >>= 7)
    g_string_append_c(out, (char)(value | 0x80));
  g_string_append_c(out, (char)value);
}

/* Writes numbers, and anything else as a string in which "~" is a space. */
static void
put_words(GString *out, const char *text)
{
  g_auto(GStrv) words = g_strsplit(text, " ", -1);
  gint64 number;

  for (guint i = 0; words[i]; i++) {
    if (ember_text_to_int64(ember_text(words[i]), &number)) {
      put_number(out, number);
    } else {
      put_number(out, 3);
      put_number(out, strlen(words[i]));
      g_string_append(out, g_strdelimit(words[i], "~", ' '));
    }
  }
}

/* The size is padded to four bytes, as the JDK does. */
static void
put_event(GString *out, const GString *body)
{
  for (int shift = 0; shift < 28; shift += 7)
    g_string_append_c(out, (char)(((body->len + 4) >> shift & 0x7f) | (shift < 21 ? 0x80 : 0)));
  g_string_append_len(out, body->str, body->len);
}

typedef struct {
  GString *strings;
  GString *tree;
  guint n_strings;
} Metadata;

static void
put_name(Metadata *self, const char *name)
{
  put_number(self->strings, 5);
  put_number(self->strings, strlen(name));
  g_string_append(self->strings, name);
  put_number(self->tree, self->n_strings++);
}

/* `words` is the tag and then keys and values. */
static void
put_element(Metadata *self, const char *words, guint n_children)
{
  g_auto(GStrv) names = g_strsplit(words, " ", -1);

  put_name(self, names[0]);
  put_number(self->tree, g_strv_length(names) / 2);
  for (guint i = 1; names[i]; i++)
    put_name(self, names[i]);
  put_number(self->tree, n_children);
}

static void
put_type(Metadata *self, guint id)
{
  g_auto(GStrv) words = g_strsplit(types[id - 2], " ", -1);
  g_autofree char *class = g_strdup_printf("class name %s id %u", words[0], id);

  put_element(self, class, g_strv_length(words) - 1);
  for (guint i = 1; words[i]; i++) {
    int length = (int)strcspn(words[i], ":");
    g_autofree char *field = g_strdup_printf("field name %.*s class %ld%s%s", length, words[i],
                                             strtol(words[i] + length + 1, NULL, 10),
                                             strchr(words[i], '*') ? " constantPool true" : "",
                                             strchr(words[i], '[') ? " dimension 1" : "");
    put_element(self, field, strchr(words[i], '@') != NULL);
    if (strchr(words[i], '@'))
      put_element(self, "annotation class 45 value MILLISECONDS", 0);
  }
}

static void
put_metadata(GString *out)
{
  g_autoptr(GString) strings = g_string_new(NULL);
  g_autoptr(GString) tree = g_string_new(NULL);
  g_autoptr(GString) body = g_string_new(NULL);
  Metadata metadata = {strings, tree};

  put_element(&metadata, "root", 1);
  put_element(&metadata, "metadata", G_N_ELEMENTS(types));
  for (guint i = 0; i < G_N_ELEMENTS(types); i++)
    put_type(&metadata, i + 2);
  put_words(body, "0 0 0 1");
  put_number(body, metadata.n_strings);
  g_string_append_len(g_string_append_len(body, strings->str, strings->len), tree->str, tree->len);
  put_event(out, body);
}

/* Adds a chunk that starts at `second`, with ticks of a microsecond. `events` are split by ",". */
static GString *
add_chunk(GString *out, guint64 second, const char *events)
{
  g_autoptr(GString) content = g_string_new(NULL);
  g_auto(GStrv) list = g_strsplit(events, ",", -1);

  put_metadata(content);
  for (guint i = 0; list[i]; i++) {
    g_autoptr(GString) body = g_string_new(NULL);
    put_words(body, g_strstrip(list[i]));
    put_event(content, body);
  }

  const guint64 header[] = {68 + content->len, 0, 68, second * 1000000000, 0, 0, 1000000};
  out = g_string_append_len(out ? out : g_string_new(NULL), "FLR\0\0\2\0\1", 8);
  for (gsize i = 0; i < 8 * G_N_ELEMENTS(header); i++)
    g_string_append_c(out, (char)(header[i / 8] >> (56 - 8 * (i % 8))));
  g_string_append_len(out, "\0\0\0\1", 4);
  return g_string_append_len(out, content->str, content->len);
}

static EmberText
text_of(const GString *recording)
{
  return (EmberText){recording->str, recording->len};
}

static EmberProfile *
load(const char *events)
{
  g_autoptr(GString) recording = add_chunk(NULL, 0, events);
  return ember_test_load("jfr", text_of(recording));
}

/* The tests */

/* A checkpoint of one pool: its type, the count, and then each id and value. */
#define POOL ", 1 0 0 0 0 1 "
/* Stack 1 is main and add; 2 is add, truncated; 3 is native code on main. */
#define CONSTANTS                                                                                  \
  POOL "6 9 1 a/Cart 2 main 3 ()V 4 add 5 ([[ILjava/lang/String;)V 6 libc.so 7 read 8 ()L; "       \
       "9 (Lk;)L;" POOL "7 2 1 1 2 6" POOL "8 4 1 1 2 3 2 1 4 5 3 2 7 8 4 0 7 9" POOL              \
       "9 4 1 Interpreted 2 JIT~compiled 3 Native 4 Kernel" POOL                                   \
       "11 3 1 0 2 2 40 2 1 7 1 2 1 1 2 4294967295 2 3 0 3 4 0 4 3 0 3 1 7 1" POOL                 \
       "12 1 1 java 100 main 1"
#define MAIN "a.Cart.main()"
#define ADD "a.Cart.add(int[][], String)"

static void
test_recorded(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("jfr", "jdk17.jfr.gz");

  g_assert_cmpstr(profile->metrics[profile->default_metric].name, ==, "jdk.ExecutionSample");
  g_assert_cmpint(ember_test_figures(profile, NULL, "Mill.grind(long)").self, ==, 59);
  g_assert_cmpint(ember_test_metric(profile, "jdk.ThreadPark")->total, ==, 22625191);
  g_assert_cmpstr(ember_test_sample_thread(profile, 0)->name, ==, "main");
  g_assert_cmpuint(profile->warnings->len, ==, 0);
}

static void
test_frames(void)
{
  g_autoptr(EmberProfile) profile =
      load("13 0 1 1, 22 1 2 3 4 5 6 7 8, 99 1, 13 5 1 2, 13 9 1 3" CONSTANTS);

  ember_test_assert_stacks(profile, NULL,
                           "[truncated];" ADD " 1\n" MAIN ";" ADD " 1\n" MAIN ";read;read 1\n");
  g_assert_cmpuint(ember_test_get_frame(profile, ADD)->line, ==, 40);
  g_assert_cmpuint(ember_test_get_frame(profile, ADD)->kind, ==, EMBER_KIND_JIT);
  g_assert_cmpuint(profile->frames[profile->stack_frame[profile->sample_stack[2]]].kind, ==,
                   EMBER_KIND_KERNEL);
  g_assert_cmpint(ember_test_sample_thread(profile, 0)->tid, ==, 100);
  ember_test_assert_note(profile, "stackdepth");
  g_assert_cmpuint(profile->warnings->len, ==, 0);
}

/* Each trace ends in the bytes of the one before: as whole frames, under a truncation, or only from
 * the middle of a number on. Lines of -1 take nine bytes. */
static void
test_shared_callers(void)
{
  g_autoptr(EmberProfile) profile =
      load("13 0 1 4, 13 0 1 5, 13 0 1 6, 13 0 1 7, 13 0 1 8" CONSTANTS POOL "8 1 129 1 7 3" POOL
           "11 5 4 0 3 2 -1 1 2 -1 1 1 7 1 5 0 2 2 -1 1 1 7 1 6 0 2 2 -1 1 129 7 1 "
           "7 0 2 2 -1 1 1 7 1 8 1 2 2 -1 1 1 7 1");

  ember_test_assert_stacks(profile, NULL,
                           "[truncated];" MAIN ";" ADD " 1\n" MAIN ";" ADD " 2\n" MAIN ";" ADD
                           ";" ADD " 1\na.Cart.read();" ADD " 1\n");
  g_assert_cmpuint(profile->warnings->len, ==, 0);
}

static void
test_chunks(void)
{
  g_autoptr(GString) recording = add_chunk(NULL, 10, "13 0 1 1" CONSTANTS);

  /* The same ids now mean something else. */
  add_chunk(recording, 12, "14 500 250 1 1" CONSTANTS POOL "6 1 4 remove");
  g_autoptr(EmberProfile) profile = ember_test_load("jfr", text_of(recording));
  ember_test_assert_stacks(profile, "jdk.JavaMonitorEnter",
                           MAIN ";a.Cart.remove(int[][], String) 250000\n");
  g_assert_cmpint(profile->sample_time[1], ==, 2000500000);
  g_assert_cmpint(profile->sample_duration[1], ==, 250000);
  g_assert_cmpuint(profile->n_threads, ==, 1);

  g_string_truncate(recording, recording->len - 3);
  g_autoptr(EmberProfile) cut = ember_test_load("jfr", text_of(recording));
  g_assert_cmpuint(cut->n_samples, ==, 2);
  ember_test_assert_warning(cut, 0, "cut short");
}

static void
test_allocation(void)
{
  g_autoptr(EmberProfile) profile = load("15 1 16 4096, 15 1 24 0, 16 1 9000" CONSTANTS);

  ember_test_assert_stacks(profile, NULL, MAIN ";" ADD " 13120\n");
  g_assert_cmpint(ember_test_metric(profile, "jdk.ObjectAllocationOutsideTLAB")->total, ==, 9000);
}

/* An event whose constants have all been met takes a short way, which must give the same. */
static void
test_repeated_events(void)
{
  g_autoptr(GString) events = g_string_new(NULL);

  for (guint i = 0; i < 40; i++)
    g_string_append_printf(events, "46 %u 1 %u %u 8, ", i, i < 30 ? 1 : 2, i % 2 + 1);
  g_autoptr(EmberProfile) profile = load(g_string_append(events, "13 0 1 1" CONSTANTS)->str);

  ember_test_assert_stacks(profile, "jdk.ObjectAllocation",
                           "[truncated];" ADD " 80\n" MAIN ";" ADD " 240\n");
  g_assert_cmpuint(profile->sample_labels[0], !=, profile->sample_labels[1]);
  g_assert_cmpuint(profile->sample_labels[39], ==, profile->sample_labels[1]);
  g_assert_cmpint(profile->sample_time[39], ==, 39000);
}

/* Large enough for a second thread, and for many batches. Among the events that take the short way
 * are one with a stack that is missing, one whose stack is new, and a damaged one. */
static void
test_long_chunk(void)
{
  g_autoptr(GString) events = g_string_new(NULL);

  for (guint i = 0; i < 30000; i++)
    g_string_append_printf(events, "46 %u 1 %u %u %u, ", i, i == 29000 ? 2 : 1, i % 2 + 1, i % 3);
  g_string_append(events, "46 0 1 9 1 5, 46 0 1 1 1 -1" CONSTANTS);
  g_autoptr(GString) recording = add_chunk(NULL, 0, events->str);
  g_autoptr(EmberProfile) expected = ember_test_load("jfr", text_of(recording));

  for (guint n_threads = 1; n_threads <= 2; n_threads++) {
    g_autoptr(GInputStream) stream =
        g_memory_input_stream_new_from_data(recording->str, (gssize)recording->len, NULL);
    g_autoptr(EmberProfile) profile =
        ember_load_stream(stream, "input", &(EmberLoadOptions){.n_threads = n_threads}, NULL, NULL);

    ember_test_assert_same(profile, expected);
    ember_test_assert_stacks(profile, NULL,
                             "[no stack] 5\n[truncated];" ADD " 2\n" MAIN ";" ADD " 29998\n");
    g_assert_cmpint(ember_test_metric(profile, "jdk.ObjectAllocationInNewTLAB")->total, ==, 30005);
    g_assert_cmpuint(profile->n_samples, ==, 30001);
    g_assert_cmpuint(profile->sample_labels[0], !=, profile->sample_labels[1]);
    for (guint i = 0; i < 30000; i++) {
      g_assert_cmpint(profile->sample_time[i], ==, (gint64)i * 1000);
      g_assert_cmpuint(profile->sample_labels[i], ==, profile->sample_labels[i % 2]);
    }
    ember_test_assert_warning(profile, 0, "damaged event");
  }
}

static void
test_other_samplers(void)
{
  g_autoptr(EmberProfile) profile = load("17 1 5 40, 20 1 0 20, 20 0 1 20, 21 3, 19 2 64, "
                                         "18 1 3 64 100, 18 3 3 64 30, 18 1 3 128 7" CONSTANTS);

  ember_test_assert_stacks(profile, NULL, "[no stack] 1\n" MAIN ";" ADD " 1\n");
  g_assert_cmpint(ember_test_metric(profile, "jdk.CPUTime")->total, ==, 40000);
  g_assert_cmpint(ember_test_metric(profile, "profiler.WallClockSample")->total, ==, 5);
  g_assert_cmpint(ember_test_metric(profile, "profiler.Malloc")->total, ==, 137);
  g_assert_cmpint(ember_test_metric(profile, "profiler.Unfreed")->total, ==, 37);
  ember_test_assert_warning(profile, 0, "lost 3");
}

/* Their names are in the pool of strings, in UTF-16 and absent. */
static void
test_threads(void)
{
  g_autoptr(EmberProfile) profile =
      load("13 0 1 1, 13 0 2 1, 13 0 3 1, 13 0 4 1" CONSTANTS POOL "3 1 5 DestroyJavaVM" POOL
           "12 3 2 0 100 2 5 9 3 0 101 4 3 233 55357 56613 10 4 0 0 1 11");

  g_assert_cmpstr(ember_test_sample_thread(profile, 1)->name, ==, "DestroyJavaVM #9");
  g_assert_cmpstr(ember_test_sample_thread(profile, 2)->name, ==, "é🔥");
  g_assert_cmpstr(ember_test_sample_thread(profile, 3)->name, ==, "#11");
}

static void
test_damage(void)
{
  g_autoptr(GString) recording = add_chunk(
      NULL, 0, "13 0 1 1, 13 0 1 77, 13 0, 16 1 -1" CONSTANTS POOL "23 1 1 0" POOL "11 1 9 0 -1");
  g_autoptr(EmberProfile) profile =
      ember_test_load("jfr", text_of(g_string_append(recording, "x")));

  ember_test_assert_stacks(profile, NULL, "[no stack] 1\n" MAIN ";" ADD " 1\n");
  ember_test_assert_warning(profile, 0, "damaged event");
  ember_test_assert_warning(profile, 0, "constants");
  ember_test_assert_warning(profile, 0, "stack of 1 event");
  ember_test_assert_warning(profile, 0, "where a chunk should begin");
}

static void
test_refusals(void)
{
  g_autoptr(GString) recording = add_chunk(NULL, 0, "13 0 1 0" CONSTANTS);

  ember_test_refuse(NULL, text_of(recording), EMBER_ERROR_EMPTY, "no samples with stacks");
  ember_test_refuse(NULL, (EmberText){recording->str, 100}, EMBER_ERROR_MALFORMED, "cut short");
  recording->str[72] = 99;
  ember_test_refuse(NULL, text_of(recording), EMBER_ERROR_MALFORMED, "metadata");
  recording->str[5] = 3;
  ember_test_refuse(NULL, text_of(recording), EMBER_ERROR_UNSUPPORTED, "3.1 is newer");
}

#define STATES POOL "24 3 0 STATE_DEFAULT 1 STATE_RUNNABLE 2 STATE_SLEEPING"

/* The type has the name that JDK 9 gives it. */
static void
test_cpu_and_wall_clock(void)
{
  g_autoptr(EmberProfile) both = load("25 1 0, 25 1 1, 25 1 2, 25 1 2" CONSTANTS STATES);
  g_autoptr(EmberProfile) wall = load("25 1 1, 25 1 2" CONSTANTS STATES);
  g_autoptr(EmberProfile) jdk = load("25 1 1, 25 1 1" CONSTANTS POOL "24 1 1 STATE_RUNNABLE");

  ember_test_assert_stacks(both, NULL, MAIN ";" ADD " 1\n");
  g_assert_cmpstr(ember_test_metric(both, "jdk.ExecutionSample")->measure, ==, "cpu");
  g_assert_cmpint(ember_test_metric(both, "profiler.WallClockSample")->total, ==, 3);
  g_assert_cmpuint(wall->n_metrics, ==, 1);
  g_assert_cmpstr(wall->metrics[0].measure, ==, "wall");
  g_assert_cmpint(ember_test_metric(jdk, "jdk.ExecutionSample")->total, ==, 2);
}

static void
test_sampled_event(void)
{
  g_autoptr(EmberProfile) faults = load("27 period x, 27 event page-faults, 13 0 1 1" CONSTANTS);
  g_autoptr(EmberProfile) timer = load("27 event itimer, 13 0 1 1, 14 0 5 1 1" CONSTANTS);

  g_assert_cmpstr(faults->metrics[0].measure, ==, "page-faults");
  g_assert_cmpstr(timer->metrics[0].measure, ==, "cpu");
  g_assert_cmpstr(timer->metrics[1].measure, ==, "locks");
}

/* main() calls add() for 100 µs, which calls itself for 30 of them. */
static void
test_method_trace(void)
{
  g_autoptr(EmberProfile) profile =
      load("26 20 30 1 1 2, 26 0 100 1 4 2" CONSTANTS POOL "11 1 4 0 1 1 7 1");

  ember_test_assert_stacks(profile, NULL, MAIN ";" ADD " 70000\n" MAIN ";" ADD ";" ADD " 30000\n");
}

static void
test_labels(void)
{
  g_autoptr(EmberProfile) profile = load(
      "13 0 1 1, 28 1 1 8, 28 1 3 8, 28 1 4 8, 29 1 1 2, 29 1 1 3, 29 1 1 0, 30 1 db x, 30 1 1 y, "
      "31 1 a.log, 32 1 0, 33 1, 33 5" CONSTANTS POOL
      "6 4 20 [B 21 [[Ljava/lang/String; 22 sun/nio/ch/Net 23 poll" POOL "7 3 3 20 4 21 5 22" POOL
      "8 1 5 5 23 3" POOL "11 1 5 0 1 5 0 3" POOL "12 2 2 0 101 flusher 2 3 0 0 virtual 30");
  g_autoptr(EmberProfile) wall = load("25 1 0, 25 1 1, 25 1 2" CONSTANTS STATES);

  ember_test_assert_sample_labels(profile, "state=running\n"
                                           "class=a.Cart\n"
                                           "class=byte[]\n"
                                           "class=java.lang.String[][]\n"
                                           "class=a.Cart owner=flusher state=blocked\n"
                                           "class=a.Cart owner=virtual #30 state=blocked\n"
                                           "class=a.Cart state=blocked\n"
                                           "host=db state=in I/O\n"
                                           "host=y state=in I/O\n"
                                           "path=a.log state=in I/O\n"
                                           "state=parked\n"
                                           "state=running\n"
                                           "state=in I/O\n");
  ember_test_assert_sample_labels(wall, "state=running\nstate=running\nstate=sleeping\n");
}

/* The first event with a constant is read in another way than the later ones. */
static void
test_repeated_labels(void)
{
  g_autoptr(EmberProfile) profile = load("47 0 1 1 1 5, 46 1 1 1 1 8, 47 2 1 1 1 6, 47 3 1 1 0 7, "
                                         "46 4 1 1 1 9, 47 5 1 1 1 1" CONSTANTS);

  ember_test_assert_sample_labels(profile, "class=a.Cart state=parked\n"
                                           "class=a.Cart\n"
                                           "class=a.Cart state=parked\n"
                                           "state=parked\n"
                                           "class=a.Cart\n"
                                           "class=a.Cart state=parked\n");
  g_assert_cmpint(ember_test_metric(profile, "jdk.ThreadPark")->total, ==, 19000);
  g_assert_cmpint(ember_test_metric(profile, "jdk.ObjectAllocation")->total, ==, 17);
  g_assert_cmpint(profile->sample_duration[2], ==, 6000);
}

static void
test_no_fields(void)
{
  g_autoptr(EmberProfile) profile = load("13 0 1 1, 48, 48" CONSTANTS);

  ember_test_assert_stacks(profile, "jdk.JavaErrorThrow", "[no stack] 2\n");
}

static void
test_pauses(void)
{
  g_autoptr(EmberProfile) profile =
      load("13 100 1 1, 34 200 50 1 7 GC~Pause, 35 200 50 7 G1New Full, 35 300 500 8 G1Old Asked, "
           "34 400 5 1 8 Remark, 34 900 9 1 9 GC~Pause, "
           "38 255 5 3, 37 200 52 Collect 1 3, 36 190 10 3, 37 300 5 Handshake 0 3, 36 500 4 4, 38 "
           "600 1 5, 34 1" CONSTANTS);

  ember_test_assert_marker_list(profile, "GC pause 100..150 [] G1New: Full\n"
                                         "GC pause 300..305 [] G1Old: Asked (Remark)\n"
                                         "GC pause 800..809 [] \n"
                                         "Safepoint 400..404 [] \n"
                                         "Safepoint 90..160 [] Collect\n");
  ember_test_assert_warning(profile, 0, "damaged event");
}

static void
test_counters(void)
{
  /* As bytes, "63 0 0 0" is the float 0.5, and "62 0 0 0" 0.125. */
  g_autoptr(EmberProfile) profile =
      load("13 0 1 1, 39 20 4096, 39 10 8192, 40 30 63 0 0 0 62 0 0 0 63 64 0 0" CONSTANTS);

  ember_test_assert_counter_list(profile,
                                 "heap used (bytes) 10:8192 20:4096\ncpu load (percent) 30:62.5\n");
}

static void
test_application_events(void)
{
  g_autoptr(EmberProfile) profile =
      load("13 0 1 1, 44 0 TOKEN secret, 43 5 20 1 https://a:secret@shop/x?key=secret 4294967293 1 "
           "1 1 63 0 0 0 250" CONSTANTS);

  ember_test_assert_marker_list(profile,
                                "shop.Sale 5..25 [main] url=https://shop/x change=-3, paid=true, "
                                "kind=a.Cart, by=main, share=0.5, wait=250 ms\n");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/jfr/recorded", test_recorded);
  g_test_add_func("/jfr/frames", test_frames);
  g_test_add_func("/jfr/shared-callers", test_shared_callers);
  g_test_add_func("/jfr/chunks", test_chunks);
  g_test_add_func("/jfr/allocation", test_allocation);
  g_test_add_func("/jfr/repeated-events", test_repeated_events);
  g_test_add_func("/jfr/long-chunk", test_long_chunk);
  g_test_add_func("/jfr/other-samplers", test_other_samplers);
  g_test_add_func("/jfr/threads", test_threads);
  g_test_add_func("/jfr/damage", test_damage);
  g_test_add_func("/jfr/refusals", test_refusals);
  g_test_add_func("/jfr/cpu-and-wall-clock", test_cpu_and_wall_clock);
  g_test_add_func("/jfr/sampled-event", test_sampled_event);
  g_test_add_func("/jfr/method-trace", test_method_trace);
  g_test_add_func("/jfr/labels", test_labels);
  g_test_add_func("/jfr/repeated-labels", test_repeated_labels);
  g_test_add_func("/jfr/no-fields", test_no_fields);
  g_test_add_func("/jfr/pauses", test_pauses);
  g_test_add_func("/jfr/counters", test_counters);
  g_test_add_func("/jfr/application-events", test_application_events);
  return g_test_run();
}
