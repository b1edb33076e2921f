#include "app/document/ember-search-bar.h"

#include "model/base/ember-numbers.h"

#include <glib/gi18n.h>

/* An entry cannot hold a name of any length, and a start this long is as telling. */
#define LONGEST_TEXT 2000

struct _EmberSearchBar {
  GtkBox parent_instance;

  GtkEditable *entry;
  GtkLabel *position;
  GtkToggleButton *match_case;
  GtkToggleButton *regex;
  GtkWidget *steppers;
  GtkLabel *problem;

  EmberAnalysis *analysis;
  int pending_step; /* Enter came before the result */
};

G_DEFINE_FINAL_TYPE(EmberSearchBar, ember_search_bar, GTK_TYPE_BOX)

static EmberSearchFlags
get_flags(EmberSearchBar *self)
{
  return (gtk_toggle_button_get_active(self->regex) ? EMBER_SEARCH_REGEX : 0) |
         (gtk_toggle_button_get_active(self->match_case) ? EMBER_SEARCH_MATCH_CASE : 0);
}

static void
on_changed(EmberSearchBar *self)
{
  EmberSearchFlags flags = get_flags(self);

  self->pending_step = 0;
  if (self->analysis)
    ember_analysis_set_search(
        self->analysis,
        gtk_widget_get_visible(GTK_WIDGET(self)) ? gtk_editable_get_text(self->entry) : "", flags);
}

static void
step(EmberSearchBar *self, int direction)
{
  self->pending_step = ember_analysis_is_busy(self->analysis) ? direction : 0;
  if (!self->pending_step)
    ember_analysis_step(self->analysis, EMBER_NONE, direction);
}

static void
on_next(EmberSearchBar *self)
{
  step(self, 1);
}

static gboolean
on_previous(GtkWidget *widget, GVariant *arguments, gpointer data)
{
  step(EMBER_SEARCH_BAR(widget), -1);
  return TRUE;
}

static void
on_stop(EmberSearchBar *self)
{
  ember_search_bar_close(self);
}

static void
on_busy_changed(EmberSearchBar *self)
{
  if (self->pending_step)
    step(self, self->pending_step);
}

static char *
describe_hits(EmberAnalysis *analysis, const EmberSearch *search)
{
  guint position, count;
  gboolean is_stepping = ember_analysis_get_step(analysis, &position, &count);
  g_autofree char *place = ember_format_number(position, 0, EMBER_NUMBERS_LOCAL);
  g_autofree char *hits =
      ember_format_number(is_stepping ? count : search->n_frames, 0, EMBER_NUMBERS_LOCAL);

  if (is_stepping)
    /* Translators: the position among search hits, as in "3 of 12". */
    return g_strdup_printf(_("%s of %s"), place, hits);
  if (search->n_frames == 0)
    return g_strdup(_("No hits"));
  return g_strdup_printf(ngettext("%s hit", "%s hits", search->n_frames), hits);
}

static void
update(EmberSearchBar *self)
{
  const EmberSearch *search = ember_analysis_get_search(self->analysis);
  const GError *error = ember_analysis_get_search_error(self->analysis);
  g_autofree char *hits = search ? describe_hits(self->analysis, search) : NULL;

  if (!self->entry)
    return;
  gtk_label_set_text(self->position, hits ? hits : "");
  gtk_widget_set_sensitive(self->steppers, search && search->n_frames > 0);
  gtk_label_set_text(self->problem, error ? error->message : "");
  gtk_widget_set_visible(GTK_WIDGET(self->problem), error != NULL);
  (error ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(GTK_WIDGET(self->entry),
                                                                   "error");
}

static void
ember_search_bar_dispose(GObject *object)
{
  g_clear_object(&EMBER_SEARCH_BAR(object)->analysis);
  G_OBJECT_CLASS(ember_search_bar_parent_class)->dispose(object);
}

static void
ember_search_bar_class_init(EmberSearchBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ember_search_bar_dispose;
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/emberscope/Emberscope/ui/ember-search-bar.ui");
  gtk_widget_class_bind_template_child(widget_class, EmberSearchBar, entry);
  gtk_widget_class_bind_template_child(widget_class, EmberSearchBar, position);
  gtk_widget_class_bind_template_child(widget_class, EmberSearchBar, match_case);
  gtk_widget_class_bind_template_child(widget_class, EmberSearchBar, regex);
  gtk_widget_class_bind_template_child(widget_class, EmberSearchBar, steppers);
  gtk_widget_class_bind_template_child(widget_class, EmberSearchBar, problem);
  gtk_widget_class_bind_template_callback(widget_class, on_changed);
  gtk_widget_class_bind_template_callback(widget_class, on_next);
  gtk_widget_class_bind_template_callback(widget_class, on_previous);
  gtk_widget_class_bind_template_callback(widget_class, on_stop);
  gtk_widget_class_add_binding(widget_class, GDK_KEY_Return, GDK_SHIFT_MASK, on_previous, NULL);
}

static void
ember_search_bar_init(EmberSearchBar *self)
{
  gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
}

/* Most tabs never search, so its parts wait until it is first shown. */
static void
build(EmberSearchBar *self)
{
  if (!self->entry)
    gtk_widget_init_template(GTK_WIDGET(self));
}

EmberSearchBar *
ember_search_bar_new(EmberAnalysis *analysis)
{
  static const char *const signals[] = {"tree-changed", "search-changed", "selection-changed"};
  EmberSearchBar *self = g_object_new(EMBER_TYPE_SEARCH_BAR, NULL);

  self->analysis = g_object_ref(analysis);
  for (gsize i = 0; i < G_N_ELEMENTS(signals); i++)
    g_signal_connect_object(analysis, signals[i], G_CALLBACK(update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(analysis, "notify::busy", G_CALLBACK(on_busy_changed), self,
                          G_CONNECT_SWAPPED);
  return self;
}

void
ember_search_bar_open(EmberSearchBar *self, const char *name)
{
  build(self);
  gtk_widget_set_visible(GTK_WIDGET(self), TRUE);
  if (name) {
    g_autofree char *text = g_utf8_substring(name, 0, MIN(g_utf8_strlen(name, -1), LONGEST_TEXT));

    gtk_toggle_button_set_active(self->regex, FALSE);
    gtk_editable_set_text(self->entry, text);
  }
  on_changed(self);
  gtk_widget_grab_focus(GTK_WIDGET(self->entry));
  gtk_editable_select_region(self->entry, 0, -1);
}

void
ember_search_bar_show(EmberSearchBar *self, const char *text, EmberSearchFlags flags)
{
  /* Set aside, so that the states on the way start no search. */
  EmberAnalysis *analysis = g_steal_pointer(&self->analysis);

  if (text) {
    build(self);
    gtk_toggle_button_set_active(self->regex, (flags & EMBER_SEARCH_REGEX) != 0);
    gtk_toggle_button_set_active(self->match_case, (flags & EMBER_SEARCH_MATCH_CASE) != 0);
    gtk_editable_set_text(self->entry, text);
  }
  self->analysis = analysis;
  update(self);
  gtk_widget_set_visible(GTK_WIDGET(self), text != NULL);
}

void
ember_search_bar_continue(EmberSearchBar *self, EmberSearchBar *other, gboolean takes_focus)
{
  ember_search_bar_show(self, gtk_editable_get_text(other->entry), get_flags(other));
  on_changed(self);
  if (takes_focus && gtk_widget_get_mapped(GTK_WIDGET(self)))
    gtk_widget_grab_focus(GTK_WIDGET(self->entry));
  gtk_editable_set_position(self->entry, gtk_editable_get_position(other->entry));
}

void
ember_search_bar_close(EmberSearchBar *self)
{
  if (!self->entry)
    return;
  gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
  on_changed(self);
}
