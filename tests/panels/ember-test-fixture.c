/* Hosts a widget for a test, and reads it. */
#include "tests/panels/ember-test-fixture.h"

void
ember_fixture_init(int *argc, char ***argv)
{
  gtk_test_init(argc, argv, NULL);
  adw_init();
}

void
ember_fixture_settle(EmberFixture *self)
{
  while (ember_analysis_is_busy(self->analysis) ||
         !gtk_widget_get_mapped(GTK_WIDGET(self->window)) || g_main_context_pending(NULL))
    ember_test_turn();
}

EmberFixture *
ember_fixture_new(GtkWidget *(*create)(EmberAnalysis *analysis), EmberProfile *profile)
{
  EmberFixture *self = g_new(EmberFixture, 1);
  self->analysis = ember_analysis_new();
  self->widget = create(self->analysis);
  self->window = g_object_new(GTK_TYPE_WINDOW, "child", self->widget, "default-width", 900,
                              "default-height", 800, NULL);
  gtk_window_present(self->window);
  ember_fixture_settle(self);

  ember_analysis_set_profile(self->analysis, profile);
  g_object_unref(profile);
  ember_fixture_settle(self);
  return self;
}

void
ember_fixture_free(EmberFixture *self)
{
  g_object_add_weak_pointer(G_OBJECT(self->widget), (gpointer *)&self->widget);
  gtk_window_destroy(self->window);
  g_object_unref(self->analysis);
  WAIT_UNTIL(!self->widget && !g_main_context_pending(NULL));
  g_free(self);
}

gboolean
ember_fixture_shows(EmberFixture *self, const char *text)
{
  return ember_test_shows(self->widget, text);
}

void
ember_fixture_expect(EmberFixture *self, const char *text)
{
  ember_fixture_settle(self);
  ember_test_wait_for_text(self->widget, text);
}

gpointer
ember_fixture_find(EmberFixture *self, GType type, const char *label)
{
  GtkWidget *widget = ember_test_find_widget(self->widget, type, label);
  g_assert_nonnull(widget);
  return widget;
}

void
ember_fixture_click_row(EmberFixture *self, guint position, gboolean modify)
{
  gtk_widget_activate_action(ember_fixture_find(self, GTK_TYPE_LIST_VIEW, NULL), "list.select-item",
                             "(ubb)", position, modify, FALSE);
  ember_fixture_settle(self);
}

void
ember_fixture_activate_row(EmberFixture *self, guint position)
{
  gtk_widget_activate_action(ember_fixture_find(self, GTK_TYPE_LIST_VIEW, NULL),
                             "list.activate-item", "u", position);
  ember_fixture_settle(self);
}

void
ember_fixture_act(EmberFixture *self, const char *action)
{
  g_assert_true(gtk_widget_activate_action(self->widget, action, NULL));
  ember_fixture_settle(self);
}

EmberBranch *
ember_fixture_get_branch(EmberFixture *self, const char *path)
{
  g_auto(GStrv) parts = ember_path_from_string(path);
  EmberBranch *branch = ember_view_tree_resolve(ember_analysis_get_view_tree(self->analysis),
                                                (const char *const *)parts);
  g_assert_cmpuint(branch->depth, ==, g_strv_length(parts));
  return branch;
}
