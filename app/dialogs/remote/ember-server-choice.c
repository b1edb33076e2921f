#include "app/dialogs/remote/ember-server-choice.h"

#include "app/remote/ember-server.h"
#include "model/base/ember-job-runner.h"
#include "model/base/ember-text.h"

#include <glib/gi18n.h>

#define BUTTON_CHARS 36
#define LIST_CHARS 64
#define LONGEST_SHOWN 400

typedef struct {
  char *url;
  char *name;
  gboolean lists_types;
  GStrv values;
  GError *error;
} Job;

struct _EmberServerChoice {
  AdwBin parent_instance;

  GtkDropDown *drop_down;
  EmberJobRunner runner;
  char *url, *name; /* of the last question */
  GPtrArray *values;
  GPtrArray *avoided;
  char *value;
  char *problem;
};

G_DEFINE_FINAL_TYPE(EmberServerChoice, ember_server_choice, ADW_TYPE_BIN)

static void
replace(char **slot, const char *text)
{
  char *copy = g_strdup(text);

  g_free(*slot);
  *slot = copy;
}

static void
on_selected(EmberServerChoice *self)
{
  guint index = gtk_drop_down_get_selected(self->drop_down);

  if (index >= self->values->len)
    return;
  replace(&self->value, self->values->pdata[index]);
  g_signal_emit_by_name(self, "changed");
}

/* Where most people start: with the time on the CPU, of one service. */
static gboolean
is_usual(const char *value)
{
  return strstr(value, ":cpu:nanoseconds") || g_str_equal(value, "service_name") ||
         g_str_equal(value, "job");
}

static guint
find_first_choice(EmberServerChoice *self)
{
  guint first = GTK_INVALID_LIST_POSITION;

  for (guint i = 0; i < self->values->len; i++) {
    if (g_ptr_array_find_with_equal_func(self->avoided, self->values->pdata[i], g_str_equal, NULL))
      continue;
    if (is_usual(self->values->pdata[i]))
      return i;
    first = MIN(first, i);
  }
  return first == GTK_INVALID_LIST_POSITION ? 0 : first;
}

static void
show_values(EmberServerChoice *self)
{
  g_autoptr(GtkStringList) list = gtk_string_list_new(NULL);
  guint index = 0;

  if (!self->value)
    index = find_first_choice(self);
  else if (!g_ptr_array_find_with_equal_func(self->values, self->value, g_str_equal, &index))
    g_ptr_array_insert(self->values, 0, g_strdup(self->value));
  for (guint i = 0; i < self->values->len; i++)
    gtk_string_list_take(
        list, ember_text_sanitize((EmberText){self->values->pdata[i],
                                              strnlen(self->values->pdata[i], LONGEST_SHOWN)}));
  replace(&self->value, self->values->len ? self->values->pdata[index] : NULL);

  g_signal_handlers_block_by_func(self->drop_down, on_selected, self);
  gtk_drop_down_set_model(self->drop_down, G_LIST_MODEL(list));
  gtk_drop_down_set_selected(self->drop_down, index);
  g_signal_handlers_unblock_by_func(self->drop_down, on_selected, self);
}

static void
list(gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  EmberFetch fetch = {.cancellable = cancellable};
  g_autoptr(EmberServerQuery) query = ember_server_query_parse(job->url, &job->error);

  if (query)
    job->values = job->lists_types
                      ? ember_server_list_types(query, &fetch, &job->error)
                      : ember_server_list_labels(query, job->name, &fetch, &job->error);
}

static void
on_listed(gpointer owner, gpointer data)
{
  EmberServerChoice *self = owner;
  Job *job = data;

  g_ptr_array_set_size(self->values, 0);
  for (char **value = job->values; value && *value; value++)
    g_ptr_array_add(self->values, g_strdup(*value));
  /* Another server has other types. A label that is gone must not turn into another unseen. */
  if (job->lists_types && self->value && self->values->len > 0 &&
      !g_strv_contains((const char *const *)job->values, self->value))
    g_clear_pointer(&self->value, g_free);
  if (job->error)
    self->problem = ember_text_sanitize(ember_text(job->error->message));
  else if (self->values->len == 0)
    self->problem =
        g_strdup(job->lists_types ? _("The server has no profiles in this time range.")
                                  : _("No profile in this time range has such a label."));
  show_values(self);
  g_signal_emit_by_name(self, "changed");
}

static void
free_job(gpointer data)
{
  Job *job = data;

  g_free(job->url);
  g_free(job->name);
  g_strfreev(job->values);
  g_clear_error(&job->error);
  g_free(job);
}

void
ember_server_choice_ask(EmberServerChoice *self, const EmberServerQuery *query, const char *name)
{
  static const EmberJobType type = {list, on_listed, free_job};
  g_autofree char *url = ember_server_query_dup_url(query);

  if (g_strcmp0(url, self->url) == 0 && g_strcmp0(name, self->name) == 0)
    return;
  if (self->name && g_strcmp0(name, self->name) != 0) {
    g_ptr_array_set_size(self->values, 0);
    ember_server_choice_set_value(self, NULL);
  }
  replace(&self->url, url);
  replace(&self->name, name);
  g_clear_pointer(&self->problem, g_free);
  ember_job_runner_cancel(&self->runner);
  ember_job_runner_run(
      &self->runner, &type,
      g_memdup2(&(Job){g_steal_pointer(&url), g_strdup(name), !query->type}, sizeof(Job)), self);
}

void
ember_server_choice_expire(EmberServerChoice *self)
{
  ember_job_runner_cancel(&self->runner);
  g_clear_pointer(&self->url, g_free);
  g_clear_pointer(&self->problem, g_free);
}

void
ember_server_choice_set_value(EmberServerChoice *self, const char *value)
{
  replace(&self->value, value);
  show_values(self);
}

void
ember_server_choice_avoid(EmberServerChoice *self, const char *value)
{
  if (value && !g_ptr_array_find_with_equal_func(self->avoided, value, g_str_equal, NULL))
    g_ptr_array_add(self->avoided, g_strdup(value));
}

void
ember_server_choice_set_title(EmberServerChoice *self, const char *title)
{
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->drop_down), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 title, -1);
}

const char *
ember_server_choice_get_value(EmberServerChoice *self)
{
  return self->value;
}

gboolean
ember_server_choice_is_busy(EmberServerChoice *self)
{
  return ember_job_runner_is_busy(&self->runner);
}

const char *
ember_server_choice_get_problem(EmberServerChoice *self)
{
  return self->problem;
}

static void
set_up_item(GtkListItemFactory *factory, GtkListItem *item, gpointer most_chars)
{
  gtk_list_item_set_child(item, g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize",
                                             PANGO_ELLIPSIZE_MIDDLE, "max-width-chars",
                                             GPOINTER_TO_INT(most_chars), NULL));
}

static void
bind_item(GtkListItemFactory *factory, GtkListItem *item)
{
  gtk_label_set_text(GTK_LABEL(gtk_list_item_get_child(item)),
                     gtk_string_object_get_string(gtk_list_item_get_item(item)));
}

/* GTK's own would let a long value widen the dialog. */
static GtkListItemFactory *
new_factory(int most_chars)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new();

  g_signal_connect(factory, "setup", G_CALLBACK(set_up_item), GINT_TO_POINTER(most_chars));
  g_signal_connect(factory, "bind", G_CALLBACK(bind_item), NULL);
  return factory;
}

static void
ember_server_choice_finalize(GObject *object)
{
  EmberServerChoice *self = EMBER_SERVER_CHOICE(object);

  g_ptr_array_unref(self->values);
  g_ptr_array_unref(self->avoided);
  g_free(self->url);
  g_free(self->name);
  g_free(self->value);
  g_free(self->problem);
  G_OBJECT_CLASS(ember_server_choice_parent_class)->finalize(object);
}

static void
ember_server_choice_dispose(GObject *object)
{
  ember_job_runner_clear(&EMBER_SERVER_CHOICE(object)->runner);
  G_OBJECT_CLASS(ember_server_choice_parent_class)->dispose(object);
}

static void
ember_server_choice_class_init(EmberServerChoiceClass *klass)
{
  G_OBJECT_CLASS(klass)->dispose = ember_server_choice_dispose;
  G_OBJECT_CLASS(klass)->finalize = ember_server_choice_finalize;
  g_signal_new("changed", EMBER_TYPE_SERVER_CHOICE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);
}

static void
ember_server_choice_init(EmberServerChoice *self)
{
  g_autoptr(GtkListItemFactory) button = new_factory(BUTTON_CHARS);
  g_autoptr(GtkListItemFactory) rows = new_factory(LIST_CHARS);

  self->values = g_ptr_array_new_with_free_func(g_free);
  self->avoided = g_ptr_array_new_with_free_func(g_free);
  self->drop_down = GTK_DROP_DOWN(
      gtk_drop_down_new(NULL, gtk_property_expression_new(GTK_TYPE_STRING_OBJECT, NULL, "string")));
  g_object_set(self->drop_down, "enable-search", TRUE, "factory", button, "list-factory", rows,
               "valign", GTK_ALIGN_CENTER, NULL);
  g_signal_connect_swapped(self->drop_down, "notify::selected", G_CALLBACK(on_selected), self);
  adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->drop_down));
}
