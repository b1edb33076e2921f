/* Views that a command line asks for. A second process hands its line over just as this does. */
#include "app/settings/ember-settings.h"
#include "tests/cli/ember-test-fields.h"
#include "tests/window/ember-test-desk.h"

#include <gio/gunixinputstream.h>
#include <glib-unix.h>

static char *
copy_command(void)
{
  g_action_group_activate_action(
      ember_document_view_get_actions(ember_window_get_view(desk_window())), "copy-window-command",
      NULL);
  return ember_test_read_clipboard();
}

static void
test_every_field(void)
{
  desk_open("run.perf");
  for (const EmberField *field = ember_view_state_fields; field->name; field++) {
    /* The recording has no markers, and the other groups have tests of their own. */
    if (!field->flags ||
        field->flags & (EMBER_STATE_BASELINE | EMBER_STATE_LOOK | EMBER_STATE_NOTES) ||
        strstr(field->name, "during") || strstr(field->name, "lasting"))
      continue;
    const char *sample = ember_test_get_sample(field);
    const char *needs = g_str_equal(field->name, "time-window")   ? "--view timeline"
                        : g_str_equal(field->name, "ignore-case") ? "--search MAIN"
                                                                  : "";
    g_autofree char *option = g_strdup_printf(sample ? "--%s '%s'" : "--%s", field->name, sample);
    g_autofree char *line =
        g_strdup_printf("emberscope run.perf --group command %s %s", needs, option);
    g_autofree char *name = g_strconcat(" --", field->name, NULL);

    desk_hand_over(line);
    g_assert_true(desk_front() == GTK_WINDOW(desk_window()));
    g_autofree char *copied = copy_command();
    ember_test_assert_holds(copied, name);
    ember_test_assert_holds(copied, sample ? sample : "");

    desk_hand_over("emberscope run.perf --order name");
    g_autofree char *plain = copy_command();
    g_assert_true(g_str_has_suffix(plain, "run.perf --order name"));
    desk_hand_over(copied);
    g_autofree char *again = copy_command();
    g_assert_cmpstr(again, ==, copied);
  }
  g_assert_cmpint(desk_count_tabs(), ==, 1);
  desk_close();
}

static void
test_new_tab(void)
{
  desk_open("");
  desk_hand_over(
      "emberscope run.perf --group none --zoom 'main;parse' --search lex --where 'thread!~^w'");
  g_assert_cmpstr(desk_zoom(), ==, "parse");
  desk_expect("1 hit");
  desk_click("Remove “Where");
  desk_settle();
  g_assert_cmpuint(ember_analysis_get_query(desk_analysis())->where->len, ==, 0);
  desk_press("ctrl+z");
  desk_expect("|Where thread!~^w|");

  desk_hand_over("emberscope p.perf --view heatmap");
  g_autofree char *heat_map = copy_command();
  ember_test_assert_holds(heat_map, "--view heatmap");

  desk_hand_over("emberscope b.folded --baseline a.folded --widths both");
  desk_expect("|Baseline a.folded|");
  g_autofree char *comparison = copy_command();
  ember_test_assert_holds(comparison, "/a.folded --widths both");
  desk_hand_over("emberscope b.folded --reverse");
  g_assert_null(ember_document_get_baseline(desk_document()));
  desk_close();
}

static void
test_slips_are_told(void)
{
  desk_open("");
  desk_hand_over("emberscope run.perf --metric cicles --zoom nowhere --reverse");
  desk_dismiss("apply to it:\n--metric=cicles\n--zoom=nowhere");
  g_assert_true(ember_analysis_get_tree(desk_analysis())->query->inverted);

  desk_hand_over("emberscope p.perf --where nokey=1");
  desk_dismiss("nokey");
  WAIT_UNTIL(desk_total() > 0);
  desk_close();
}

static void
test_stop_keeps_what_arrived(void)
{
  static const char lines[] = "main;a 3\nmain;b 4\n";
  int ends[2];

  desk_open("");
  g_assert_true(g_unix_open_pipe(ends, FD_CLOEXEC, NULL));
  g_autoptr(GInputStream) stream = g_unix_input_stream_new(ends[0], TRUE);
  g_assert_cmpint(write(ends[1], lines, strlen(lines)), ==, strlen(lines));
  ember_window_open(desk_window(), ember_source_new_for_stream(stream, "pipe", NULL));
  WAIT_UNTIL(g_poll(&(GPollFD){ends[0], G_IO_IN}, 1, 0) == 0);
  desk_click("Cancel");
  WAIT_UNTIL(desk_total() == 7);
  desk_expect("Loading was stopped");
  close(ends[1]);
  desk_close();
}

static void
test_look_is_not_stored(void)
{
  g_autoptr(GSettingsSchema) schema = NULL;

  desk_open("a.folded");
  g_object_get(ember_settings_get(), "settings-schema", &schema, NULL);
  g_autoptr(GSettings) stored = g_settings_new_full(schema, NULL, NULL);
  desk_hand_over("emberscope a.folded --inverted --colors hot --color-by self --color-blind --dark "
                 "--fontsize 14 --raw-names");
  g_autofree char *copied = copy_command();
  ember_test_assert_holds(
      copied,
      "--inverted --colors hot --color-by self --color-blind --dark --fontsize 14 --raw-names");
  g_assert_false(g_settings_get_boolean(stored, "color-blind"));

  g_settings_set_int(ember_settings_get(), "font-size", 20);
  g_assert_cmpint(g_settings_get_int(stored, "font-size"), ==, 20);
  g_assert_false(g_settings_get_boolean(stored, "raw-names"));
  desk_close();
}

int
main(int argc, char **argv)
{
  desk_init(&argc, &argv);
  ember_test_add_shell("/state/every-field", test_every_field);
  ember_test_add_shell("/state/new-tab", test_new_tab);
  ember_test_add_shell("/state/slips-are-told", test_slips_are_told);
  ember_test_add_shell("/state/stop-keeps-what-arrived", test_stop_keeps_what_arrived);
  ember_test_add_shell("/state/look-is-not-stored", test_look_is_not_stored);
  return g_test_run();
}
