/* Working real windows with the pointer and keyboard, and reading what they show. There is no
 * window manager, so every window lies at the corner of the screen. */
#pragma once

#include <gtk/gtk.h>

/* Only a failing test waits this long. */
#define EMBER_TEST_PATIENCE (60 * G_TIME_SPAN_SECOND)

/* Runs the main loop until `condition` holds, and fails if it never does. */
#define WAIT_UNTIL(condition)                                                                      \
  for (gint64 deadline = g_get_monotonic_time() + EMBER_TEST_PATIENCE; !(condition);               \
       ember_test_turn())                                                                          \
  g_assert_true(g_get_monotonic_time() < deadline || (condition))

void ember_test_turn(void);
/* Waits until the input sent so far has been handled, and the widget laid out and drawn. */
void ember_test_wait_for_frame(gpointer widget);

void ember_test_xdotool(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* `x` and `y` are in the coordinates of `widget`, which may lie in a popover. */
void ember_test_point_at(gpointer widget, double x, double y);
/* Sends the keys that follow to `window`. */
void ember_test_focus_window(gpointer window);

/* The mapped widget that follows `widget` within `top`, or NULL. */
GtkWidget *ember_test_next_widget(GtkWidget *widget, GtkWidget *top);
/* The first mapped widget of `type` whose text or tooltip starts with `label`, which may be NULL
 * for any. NULL if there is none. */
gpointer ember_test_find_widget(gpointer top, GType type, const char *label);

/* Texts are joined by "|", and each row of a list starts a line, with ">" if it is selected. A
 * search hit ends in "*". */
gboolean ember_test_shows(gpointer top, const char *text);
/* Runs the main loop until `text` is shown, and fails if it never is. */
void ember_test_wait_for_text(gpointer top, const char *text);

/* The text that this process has put there. */
char *ember_test_read_clipboard(void);
