/* Choosing a server, a profile type, labels, a range, and perhaps a baseline. */
#include "app/dialogs/remote/ember-remote-dialogs.h"
#include "app/dialogs/remote/ember-server-choice.h"
#include "app/dialogs/remote/ember-token-rows.h"
#include "app/remote/ember-remote-file.h"

#include <glib/gi18n.h>

/* The lists follow a range once typing has paused for this long. */
#define PAUSE_MS 500

/* These two are in the order of the dialog's lists. */
static const char *const starts[] = {"now-15m", "now-1h", "now-6h", "now-24h"};

typedef enum {
  BASELINE_NONE,
  BASELINE_RANGE_BEFORE,
  BASELINE_OTHER_RANGE,
  BASELINE_OTHER_VALUE,
} Baseline;

typedef struct {
  GtkWidget *row;
  EmberServerChoice *name, *value;
  GtkDropDown *operation;
} LabelRow;

G_DECLARE_FINAL_TYPE(EmberServerDialog, ember_server_dialog, EMBER, SERVER_DIALOG, AdwWindow)

struct _EmberServerDialog {
  AdwWindow parent_instance;

  GtkDropDown *kind, *range, *baseline;
  GtkEditable *address, *tenant, *from, *to, *baseline_from, *baseline_to;
  EmberTokenRows *token;
  EmberServerChoice *type, *baseline_value;
  GtkBox *labels;
  GtkWidget *choices, *baseline_range, *spinner, *open;
  GtkLabel *problem;

  EmberLocationChosen chosen;
  GArray *rows;             /* of LabelRow */
  EmberServerQuery *server; /* once connected: the server and the range that the lists are for */
  guint pause_source;
};

G_DEFINE_FINAL_TYPE(EmberServerDialog, ember_server_dialog, ADW_TYPE_WINDOW)

static LabelRow *
get_row(EmberServerDialog *self, guint index)
{
  return &g_array_index(self->rows, LabelRow, index);
}

static gboolean
read_range(EmberServerQuery *query, GtkEditable *from, GtkEditable *to, GError **error)
{
  g_autofree char *start = g_strstrip(g_strdup(gtk_editable_get_text(from)));
  g_autofree char *end = g_strstrip(g_strdup(gtk_editable_get_text(to)));

  return ember_server_query_set_range(query, start, end, error);
}

static EmberServerQuery *
new_server(EmberServerDialog *self, GError **error)
{
  EmberServerKind kind = gtk_drop_down_get_selected(self->kind);
  g_autofree char *address = ember_url_complete(gtk_editable_get_text(self->address));
  g_autofree char *tenant = g_strstrip(g_strdup(gtk_editable_get_text(self->tenant)));
  g_autofree char *url =
      ember_server_query_dup_start(kind, address, kind == EMBER_SERVER_PYROSCOPE ? tenant : NULL);

  return ember_server_query_parse(url, error);
}

static EmberServerQuery *
new_query(EmberServerDialog *self, GError **error)
{
  g_autoptr(EmberServerQuery) query = new_server(self, error);

  return query && read_range(query, self->from, self->to, error) ? g_steal_pointer(&query) : NULL;
}

static EmberServerQuery *
copy_query(const EmberServerQuery *query)
{
  g_autofree char *url = ember_server_query_dup_url(query);

  return ember_server_query_parse(url, NULL);
}

/* Adds the type and the labels. FALSE if one is not chosen yet. */
static gboolean
add_choices(EmberServerDialog *self, EmberServerQuery *query, guint n_rows)
{
  query->type = g_strdup(ember_server_choice_get_value(self->type));
  for (guint i = 0; i < n_rows; i++) {
    const LabelRow *row = get_row(self, i);
    const char *name = ember_server_choice_get_value(row->name);
    const char *value = ember_server_choice_get_value(row->value);

    if (!name || !value)
      return FALSE;
    ember_server_query_add_matcher(query, name,
                                   gtk_drop_down_get_selected(row->operation) ? "!=" : "=", value);
  }
  return query->type != NULL;
}

/* Each label's lists are narrowed by the labels above it. */
static void
ask_for_lists(EmberServerDialog *self)
{
  ember_server_choice_ask(self->type, self->server, NULL);
  if (ember_server_choice_is_busy(self->type) || ember_server_choice_get_problem(self->type))
    return;
  for (guint i = 0; i < self->rows->len; i++) {
    const LabelRow *row = get_row(self, i);
    g_autoptr(EmberServerQuery) query = copy_query(self->server);
    const char *name = ember_server_choice_get_value(row->name);

    if (!add_choices(self, query, i))
      return;
    ember_server_choice_ask(row->name, query, NULL);
    if (name)
      ember_server_choice_ask(row->value, query, name);
    if (name && i + 1 == self->rows->len && ember_server_choice_get_value(row->value) &&
        gtk_drop_down_get_selected(self->baseline) == BASELINE_OTHER_VALUE) {
      ember_server_choice_avoid(self->baseline_value, ember_server_choice_get_value(row->value));
      ember_server_choice_ask(self->baseline_value, query, name);
    }
  }
}

/* Turns a copy of the profile's query into the baseline's. */
static gboolean
shift_to_baseline(EmberServerDialog *self, EmberServerQuery *query, GError **error)
{
  Baseline baseline = gtk_drop_down_get_selected(self->baseline);
  const char *value = ember_server_choice_get_value(self->baseline_value);
  gint64 length = query->to - query->from;

  if (baseline == BASELINE_OTHER_RANGE)
    return read_range(query, self->baseline_from, self->baseline_to, error);
  if (baseline == BASELINE_RANGE_BEFORE) {
    query->to = query->from;
    query->from = MAX(query->from - length, 1);
    return TRUE;
  }
  if (query->matchers->len == 0)
    return ember_remote_fail(error, "%s", _("Add the label whose values you want to compare."));

  EmberMatcher *last = &g_array_index(query->matchers, EmberMatcher, query->matchers->len - 1);
  if (!value || g_str_equal(value, last->value))
    return value && ember_remote_fail(error, "%s", _("Choose another value for the baseline."));
  g_free(last->value);
  last->value = g_strdup(value);
  return TRUE;
}

/* Sets the addresses of the profile and its baseline. FALSE, with an error or none, if not ready.
 */
static gboolean
make_urls(EmberServerDialog *self, char **profile, char **baseline, GError **error)
{
  g_autoptr(EmberServerQuery) query = self->server ? new_query(self, error) : NULL;

  if (!query || !add_choices(self, query, self->rows->len))
    return FALSE;
  *profile = ember_server_query_dup_url(query);
  if (gtk_drop_down_get_selected(self->baseline) == BASELINE_NONE)
    return TRUE;
  if (!shift_to_baseline(self, query, error))
    return FALSE;
  *baseline = ember_server_query_dup_url(query);
  return TRUE;
}

static GPtrArray *
list_choices(EmberServerDialog *self)
{
  GPtrArray *choices = g_ptr_array_new();

  g_ptr_array_add(choices, self->type);
  for (guint i = 0; i < self->rows->len; i++) {
    g_ptr_array_add(choices, get_row(self, i)->name);
    g_ptr_array_add(choices, get_row(self, i)->value);
  }
  if (gtk_widget_get_visible(GTK_WIDGET(self->baseline_value)))
    g_ptr_array_add(choices, self->baseline_value);
  return choices;
}

static void
show_problem(EmberServerDialog *self, const char *problem)
{
  gtk_label_set_text(self->problem, problem ? problem : "");
  gtk_widget_set_visible(GTK_WIDGET(self->problem), problem != NULL);
}

static void
update(EmberServerDialog *self)
{
  Baseline kind = gtk_drop_down_get_selected(self->baseline);
  g_autofree char *profile = NULL;
  g_autofree char *baseline = NULL;
  g_autoptr(GError) error = NULL;
  gboolean is_busy = FALSE;

  gtk_widget_set_visible(self->baseline_range, kind == BASELINE_OTHER_RANGE);
  gtk_widget_set_visible(GTK_WIDGET(self->baseline_value),
                         kind == BASELINE_OTHER_VALUE && self->rows->len > 0);
  gtk_widget_set_sensitive(self->choices, self->server != NULL);
  if (self->server)
    ask_for_lists(self);

  gboolean is_ready = make_urls(self, &profile, &baseline, &error);
  const char *problem = error ? error->message : NULL;
  g_autoptr(GPtrArray) choices = list_choices(self);
  for (guint i = 0; i < choices->len; i++) {
    is_busy |= ember_server_choice_is_busy(choices->pdata[i]);
    problem = problem ? problem : ember_server_choice_get_problem(choices->pdata[i]);
  }
  gtk_widget_set_visible(self->spinner, is_busy);
  gtk_widget_set_sensitive(self->open, is_ready && !is_busy);
  show_problem(self, problem);
}

static void
on_server_changed(EmberServerDialog *self)
{
  g_autofree char *address = ember_url_complete(gtk_editable_get_text(self->address));
  g_autoptr(GPtrArray) choices = list_choices(self);

  g_clear_handle_id(&self->pause_source, g_source_remove);
  g_clear_pointer(&self->server, ember_server_query_free);
  g_ptr_array_add(choices, self->baseline_value);
  for (guint i = 0; i < choices->len; i++)
    ember_server_choice_expire(choices->pdata[i]);
  ember_token_rows_set_address(self->token, address);
  gtk_widget_set_visible(GTK_WIDGET(self->tenant),
                         gtk_drop_down_get_selected(self->kind) == EMBER_SERVER_PYROSCOPE);
  update(self);
}

static void
follow_range(gpointer data)
{
  EmberServerDialog *self = data;

  self->pause_source = 0;
  g_autoptr(EmberServerQuery) query = new_query(self, NULL);
  if (query) {
    self->server->from = query->from;
    self->server->to = query->to;
  }
  update(self);
}

static void
on_connect(EmberServerDialog *self)
{
  g_autoptr(GError) error = NULL;

  on_server_changed(self);
  ember_token_rows_apply(self->token, GTK_WINDOW(self));
  self->server = new_server(self, &error);
  if (self->server)
    follow_range(self);
  else
    show_problem(self, error->message);
}

static void
on_range_typed(EmberServerDialog *self)
{
  guint index = 0;

  while (index < G_N_ELEMENTS(starts) &&
         !(g_str_equal(gtk_editable_get_text(self->from), starts[index]) &&
           g_str_equal(gtk_editable_get_text(self->to), "now")))
    index++;
  gtk_drop_down_set_selected(self->range, index);
  g_clear_handle_id(&self->pause_source, g_source_remove);
  if (self->server)
    self->pause_source = g_timeout_add_once(PAUSE_MS, follow_range, self);
}

static void
set_text_quietly(EmberServerDialog *self, GtkEditable *entry, const char *text)
{
  g_signal_handlers_block_by_func(entry, on_range_typed, self);
  if (!g_str_equal(gtk_editable_get_text(entry), text))
    gtk_editable_set_text(entry, text);
  g_signal_handlers_unblock_by_func(entry, on_range_typed, self);
}

static void
on_range_chosen(EmberServerDialog *self)
{
  guint index = gtk_drop_down_get_selected(self->range);

  if (index >= G_N_ELEMENTS(starts))
    return;
  set_text_quietly(self, self->from, starts[index]);
  set_text_quietly(self, self->to, "now");
  on_range_typed(self);
}

static void
on_remove_label(EmberServerDialog *self, GtkWidget *button)
{
  for (guint i = 0; i < self->rows->len; i++)
    if (gtk_widget_is_ancestor(button, get_row(self, i)->row)) {
      gtk_box_remove(self->labels, get_row(self, i)->row);
      g_array_remove_index(self->rows, i);
      break;
    }
  update(self);
}

static LabelRow
add_row(EmberServerDialog *self)
{
  g_autoptr(GtkBuilder) builder =
      gtk_builder_new_from_resource("/org/emberscope/Emberscope/ui/ember-label-row.ui");
  LabelRow row = {
      .row = GTK_WIDGET(gtk_builder_get_object(builder, "row")),
      .name = EMBER_SERVER_CHOICE(gtk_builder_get_object(builder, "name")),
      .value = EMBER_SERVER_CHOICE(gtk_builder_get_object(builder, "value")),
      .operation = GTK_DROP_DOWN(gtk_builder_get_object(builder, "operation")),
  };

  ember_server_choice_set_title(row.name, _("Label"));
  ember_server_choice_set_title(row.value, _("Value"));
  for (guint i = 0; i < self->rows->len; i++)
    ember_server_choice_avoid(row.name, ember_server_choice_get_value(get_row(self, i)->name));
  g_signal_connect_swapped(row.name, "changed", G_CALLBACK(update), self);
  g_signal_connect_swapped(row.value, "changed", G_CALLBACK(update), self);
  g_signal_connect_swapped(row.operation, "notify::selected", G_CALLBACK(update), self);
  g_signal_connect_swapped(gtk_builder_get_object(builder, "remove"), "clicked",
                           G_CALLBACK(on_remove_label), self);
  gtk_box_append(self->labels, row.row);
  g_array_append_val(self->rows, row);
  return row;
}

static void
on_add_label(EmberServerDialog *self)
{
  add_row(self);
  update(self);
}

static void
on_open(EmberServerDialog *self)
{
  GtkWindow *parent = gtk_window_get_transient_for(GTK_WINDOW(self));
  g_autofree char *profile_url = NULL;
  g_autofree char *baseline_url = NULL;

  /* The token may have been typed, or marked for keeping, since Connect. */
  ember_token_rows_apply(self->token, parent);
  if (!make_urls(self, &profile_url, &baseline_url, NULL)) {
    update(self);
    return;
  }
  g_autoptr(GFile) profile = ember_remote_file_new(profile_url);
  g_autoptr(GFile) baseline = baseline_url ? ember_remote_file_new(baseline_url) : NULL;
  self->chosen(parent, profile, baseline);
  gtk_window_destroy(GTK_WINDOW(self));
}

/* All but its range, which is past. */
static void
take_query(EmberServerDialog *self, const EmberServerQuery *query)
{
  g_autofree char *address = g_strconcat(query->url->origin, g_uri_get_path(query->url->uri), NULL);

  gtk_drop_down_set_selected(self->kind, query->kind);
  gtk_editable_set_text(self->address, address);
  gtk_editable_set_text(self->tenant, query->tenant ? query->tenant : "");
  ember_server_choice_set_value(self->type, query->type);
  for (guint i = 0; i < query->matchers->len; i++) {
    const EmberMatcher *matcher = &g_array_index(query->matchers, EmberMatcher, i);

    if (strchr(matcher->operation, '~'))
      continue;
    LabelRow row = add_row(self);
    ember_server_choice_set_value(row.name, matcher->name);
    ember_server_choice_set_value(row.value, matcher->value);
    gtk_drop_down_set_selected(row.operation, *matcher->operation == '!');
  }
  on_connect(self);
}

static void
ember_server_dialog_dispose(GObject *object)
{
  EmberServerDialog *self = EMBER_SERVER_DIALOG(object);

  g_clear_handle_id(&self->pause_source, g_source_remove);
  g_clear_pointer(&self->server, ember_server_query_free);
  if (self->rows) {
    g_autoptr(GPtrArray) choices = list_choices(self);

    /* One that outlives the dialog must not report to it. */
    g_ptr_array_add(choices, self->baseline_value);
    for (guint i = 0; i < choices->len; i++)
      ember_server_choice_expire(choices->pdata[i]);
  }
  g_clear_pointer(&self->rows, g_array_unref);
  G_OBJECT_CLASS(ember_server_dialog_parent_class)->dispose(object);
}

static void
ember_server_dialog_class_init(EmberServerDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ember_server_dialog_dispose;
  g_type_ensure(EMBER_TYPE_SERVER_CHOICE);
  g_type_ensure(EMBER_TYPE_TOKEN_ROWS);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
  gtk_widget_class_set_template_from_resource(
      widget_class, "/org/emberscope/Emberscope/ui/ember-server-dialog.ui");
  gtk_widget_class_bind_template_child(widget_class, EmberServerDialog, kind);
  gtk_widget_class_bind_template_child(widget_class, EmberServerDialog, range);
  gtk_widget_class_bind_template_child(widget_class, EmberServerDialog, baseline);
  gtk_widget_class_bind_template_child(widget_class, EmberServerDialog, address);
  gtk_widget_class_bind_template_child(widget_class, EmberServerDialog, tenant);
  gtk_widget_class_bind_template_child(widget_class, EmberServerDialog, from);
  gtk_widget_class_bind_template_child(widget_class, EmberServerDialog, to);
  gtk_widget_class_bind_template_child(widget_class, EmberServerDialog, baseline_from);
  gtk_widget_class_bind_template_child(widget_class, EmberServerDialog, baseline_to);
  gtk_widget_class_bind_template_child(widget_class, EmberServerDialog, token);
  gtk_widget_class_bind_template_child(widget_class, EmberServerDialog, type);
  gtk_widget_class_bind_template_child(widget_class, EmberServerDialog, baseline_value);
  gtk_widget_class_bind_template_child(widget_class, EmberServerDialog, labels);
  gtk_widget_class_bind_template_child(widget_class, EmberServerDialog, choices);
  gtk_widget_class_bind_template_child(widget_class, EmberServerDialog, baseline_range);
  gtk_widget_class_bind_template_child(widget_class, EmberServerDialog, spinner);
  gtk_widget_class_bind_template_child(widget_class, EmberServerDialog, open);
  gtk_widget_class_bind_template_child(widget_class, EmberServerDialog, problem);
  gtk_widget_class_bind_template_callback(widget_class, update);
  gtk_widget_class_bind_template_callback(widget_class, on_server_changed);
  gtk_widget_class_bind_template_callback(widget_class, on_connect);
  gtk_widget_class_bind_template_callback(widget_class, on_range_typed);
  gtk_widget_class_bind_template_callback(widget_class, on_range_chosen);
  gtk_widget_class_bind_template_callback(widget_class, on_add_label);
  gtk_widget_class_bind_template_callback(widget_class, on_open);
}

static void
ember_server_dialog_init(EmberServerDialog *self)
{
  self->rows = g_array_new(FALSE, FALSE, sizeof(LabelRow));
  gtk_widget_init_template(GTK_WIDGET(self));
  ember_server_choice_set_title(self->type, _("Profile type"));
  ember_server_choice_set_title(self->baseline_value, _("The baseline’s value of the last label"));
  update(self);
}

void
ember_show_server_dialog(GtkWindow *parent, const char *last_url, EmberLocationChosen chosen)
{
  EmberServerDialog *self =
      g_object_new(ember_server_dialog_get_type(), "transient-for", parent, NULL);
  g_autoptr(EmberServerQuery) last = last_url ? ember_server_query_parse(last_url, NULL) : NULL;

  self->chosen = chosen;
  if (last)
    take_query(self, last);
  gtk_window_present(GTK_WINDOW(self));
  gtk_widget_grab_focus(last ? GTK_WIDGET(self->range) : GTK_WIDGET(self->address));
}
