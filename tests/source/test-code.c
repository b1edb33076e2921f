/* Disassembly, and the weight of instructions and calls. */
#include "model/profile/ember-profile-builder.h"
#include "model/tree/ember-line-figures.h"
#include "parsers/native/ember-disassembly.h"
#include "tests/support/ember-test-profiles.h"

static void
assert_listing(guint machine, const guint8 *bytes, gsize length, const char *expected)
{
  g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(EmberLineEntry));
  EmberCode code = {"f", machine, 0x100, {(const char *)bytes, length}, lines};
  g_autoptr(GArray) instructions = ember_disassemble(&code, NULL);
  g_autoptr(GString) text = g_string_new(NULL);

  for (guint i = 0; i < instructions->len; i++) {
    const EmberInstruction *it = &g_array_index(instructions, EmberInstruction, i);

    g_string_append_printf(text, "%s%s %x;", it->is_call ? "+" : "", it->mnemonic,
                           (guint)it->target);
    g_assert_cmpuint(ember_instructions_find(instructions, it->address + it->size - 1), ==, i);
  }
  g_assert_cmpstr(text->str, ==, expected);
  g_assert_cmpuint(ember_instructions_find(instructions, 0x100 + length), ==, EMBER_NONE);
}

static void
test_disassembly(void)
{
  /* 0x06 is no instruction in 64-bit code, so what follows it is not guessed at. */
  static const guint8 x86[] = {0x6A, 0x01, 0x75, 0xFC, 0xE8, 0x07, 0, 0, 0, 0xFF, 0xE0, 0x06, 0x90};
  static const guint8 arm[] = {0x1F, 0x20, 0x03, 0xD5, 0xE0, 0xFF, 0xFF, 0xB4, 0x02, 0x00,
                               0x00, 0x94, 0xA1, 0xFF, 0xFF, 0x54, 0xC0, 0x03, 0x5F, 0xD6};
  g_autoptr(GError) error = NULL;

  assert_listing(EM_X86_64, x86, sizeof x86, "push 0;jne 100;+call 110;jmp 0;? 0;");
  assert_listing(EM_AARCH64, arm, sizeof arm, "nop 0;cbz 100;+bl 110;b.ne 100;ret 0;");
  g_assert_null(ember_disassemble(&(EmberCode){"f", EM_MIPS}, &error));
  g_assert_nonnull(error);
}

/* outer:1 calls the inlined inner:2, which runs for 3 and calls leaf:3 for 4. */
static EmberProfile *
build_inlined(void)
{
  static const char *const names[] = {"outer", "inner", "leaf"};
  static const gint64 weights[] = {1, 3, 4};
  g_autoptr(EmberProfileBuilder) builder = ember_profile_builder_new(NULL);
  guint metric = ember_profile_builder_metric(builder, "samples", EMBER_UNIT_SAMPLES, NULL);
  EmberStackId stack = EMBER_ROOT;

  for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
    EmberFunctionInfo info = {ember_text(names[i]), .file = ember_text("/a.c")};

    stack = ember_profile_builder_stack(
        builder, stack,
        ember_profile_builder_frame(builder, ember_profile_builder_function(builder, &info), i + 1,
                                    i == 1 ? EMBER_KIND_INLINED : EMBER_KIND_UNKNOWN));
    ember_profile_builder_add_value(
        builder, ember_profile_builder_sample(builder, stack, EMBER_NONE), metric, weights[i]);
  }
  return ember_profile_builder_finish(builder, NULL);
}

/* Takes `lines`. */
static void
assert_lines(const EmberProfile *profile, GArray *lines, const char *expected)
{
  g_autoptr(GString) text = g_string_new(NULL);

  for (guint i = 0; i < lines->len; i++) {
    const EmberLineFigures *it = &g_array_index(lines, EmberLineFigures, i);

    g_string_append_printf(text, "%u %s %d/%d;", it->line, profile->functions[it->function].name,
                           (int)it->self, (int)it->total);
  }
  g_array_unref(lines);
  g_assert_cmpstr(text->str, ==, expected);
}

static void
test_inlined(void)
{
  g_autoptr(EmberProfile) profile = build_inlined();
  g_autoptr(EmberQuery) query = ember_query_new();
  g_autofree guint8 *all = g_malloc(profile->n_frames);
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, query);

  memset(all, TRUE, profile->n_frames);
  assert_lines(profile, ember_call_tree_weigh_lines(tree, NULL),
               "3 leaf 4/4;2 inner 3/7;1 outer 1/8;");
  assert_lines(profile, ember_call_tree_weigh_callees(tree, all), "1 inner 3/7;2 leaf 4/4;");

  query->folds_inlined = TRUE;
  g_autoptr(EmberCallTree) folded = ember_test_tree(profile, query);
  assert_lines(profile, ember_call_tree_weigh_lines(folded, NULL), "1 outer 4/8;3 leaf 4/4;");
  assert_lines(profile, ember_call_tree_weigh_callees(folded, all), "1 leaf 4/4;");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/code/disassembly", test_disassembly);
  g_test_add_func("/code/inlined", test_inlined);
  return g_test_run();
}
