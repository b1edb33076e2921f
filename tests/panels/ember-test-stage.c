/* Hosts a widget for a test, and reads it. */
#include "tests/panels/ember-test-stage.h"

void
ember_stage_init(int *argc, char ***argv)
{
  gtk_test_init(argc, argv, NULL);
  adw_init();
}

void
ember_stage_settle(EmberStage *self)
{
  while (ember_analysis_is_busy(self->analysis) ||
         !gtk_widget_get_mapped(GTK_WIDGET(self->window)) || g_main_context_pending(NULL))
    ember_test_turn();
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
  WAIT_UNTIL(!self->widget && !g_main_context_pending(NULL));
  g_free(self);
}

gboolean
ember_stage_shows(EmberStage *self, const char *text)
{
  return ember_test_shows(self->widget, text);
}

void
ember_stage_expect(EmberStage *self, const char *text)
{
  ember_stage_settle(self);
  ember_test_wait_for_text(self->widget, text);
}

gpointer
ember_stage_find(EmberStage *self, GType type, const char *label)
{
  GtkWidget *widget = ember_test_find_widget(self->widget, type, label);
  g_assert_nonnull(widget);
  return widget;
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
