/* The application in this process, and a user in front of its window. Add tests with
 * ember_test_add_shell(), which gives them a folder and inputs. */
#pragma once

#include "app/window/ember-window.h"
#include "tests/cli/ember-test-shell.h"
#include "tests/support/ember-test-driver.h"

void desk_init(int *argc, char ***argv);

/* Shows a window with a tab for each of the space-separated `files`, and waits for them to load.
 * Besides the shell's inputs there is run.perf: 400 samples, one each 10 ms and of 1,000 cycles,
 * by turns `app` in main;parse;lex, and `worker` thrice in work;hash. */
void desk_open(const char *files);
/* Asserts that the window and its documents go, and resets the settings. */
void desk_close(void);
/* Adds a tab and does not wait for it. */
EmberDocument *desk_add_tab(const char *name);
/* Adds one, and waits. */
void desk_reopen(const char *name);
/* Gives the application a command line, as a second process does, and waits. */
void desk_hand_over(const char *line);

EmberWindow *desk_window(void);
/* The dialog on top, or else the window. Keys go there, and texts and widgets are sought there. */
GtkWindow *desk_front(void);
/* Of the selected tab. */
EmberDocument *desk_document(void);
EmberAnalysis *desk_analysis(void);
int desk_count_tabs(void);

/* Waits until the input sent so far has had its effect on the tree and on the screen. */
void desk_settle(void);
/* Keys as xdotool names them, separated by spaces. */
void desk_press(const char *keys);
void desk_type(const char *text);
/* Waits for a widget; see ember_test_find_widget(). */
gpointer desk_find(GType type, const char *label);
void desk_click_widget(gpointer widget, int button);
/* Clicks the label or else the button that starts with this text or tooltip. */
void desk_click(const char *label);
/* The same in the menu or popover that is open. */
void desk_choose(const char *label);
/* `path` is as "main;parse". */
void desk_click_frame(const char *path, int button);
/* Answers the file chooser that is opening with a file or folder of the test's folder. */
void desk_choose_file(const char *name);
/* Answers its question about a file that exists. */
void desk_replace_file(void);
/* FALSE where a stand-in takes its place, which has no window. */
extern const gboolean desk_has_file_chooser;
/* Waits for a dialog that says `text`, and closes it. */
void desk_dismiss(const char *text);

void desk_expect(const char *text);
/* Waits until these are the stacks in view, as sorted folded lines. */
void desk_expect_stacks(const char *lines);
/* The zoomed frame's name; "" when not zoomed to one. */
const char *desk_zoom(void);
gint64 desk_total(void);
gboolean desk_focus_is_in(GType type);
