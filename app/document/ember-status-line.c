#include "app/document/ember-status-line.h"

#include "model/profile/ember-units.h"
#include "widgets/common/ember-canvas.h"
#include "widgets/common/ember-tooltip.h"

#include <glib/gi18n.h>

/* Quicker work than this shows no spinner. */
#define PATIENCE_MS 200

struct _EmberStatusLine {
  GtkBox parent_instance;

  GtkLabel *hover;
  GtkLabel *wait;
  GtkWidget *spinner;
  GtkWidget *cancel;
  GtkLabel *matched;
  GtkWidget *warnings;
  GtkLabel *warning_count;
  GtkLabel *warning_list;

  EmberDocument *document;
  guint patience_source;
};

G_DEFINE_FINAL_TYPE(EmberStatusLine, ember_status_line, GTK_TYPE_BOX)

static EmberAnalysis *
get_analysis(EmberStatusLine *self)
{
  return ember_document_get_analysis(self->document);
}

static void
on_warnings_shown(EmberStatusLine *self)
{
  const GArray *warnings = ember_analysis_get_tree(get_analysis(self))->profile->warnings;
  g_autoptr(GString) list = g_string_new(NULL);

  for (guint i = 0; i < warnings->len; i++) {
    const EmberWarning *warning = &g_array_index(warnings, EmberWarning, i);

    g_string_append(list, i ? "\n" : "");
    if (warning->line)
      g_string_append_printf(list, _("Line %llu: %s"), (unsigned long long)warning->line,
                             warning->message);
    else
      g_string_append(list, warning->message);
  }
  gtk_label_set_text(self->warning_list, list->str);
}

static void
update_matched(EmberStatusLine *self)
{
  const EmberSearch *search = ember_analysis_get_search(get_analysis(self));
  g_autofree char *share = NULL;
  g_autofree char *weight = NULL;
  g_autofree char *text = NULL;

  gtk_widget_set_visible(GTK_WIDGET(self->matched), search != NULL);
  if (!search)
    return;
  share = ember_format_share(search->matched, ember_call_tree_get_whole(search->tree),
                             EMBER_NUMBERS_LOCAL);
  weight = ember_format_weight(search->tree->metric, search->matched, EMBER_NUMBERS_LOCAL);
  if (search->is_lower_bound && search->n_frames > 0)
    /* Translators: %s is a percentage. */
    text = g_strdup_printf(_("Matched: at least %s"), share);
  else
    /* Translators: %s is a percentage. */
    text = g_strdup_printf(_("Matched: %s"), share);
  gtk_label_set_text(self->matched, text);
  ember_tooltip_update(self->matched, weight);
}

static gboolean
show_work(gpointer data)
{
  EmberStatusLine *self = data;
  EmberProgress *progress = ember_document_get_progress(self->document);
  g_autofree char *wait =
      progress && ember_progress_get_wait(progress) >= 0 ? ember_describe_progress(progress) : NULL;

  gtk_label_set_text(self->wait, wait ? wait : "");
  gtk_widget_set_visible(GTK_WIDGET(self->wait), wait != NULL);
  gtk_widget_set_visible(self->spinner, TRUE);
  gtk_widget_set_visible(self->cancel, progress != NULL);
  return G_SOURCE_CONTINUE;
}

static void
update_work(EmberStatusLine *self)
{
  if (ember_document_get_progress(self->document) || ember_analysis_is_busy(get_analysis(self))) {
    if (!self->patience_source)
      self->patience_source = g_timeout_add(PATIENCE_MS, show_work, self);
    return;
  }
  g_clear_handle_id(&self->patience_source, g_source_remove);
  gtk_widget_set_visible(GTK_WIDGET(self->wait), FALSE);
  gtk_widget_set_visible(self->spinner, FALSE);
  gtk_widget_set_visible(self->cancel, FALSE);
}

static void
update(EmberStatusLine *self)
{
  const EmberCallTree *tree = ember_analysis_get_tree(get_analysis(self));
  guint n_warnings = tree ? tree->profile->warnings->len : 0;
  g_autofree char *count =
      g_strdup_printf(ngettext("%u warning", "%u warnings", n_warnings), n_warnings);

  /* The last of a full list only counts the rest. */
  gtk_label_set_text(self->warning_count, n_warnings > 100 ? _("Over 100 warnings") : count);
  gtk_widget_set_visible(self->warnings, n_warnings > 0);
  update_matched(self);
  update_work(self);
}

static void
ember_status_line_dispose(GObject *object)
{
  g_clear_handle_id(&EMBER_STATUS_LINE(object)->patience_source, g_source_remove);
  g_clear_object(&EMBER_STATUS_LINE(object)->document);
  G_OBJECT_CLASS(ember_status_line_parent_class)->dispose(object);
}

static void
ember_status_line_class_init(EmberStatusLineClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ember_status_line_dispose;
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/emberscope/Emberscope/ui/ember-status-line.ui");
  gtk_widget_class_bind_template_child(widget_class, EmberStatusLine, hover);
  gtk_widget_class_bind_template_child(widget_class, EmberStatusLine, wait);
  gtk_widget_class_bind_template_child(widget_class, EmberStatusLine, spinner);
  gtk_widget_class_bind_template_child(widget_class, EmberStatusLine, cancel);
  gtk_widget_class_bind_template_child(widget_class, EmberStatusLine, matched);
  gtk_widget_class_bind_template_child(widget_class, EmberStatusLine, warnings);
  gtk_widget_class_bind_template_child(widget_class, EmberStatusLine, warning_count);
  gtk_widget_class_bind_template_child(widget_class, EmberStatusLine, warning_list);
  gtk_widget_class_bind_template_callback(widget_class, on_warnings_shown);
}

static void
ember_status_line_init(EmberStatusLine *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}

EmberStatusLine *
ember_status_line_new(EmberDocument *document)
{
  EmberStatusLine *self = g_object_new(EMBER_TYPE_STATUS_LINE, NULL);

  self->document = g_object_ref(document);
  g_signal_connect_object(document, "changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(get_analysis(self), "search-changed", G_CALLBACK(update_matched), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(get_analysis(self), "notify::busy", G_CALLBACK(update_work), self,
                          G_CONNECT_SWAPPED);
  return self;
}

static void
on_hover(GtkWidget *widget, GParamSpec *spec, EmberStatusLine *self)
{
  if (gtk_widget_get_mapped(widget))
    gtk_label_set_text(self->hover, ember_canvas_get_hover_text(widget));
}

static void
on_unmap(EmberStatusLine *self)
{
  if (self->document)
    gtk_label_set_text(self->hover, "");
}

void
ember_status_line_follow(EmberStatusLine *self, GtkWidget *widget)
{
  g_autoptr(GPtrArray) widgets = g_ptr_array_new();

  g_ptr_array_add(widgets, widget);
  for (guint i = 0; i < widgets->len; i++) {
    widget = widgets->pdata[i];
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child))
      g_ptr_array_add(widgets, child);
    if (!EMBER_IS_CANVAS(widget))
      continue;
    g_signal_connect_object(widget, "notify::hover-text", G_CALLBACK(on_hover), self, 0);
    g_signal_connect_object(widget, "unmap", G_CALLBACK(on_unmap), self, G_CONNECT_SWAPPED);
  }
}
