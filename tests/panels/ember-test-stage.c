/* Hosts a widget for a test, and reads it. */
#include "tests/panels/ember-test-stage.h"

#include "widgets/tables/parts/ember-cell.h"

/* Only a failing test waits this long. */
#define PATIENCE (60 * G_TIME_SPAN_SECOND)

void
ember_stage_init(int *argc, char ***argv)
{
  gtk_test_init(argc, argv, NULL);
  adw_init();
}

static void
turn_loop(void)
{
  if (!g_main_context_iteration(NULL, FALSE))
    g_usleep(2000);
}

void
ember_stage_settle(EmberStage *self)
{
  while (ember_analysis_is_busy(self->analysis) ||
         !gtk_widget_get_mapped(GTK_WIDGET(self->window)) || g_main_context_pending(NULL))
    turn_loop();
}

EmberStage *
ember_stage_new(GtkWidget *(*create)(EmberAnalysis *analysis), EmberProfile *profile)
{
  EmberStage *self = g_new(EmberStage, 1);
  self->analysis = ember_analysis_new();
  self->widget = create(self->analysis);
  self->window = g_object_new(GTK_TYPE_WINDOW, "child", self->widget, "default-width", 900,
                              "default-height", 800, NULL);
  gtk_window_present(self->window);
  ember_stage_settle(self);

  ember_analysis_set_profile(self->analysis, profile);
  g_object_unref(profile);
  ember_stage_settle(self);
  return self;
}

void
ember_stage_free(EmberStage *self)
{
  g_object_add_weak_pointer(G_OBJECT(self->widget), (gpointer *)&self->widget);
  gtk_window_destroy(self->window);
  g_object_unref(self->analysis);
  for (gint64 limit = g_get_monotonic_time() + PATIENCE;
       (self->widget || g_main_context_pending(NULL)) && g_get_monotonic_time() < limit;)
    turn_loop();
  g_assert_null(self->widget);
  g_free(self);
}

/* The widget after `widget` within `top`, passing over what is in unmapped ones. */
static GtkWidget *
get_next(GtkWidget *widget, GtkWidget *top)
{
  if (gtk_widget_get_mapped(widget) && gtk_widget_get_first_child(widget))
    return gtk_widget_get_first_child(widget);
  while (widget != top && !gtk_widget_get_next_sibling(widget))
    widget = gtk_widget_get_parent(widget);
  return widget == top ? NULL : gtk_widget_get_next_sibling(widget);
}

static char *
read_text(EmberStage *self)
{
  GString *text = g_string_new(NULL);
  for (GtkWidget *widget = self->widget; widget; widget = get_next(widget, self->widget)) {
    if (!gtk_widget_get_mapped(widget))
      continue;
    if (GTK_IS_LIST_VIEW(gtk_widget_get_parent(widget)))
      g_string_append(text,
                      gtk_widget_get_state_flags(widget) & GTK_STATE_FLAG_SELECTED ? "\n>" : "\n");
    else if (GTK_IS_LABEL(widget))
      g_string_append_printf(text, "%s|", gtk_label_get_text(GTK_LABEL(widget)));
    else if (EMBER_IS_CELL(widget))
      g_string_append_printf(text, "%s%s|", ember_cell_get_text(EMBER_CELL(widget)),
                             ember_cell_is_hit(EMBER_CELL(widget)) ? "*" : "");
  }
  return g_string_free(text, FALSE);
}

gboolean
ember_stage_shows(EmberStage *self, const char *text)
{
  g_autofree char *shown = read_text(self);
  return strstr(shown, text) != NULL;
}

void
ember_stage_expect(EmberStage *self, const char *text)
{
  gint64 limit = g_get_monotonic_time() + PATIENCE;
  ember_stage_settle(self);
  while (!ember_stage_shows(self, text)) {
    if (g_get_monotonic_time() > limit)
      g_error("Expected\n%s\nin\n%s", text, read_text(self));
    turn_loop();
  }
}

static gboolean
is_labelled(GtkWidget *widget, const char *label)
{
  const char *own = GTK_IS_BUTTON(widget) ? gtk_button_get_label(GTK_BUTTON(widget)) : NULL;
  own = own ? own : gtk_widget_get_tooltip_text(widget);
  return !label || (own && g_str_has_prefix(own, label));
}

gpointer
ember_stage_find(EmberStage *self, GType type, const char *label)
{
  for (GtkWidget *widget = self->widget; widget; widget = get_next(widget, self->widget))
    if (gtk_widget_get_mapped(widget) && G_TYPE_CHECK_INSTANCE_TYPE(widget, type) &&
        is_labelled(widget, label))
      return widget;
  g_error("No %s “%s” is shown", g_type_name(type), label ? label : "");
}

void
ember_stage_click_row(EmberStage *self, guint position, gboolean modify)
{
  gtk_widget_activate_action(ember_stage_find(self, GTK_TYPE_LIST_VIEW, NULL), "list.select-item",
                             "(ubb)", position, modify, FALSE);
  ember_stage_settle(self);
}

void
ember_stage_activate_row(EmberStage *self, guint position)
{
  gtk_widget_activate_action(ember_stage_find(self, GTK_TYPE_LIST_VIEW, NULL), "list.activate-item",
                             "u", position);
  ember_stage_settle(self);
}

void
ember_stage_act(EmberStage *self, const char *action)
{
  g_assert_true(gtk_widget_activate_action(self->widget, action, NULL));
  ember_stage_settle(self);
}

EmberBranch *
ember_stage_get_branch(EmberStage *self, const char *path)
{
  g_auto(GStrv) parts = ember_path_from_string(path);
  EmberBranch *branch =
      ember_outline_resolve(ember_analysis_get_outline(self->analysis), (const char *const *)parts);
  g_assert_cmpuint(branch->depth, ==, g_strv_length(parts));
  return branch;
}

char *
ember_stage_read_clipboard(EmberStage *self)
{
  g_auto(GValue) value = G_VALUE_INIT;
  g_value_init(&value, G_TYPE_STRING);
  GdkContentProvider *content = gdk_clipboard_get_content(gtk_widget_get_clipboard(self->widget));
  g_assert_true(gdk_content_provider_get_value(content, &value, NULL));
  return g_value_dup_string(&value);
}
