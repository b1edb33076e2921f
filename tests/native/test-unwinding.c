/* Stacks, inlined frames and lines: of compiled code that this process samples in itself as the
 * kernel would, and of aarch64 code that is written here. */
#include "parsers/native/ember-finder.h"
#include "tests/native/ember-test-elf.h"
#include "tests/native/ember-test-perf.h"
#include "tests/native/subject.h"
#include "tests/support/ember-test-home.h"

#include <dlfcn.h>
#include <dwarf.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <ucontext.h>
#include <unistd.h>

#define X86_REGISTERS 0xff01ff
#define LARGEST_COPY 60000

static guint64 registers[17];
static char stack[LARGEST_COPY];
static gsize stack_size;
static SubjectLines lines;

__attribute__((noinline)) static void
capture(void)
{
#ifdef __x86_64__
  static const int order[] = {REG_RAX, REG_RBX, REG_RCX, REG_RDX, REG_RSI, REG_RDI,
                              REG_RBP, REG_RSP, REG_RIP, REG_R8,  REG_R9,  REG_R10,
                              REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};
  static ucontext_t context;
  int memory = open("/proc/self/mem", O_RDONLY);

  getcontext(&context);
  for (gsize i = 0; i < G_N_ELEMENTS(order); i++)
    registers[i] = context.uc_mcontext.gregs[order[i]];
  stack_size = pread(memory, stack, sizeof stack, context.uc_mcontext.gregs[REG_RSP]) / 8 * 8;
  close(memory);
#endif
}

static const char *
get_subject(const char *variant)
{
  g_autofree char *name = g_strconcat("subject-", variant, ".so", NULL);
  g_autofree char *path = g_test_build_filename(G_TEST_BUILT, "native", name, NULL);

  return g_intern_string(path);
}

/* NULL, and the test is skipped, on another processor. */
static EmberTestPerf *
record(const char *subject, int depth, gsize most_bytes)
{
  void *library = dlopen(subject, RTLD_NOW);
  EmberTestPerf *perf;
  g_autofree char *maps = NULL;
  g_auto(GStrv) mappings = NULL;

  ((__typeof__(subject_run) *)dlsym(library, "subject_run"))(depth, capture, &lines);
  g_assert_true(g_file_get_contents("/proc/self/maps", &maps, NULL, NULL));
  dlclose(library);
  if (stack_size == 0) {
    g_test_skip("Only x86-64 is sampled.");
    return NULL;
  }
  perf = ember_test_perf_new();
  ember_test_perf_clock(perf, X86_REGISTERS);
  mappings = g_strsplit(maps, "\n", -1);
  for (char **line = mappings; *line; line++) {
    char *rest = *line, *path = strchr(*line, '/');
    guint64 start, end;
    g_autoptr(EmberElf) elf = path && strstr(rest, " r-xp ") ? ember_elf_open(path) : NULL;

    if (!elf)
      continue;
    start = g_ascii_strtoull(rest, &rest, 16);
    end = g_ascii_strtoull(rest + 1, &rest, 16);
    ember_test_perf_map(perf, 1, 1, path, start, end - start,
                        g_ascii_strtoull(rest + strlen(" r-xp "), NULL, 16), 0);
    if (*elf->build_id)
      ember_test_perf_build_id(perf, path, elf->build_id);
  }
  ember_test_perf_sample(perf, (EmberTestSample){0, 1, .time = 2, .registers = BYTES(registers),
                                                 .stack = {stack, MIN(stack_size, most_bytes)}});
  return perf;
}

static void
assert_stack(EmberProfile *profile, const char *pattern)
{
  g_autofree char *folded = ember_test_fold(profile, NULL, EMBER_GROUP_NONE);

  if (!g_regex_match_simple(pattern, folded, 0, 0))
    g_error("%s does not match %s", folded, pattern);
}

/* Level 0 is the innermost. */
static const EmberFrame *
get_frame(const EmberProfile *profile, guint level)
{
  EmberStackId at = profile->sample_stack[0];

  while (level-- > 0)
    at = profile->stack_parent[at];
  return &profile->frames[profile->stack_frame[at]];
}

static void
assert_lines(EmberProfile *profile)
{
  const EmberFrame *inner = get_frame(profile, 1), *holder = get_frame(profile, 2);

  assert_stack(profile, ";subject_holder;inner;capture 1");
  g_assert_cmpuint(inner->kind, ==, EMBER_KIND_INLINED);
  g_assert_cmpuint(inner->line, ==, lines.inner);
  g_assert_cmpuint(holder->line, ==, lines.holder);
  g_assert_true(g_str_has_suffix(profile->functions[holder->function].file, "native/subject.c"));
}

static void
test_recursion(void)
{
  static const char *const variants[] = {"dwarf5", "dwarf4", "dwarf64", "split", "debug-frame"};

  for (gsize i = 0; i < G_N_ELEMENTS(variants); i++) {
    g_autoptr(EmberTestPerf) perf = record(get_subject(variants[i]), 300, LARGEST_COPY);
    g_autoptr(EmberProfile) profile = perf ? ember_test_perf_load(perf, NULL) : NULL;

    if (!perf)
      return;
    assert_stack(profile, "^_start;.*;main;.*;subject_run;(subject_descend;){300}subject_holder;");
    assert_lines(profile);

    const EmberFrame *run = get_frame(profile, 303);
    g_assert_true(g_str_has_suffix(profile->functions[run->function].file, "native/subject.c"));
    g_assert_cmpstr(ember_profile_get_file(profile, run), ==, "/included/body.inc");
    g_assert_cmpuint(run->line, ==, SUBJECT_INCLUDED_LINE);
  }
}

static void
test_signal(void)
{
  g_autoptr(EmberTestPerf) perf = record(get_subject("dwarf5"), 0, LARGEST_COPY);
  g_autoptr(EmberProfile) profile = perf ? ember_test_perf_load(perf, NULL) : NULL;

  if (perf)
    assert_stack(profile,
                 "^_start;.*;subject_run;[^;]*(raise|gsignal);.*;subject_handle;subject_holder;");
}

static void
test_truncated(void)
{
  g_autoptr(EmberTestPerf) perf = record(get_subject("dwarf5"), 300, 4096);
  g_autoptr(EmberProfile) profile = perf ? ember_test_perf_load(perf, NULL) : NULL;

  if (!perf)
    return;
  assert_stack(profile, "^\\[truncated\\];(subject_descend;)+subject_holder;");
  ember_test_assert_noted(profile, "dwarf,65528");
}

static void
test_fold_inlined(void)
{
  g_autoptr(EmberTestPerf) perf = record(get_subject("dwarf5"), 1, LARGEST_COPY);
  g_autoptr(EmberProfile) profile = perf ? ember_test_perf_load(perf, NULL) : NULL;
  g_autoptr(EmberQuery) query = ember_query_new();

  if (!perf)
    return;
  query->folds_inlined = TRUE;
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, query);
  g_autoptr(EmberViewTree) view = ember_view_tree_new(tree);
  g_autofree char *folded = ember_test_fold_view_tree(view);
  g_assert_true(g_str_has_suffix(folded, ";subject_descend;subject_holder;capture 1\n"));
}

static void
test_code(void)
{
  g_autoptr(EmberTestPerf) perf = record(get_subject("dwarf5"), 1, LARGEST_COPY);
  g_autoptr(EmberProfile) profile = perf ? ember_test_perf_load(perf, NULL) : NULL;
  g_autoptr(EmberFinder) finder = ember_finder_new(&(EmberLoadOptions){0}, NULL, NULL);
  EmberSymbolGap gap;
  guint64 address;
  guint line = 0;

  if (!perf)
    return;
  EmberAddress at = profile->addresses[get_frame(profile, 1)->address];
  g_autoptr(EmberBinary) binary =
      ember_finder_open_mapping(finder, &profile->mappings[at.mapping], &gap);
  g_assert_true(ember_binary_locate(binary, &profile->mappings[at.mapping], at.address, &address));
  g_autoptr(EmberCode) code = ember_binary_read_code(binary, address);
  g_assert_cmpstr(code->symbol, ==, "subject_holder");
  /* The address is of the last byte of "call *%reg". */
  g_assert_cmphex((guint8)code->bytes.data[address - code->start - 1], ==, 0xff);
  for (guint i = 0; i < code->lines->len; i++) {
    if (g_array_index(code->lines, EmberLineEntry, i).address <= address)
      line = g_array_index(code->lines, EmberLineEntry, i).line;
  }
  g_assert_cmpuint(line, ==, lines.inner);
}

static gboolean
run_objcopy(const char *option, const char *from, const char *to)
{
  const char *argv[] = {"objcopy", option, "--compress-debug-sections", from, to, NULL};
  g_autofree char *content = NULL;
  gsize length;
  int status = 1;

  g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, &status,
               NULL);
  if (status == 0 && g_file_get_contents(to, &content, &length, NULL))
    ember_test_keep_seed("elf", (EmberText){content, length});
  return status == 0;
}

static void
test_debug_file(void)
{
  const char *stripped = ember_test_home_path("libsubject.so");
  const char *debug = ember_test_save("elsewhere/deep/any-name", ember_text(""));
  EmberLoadOptions options = {.symbol_folders = ember_test_home_path("elsewhere")};

  if (!run_objcopy("--only-keep-debug", get_subject("dwarf5"), debug) ||
      !run_objcopy("--strip-all", get_subject("dwarf5"), stripped)) {
    g_test_skip("objcopy is not installed.");
    return;
  }
  g_autoptr(EmberTestPerf) perf = record(stripped, 1, LARGEST_COPY);
  if (!perf)
    return;
  g_autoptr(EmberProfile) bare = ember_test_perf_load(perf, NULL);
  assert_stack(bare, ";subject_run;(\\[libsubject.so\\];){2}capture");
  g_assert_cmpint(ember_test_get_gap(bare, stripped), ==, EMBER_GAP_STRIPPED);
  g_autoptr(EmberProfile) named = ember_test_perf_load(perf, &options);
  assert_lines(named);
  g_assert_cmpint(ember_test_get_gap(named, stripped), ==, EMBER_GAP_NONE);

  /* The debug file has names, but no unwinding tables. */
  g_remove(stripped);
  g_autoptr(EmberProfile) alone = ember_test_perf_load(perf, &options);
  assert_lines(alone);
  assert_stack(alone, "^\\[truncated\\];subject_holder;");
}

/* clang writes no such table. */
static void
test_no_aranges(void)
{
  const char *path = ember_test_home_path("libsubject.so");

  if (!run_objcopy("--remove-section=.debug_aranges", get_subject("dwarf5"), path)) {
    g_test_skip("objcopy is not installed.");
    return;
  }
  g_autoptr(EmberTestPerf) perf = record(path, 1, LARGEST_COPY);
  g_autoptr(EmberProfile) profile = perf ? ember_test_perf_load(perf, NULL) : NULL;
  if (perf)
    assert_lines(profile);
}

/* Whatever a binary holds, the sample is still counted. */
static void
test_damaged_binary(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(17);
  g_autofree char *whole = NULL;
  gsize size;

  g_assert_true(g_file_get_contents(get_subject("dwarf5"), &whole, &size, NULL));
  g_autoptr(EmberTestPerf) perf =
      record(ember_test_save("libsubject.so", (EmberText){whole, size}), 2, 320);
  for (guint round = 0; perf && round < 300; round++) {
    g_autofree char *damaged = g_memdup2(whole, size);

    for (guint i = 0; i < 40; i++)
      damaged[g_rand_int_range(random, 0, (gint32)size)] = (char)g_rand_int(random);
    ember_test_save("libsubject.so", (EmberText){damaged, round % 10 ? size : size * round / 300});
    g_autoptr(EmberProfile) profile = ember_test_perf_load(perf, NULL);
    assert_stack(profile, ";capture 1");
  }
}

/* aarch64 */

#define ARM_BASE 0xaaaa00000000
#define ARM(function) (ARM_BASE + EMBER_TEST_FUNCTION(function) + 0x20)
#define ARM_STACK 0xffffc0000000
#define SIGNATURE 0x002d000000000000
#define WITH_STACKS                                                                                \
  ((struct perf_event_attr){.sample_type = PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER,         \
                            .sample_regs_user = 0x1ffffffff})

static EmberTestPerf *
record_arm(const char *functions, const EmberText *programs, struct perf_event_attr attr)
{
  const char *path = ember_test_save_elf(
      "arm", (EmberTestElf){functions, 9, EM_AARCH64, .frame_programs = programs});
  EmberTestPerf *perf = ember_test_perf_new();

  perf->arch = "aarch64";
  ember_test_perf_event(perf, "cycles", attr);
  ember_test_perf_build_id(perf, path, ember_test_build_id(9));
  ember_test_perf_map(perf, 1, 1, path, ARM_BASE, 0x2000, 0, 0);
  return perf;
}

/* leaf has no frame, signer signs its return address, and main is the outermost. */
static EmberTestPerf *
new_arm_recording(struct perf_event_attr attr)
{
  static const guint8 leaf[] = {0};
  /* negate_ra_state; def_cfa_offset 32; x29 at cfa-32; x30 at cfa-24 */
  static const guint8 signer[] = {0x2d, 0x0e, 32, 0x80 | 29, 4, 0x80 | 30, 3};
  /* def_cfa x29, 48; x29 at cfa-48; x30 at cfa-40 */
  static const guint8 framed[] = {0x0c, 29, 48, 0x80 | 29, 6, 0x80 | 30, 5};
  /* undefined x30 */
  static const guint8 outermost[] = {0x07, 30};
  const EmberText programs[] = {BYTES(leaf), BYTES(signer), BYTES(framed), BYTES(outermost), {0}};

  return record_arm("leaf signer framed main", programs, attr);
}

static void
test_aarch64_dwarf(void)
{
  g_autoptr(EmberTestPerf) perf = new_arm_recording(WITH_STACKS);
  guint64 values[33] = {[29] = 1, [30] = ARM(1), [31] = ARM_STACK, [32] = ARM(0)};
  const guint64 copy[12] = {ARM_STACK + 48, ARM(2) | SIGNATURE, [6] = 0, [7] = ARM(3)};

  ember_test_perf_sample(
      perf, (EmberTestSample){0, 1, .time = 2, .registers = BYTES(values), .stack = BYTES(copy)});
  ember_test_perf_sample(perf, (EmberTestSample){0, 1, .time = 3, .registers = BYTES(values),
                                                 .stack = {(char *)copy, 56}});
  g_autoptr(EmberProfile) profile = ember_test_perf_load(perf, NULL);
  ember_test_assert_stacks(profile, NULL,
                           "[truncated];framed;signer;leaf 1\nmain;framed;signer;leaf 1\n");
}

/* Linkers describe their stubs so, and compilers a frame that they realign. */
static void
test_expressions(void)
{
  static const guint8 stub[] = {
      /* The frame is at sp + 32, as 3 * 6 - 2 = 16, 16 << 2 >> 1 = 32 and 32 & 63 | 1 >= 2 = 32. */
      DW_CFA_def_cfa_expression, 21, DW_OP_breg31, 0, DW_OP_lit3, DW_OP_lit6, DW_OP_mul, DW_OP_lit2,
      DW_OP_minus, DW_OP_lit2, DW_OP_shl, DW_OP_lit1, DW_OP_shr, DW_OP_const1u, 63, DW_OP_and,
      DW_OP_lit1, DW_OP_lit2, DW_OP_ge, DW_OP_or, DW_OP_plus, DW_OP_lit9, DW_OP_drop,
      /* x30 is where the word at sp + 8 points. */
      DW_CFA_expression, 30, 5, DW_OP_breg31, 0, DW_OP_plus_uconst, 8, DW_OP_deref};
  static const guint8 caller[] = {DW_CFA_def_cfa_offset, 16, DW_CFA_offset | 30, 1};
  static const guint8 outermost[] = {DW_CFA_undefined, 30};
  const EmberText programs[] = {BYTES(stub), BYTES(caller), BYTES(outermost), {0}};
  g_autoptr(EmberTestPerf) perf = record_arm("stub caller main", programs, WITH_STACKS);
  guint64 values[33] = {[31] = ARM_STACK, [32] = ARM(0)};
  const guint64 copy[6] = {[1] = ARM_STACK + 16, [2] = ARM(1), [5] = ARM(2)};

  ember_test_perf_sample(
      perf, (EmberTestSample){0, 1, .time = 2, .registers = BYTES(values), .stack = BYTES(copy)});
  g_autoptr(EmberProfile) profile = ember_test_perf_load(perf, NULL);
  ember_test_assert_stacks(profile, NULL, "main;caller;stub 1\n");
}

static void
test_aarch64_frame_pointers(void)
{
  g_autoptr(EmberTestPerf) perf = new_arm_recording(
      (struct perf_event_attr){.sample_type = PERF_SAMPLE_REGS_USER, .sample_regs_user = 1 << 30});
  const guint64 link = ARM(2);

  /* The link register tells a leaf's caller, but is stale in a function with a frame. */
  ember_test_perf_sample(
      perf, (EmberTestSample){0, 1, .time = 2, CHAIN(ARM(0), ARM(3)), .registers = BYTES(link)});
  ember_test_perf_sample(
      perf, (EmberTestSample){0, 1, .time = 3, CHAIN(ARM(1), ARM(3)), .registers = BYTES(link)});
  g_autoptr(EmberProfile) profile = ember_test_perf_load(perf, NULL);
  ember_test_assert_stacks(profile, NULL, "main;framed;leaf 1\nmain;signer 1\n");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ember_test_add_with_home("/unwinding/recursion", test_recursion);
  ember_test_add_with_home("/unwinding/signal", test_signal);
  ember_test_add_with_home("/unwinding/truncated", test_truncated);
  ember_test_add_with_home("/unwinding/fold-inlined", test_fold_inlined);
  ember_test_add_with_home("/unwinding/code", test_code);
  ember_test_add_with_home("/unwinding/debug-file", test_debug_file);
  ember_test_add_with_home("/unwinding/no-aranges", test_no_aranges);
  ember_test_add_with_home("/unwinding/damaged-binary", test_damaged_binary);
  ember_test_add_with_home("/unwinding/aarch64-dwarf", test_aarch64_dwarf);
  ember_test_add_with_home("/unwinding/expressions", test_expressions);
  ember_test_add_with_home("/unwinding/aarch64-frame-pointers", test_aarch64_frame_pointers);
  return g_test_run();
}
