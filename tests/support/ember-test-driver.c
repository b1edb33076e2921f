/* Working real windows with the pointer and keyboard, and reading what they show. */
#include "tests/support/ember-test-driver.h"

#include "widgets/tables/list/ember-cell.h"

void
ember_test_turn(void)
{
  if (!g_main_context_iteration(NULL, FALSE))
    g_usleep(2000);
}

void
ember_test_wait_for_frame(gpointer widget)
{
  g_autoptr(GtkWidget) held = g_object_ref(widget);
  g_autoptr(GdkFrameClock) clock = g_object_ref(gtk_widget_get_frame_clock(widget));
  gint64 frame = gdk_frame_clock_get_frame_counter(clock);

  gdk_display_sync(gdk_display_get_default());
  gdk_frame_clock_begin_updating(clock);
  /* The input may close the window. */
  WAIT_UNTIL(gdk_frame_clock_get_frame_counter(clock) > frame + 1 || !gtk_widget_get_mapped(held));
  gdk_frame_clock_end_updating(clock);
}

void
ember_test_xdotool(const char *format, ...)
{
  g_autoptr(GString) command = g_string_new("xdotool ");
  va_list arguments;
  int status = 0;

  va_start(arguments, format);
  g_string_append_vprintf(command, format, arguments);
  va_end(arguments);
  g_assert_true(g_spawn_command_line_sync(command->str, NULL, NULL, &status, NULL));
  g_assert_cmpint(status, ==, 0);
}

void
ember_test_point_at(gpointer widget, double x, double y)
{
  GtkNative *native = gtk_widget_get_native(widget);
  graphene_point_t point;
  double left, top;

  g_assert_true(
      gtk_widget_compute_point(widget, GTK_WIDGET(native), &GRAPHENE_POINT_INIT(x, y), &point));
  gtk_native_get_surface_transform(native, &left, &top);
  for (GdkSurface *surface = gtk_native_get_surface(native); GDK_IS_POPUP(surface);
       surface = gdk_popup_get_parent(GDK_POPUP(surface))) {
    left += gdk_popup_get_position_x(GDK_POPUP(surface));
    top += gdk_popup_get_position_y(GDK_POPUP(surface));
  }
  ember_test_xdotool("mousemove %d %d", (int)(left + point.x), (int)(top + point.y));
}

void
ember_test_focus_window(gpointer window)
{
  WAIT_UNTIL(gtk_widget_get_mapped(window));
  ember_test_wait_for_frame(window);
  gdk_toplevel_focus(GDK_TOPLEVEL(gtk_native_get_surface(window)), GDK_CURRENT_TIME);
  ember_test_wait_for_frame(window);
  WAIT_UNTIL(gtk_window_is_active(window));
}

GtkWidget *
ember_test_next_widget(GtkWidget *widget, GtkWidget *top)
{
  do {
    if (gtk_widget_get_mapped(widget) && gtk_widget_get_first_child(widget)) {
      widget = gtk_widget_get_first_child(widget);
      continue;
    }
    while (widget != top && !gtk_widget_get_next_sibling(widget))
      widget = gtk_widget_get_parent(widget);
    widget = widget == top ? NULL : gtk_widget_get_next_sibling(widget);
  } while (widget && !gtk_widget_get_mapped(widget));
  return widget;
}

static const char *
get_text(GtkWidget *widget)
{
  if (GTK_IS_LABEL(widget))
    return gtk_label_get_text(GTK_LABEL(widget));
  if (EMBER_IS_CELL(widget))
    return ember_cell_get_text(EMBER_CELL(widget));
  return GTK_IS_BUTTON(widget) ? gtk_button_get_label(GTK_BUTTON(widget)) : NULL;
}

static gboolean
starts_with(const char *text, const char *start)
{
  return text && g_str_has_prefix(text, start);
}

gpointer
ember_test_find_widget(gpointer top, GType type, const char *label)
{
  for (GtkWidget *widget = top; widget; widget = ember_test_next_widget(widget, top))
    if (G_TYPE_CHECK_INSTANCE_TYPE(widget, type) &&
        (!label || starts_with(get_text(widget), label) ||
         starts_with(gtk_widget_get_tooltip_text(widget), label)))
      return widget;
  return NULL;
}

static char *
read_text(GtkWidget *top)
{
  GString *text = g_string_new(NULL);

  for (GtkWidget *widget = top; widget; widget = ember_test_next_widget(widget, top)) {
    if (GTK_IS_LIST_VIEW(gtk_widget_get_parent(widget)))
      g_string_append(text,
                      gtk_widget_get_state_flags(widget) & GTK_STATE_FLAG_SELECTED ? "\n>" : "\n");
    else if (GTK_IS_LABEL(widget))
      g_string_append_printf(text, "%s|", get_text(widget));
    else if (EMBER_IS_CELL(widget))
      g_string_append_printf(text, "%s%s|", get_text(widget),
                             ember_cell_is_hit(EMBER_CELL(widget)) ? "*" : "");
  }
  return g_string_free(text, FALSE);
}

gboolean
ember_test_shows(gpointer top, const char *text)
{
  g_autofree char *shown = read_text(top);

  return strstr(shown, text) != NULL;
}

void
ember_test_wait_for_text(gpointer top, const char *text)
{
  for (gint64 deadline = g_get_monotonic_time() + EMBER_TEST_PATIENCE; !ember_test_shows(top, text);
       ember_test_turn())
    if (g_get_monotonic_time() > deadline)
      g_error("Expected\n%s\nin\n%s", text, read_text(top));
}

char *
ember_test_read_clipboard(void)
{
  GdkClipboard *clipboard = gdk_display_get_clipboard(gdk_display_get_default());
  g_auto(GValue) value = G_VALUE_INIT;

  g_value_init(&value, G_TYPE_STRING);
  g_assert_true(gdk_content_provider_get_value(gdk_clipboard_get_content(clipboard), &value, NULL));
  return g_value_dup_string(&value);
}
