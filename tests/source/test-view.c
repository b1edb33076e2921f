/* The Source view, in a window of its own. */
#include "model/profile/ember-profile-builder.h"
#include "parsers/native/ember-elf.h"
#include "tests/panels/ember-test-fixture.h"
#include "tests/support/ember-test-profiles.h"
#include "widgets/source/ember-source-view.h"

#include <dlfcn.h>
#include <glib/gstdio.h>

static void
press(EmberFixture *fixture, const char *key, const char *expected)
{
  ember_test_xdotool("key %s", key);
  ember_fixture_expect(fixture, expected);
}

static void
test_lines_and_callees(void)
{
  g_autoptr(EmberFixture) fixture = ember_fixture_new(
      ember_source_view_new, ember_test_profile("run (app.py:2);walk (app.py:5) 6\n"
                                                "run (app.py:2);walk (app.py:6) 3\n"
                                                "run (app.py:1) 1\n"));
  g_autofree char *folder = g_dir_make_tmp("emberscope-XXXXXX", NULL);
  g_autofree char *path = g_build_filename(folder, "app.py", NULL);
  g_auto(GStrv) remembered = NULL;

  ember_fixture_expect(fixture, "was not found.");
  ember_fixture_expect(fixture, "Line 5: self 6 samples, total 6 samples (60.00%)");
  g_assert_true(g_file_set_contents(path, "1\n2\n3\n4\n5\n6\n", -1, NULL));
  ember_source_view_add_folder(EMBER_SOURCE_VIEW(fixture->widget), folder);
  WAIT_UNTIL(!ember_fixture_shows(fixture, "was not found."));
  g_object_get(fixture->widget, "remembered-folders", &remembered, NULL);
  g_assert_cmpstr(remembered[0], ==, folder);

  ember_test_focus_window(fixture->window);
  gtk_widget_grab_focus(fixture->widget);
  press(fixture, "n", "Line 6: self 3 samples");
  press(fixture, "shift+n", "Line 5:");
  press(fixture, "shift+n", "Line 2: self 0 samples, total 9 samples");
  press(fixture, "Return", "Line 5:");
  press(fixture, "BackSpace", "Line 2:");
  g_remove(path);
  g_remove(folder);
}

/* One sample, at the start of a function of this program. */
static EmberProfile *
build_own(const char *build_id)
{
  g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
  g_autoptr(EmberElf) elf = ember_elf_open(program);
  g_autoptr(EmberProfileBuilder) builder = ember_profile_builder_new(NULL);
  guint metric = ember_profile_builder_metric(builder, "samples", EMBER_UNIT_SAMPLES, NULL);
  guint32 mapping = ember_profile_builder_mapping(
      builder, ember_text(program), ember_text(build_id ? build_id : elf->build_id), 0, 0, 0);
  EmberFunctionId function =
      ember_profile_builder_function(builder, &(EmberFunctionInfo){ember_text("sampled")});
  Dl_info info;

  g_assert_true(dladdr(test_lines_and_callees, &info));
  ember_profile_builder_count_from_base(builder, mapping);
  EmberStackId stack = ember_profile_builder_stack(
      builder, EMBER_ROOT,
      ember_profile_builder_frame_at(builder, function, 0, 0, mapping,
                                     (guintptr)test_lines_and_callees - (guintptr)info.dli_fbase));
  ember_profile_builder_add_value(builder, ember_profile_builder_sample(builder, stack, EMBER_NONE),
                                  metric, 1);
  return ember_profile_builder_finish(builder, NULL);
}

static void
test_machine_code(void)
{
  g_autoptr(EmberFixture) fixture = ember_fixture_new(ember_source_view_new, build_own(NULL));

  ember_analysis_select(fixture->analysis, ember_fixture_get_branch(fixture, "sampled"));
  ember_fixture_expect(fixture, "test_lines_and_callees · test-source-view");
}

static void
test_other_build(void)
{
  g_autoptr(EmberFixture) fixture =
      ember_fixture_new(ember_source_view_new, build_own("0123456789abcdef"));

  ember_analysis_select(fixture->analysis, ember_fixture_get_branch(fixture, "sampled"));
  ember_fixture_expect(fixture, "another build id");
  g_assert_false(ember_fixture_shows(fixture, "test_lines_and_callees"));
}

int
main(int argc, char **argv)
{
  ember_fixture_init(&argc, &argv);
  g_test_add_func("/source-view/lines-and-callees", test_lines_and_callees);
  g_test_add_func("/source-view/machine-code", test_machine_code);
  g_test_add_func("/source-view/other-build", test_other_build);
  return g_test_run();
}
