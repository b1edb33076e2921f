#include "app/dialogs/ember-process-list.h"

#include "app/record/ember-recorder.h"
#include "model/base/ember-job-runner.h"

#include <glib/gi18n.h>
#include <unistd.h>

/* The use of the processor is measured over this long. */
#define MEASURING_TIME (G_USEC_PER_SEC / 4)
#define ENTRY_KEY "ember-entry"

/* The list's items are the texts to search, and each carries one of these. */
typedef struct {
  EmberSubject *subject;
  char *command_line;
  gboolean is_foreign;
  int cpu_percent;
} Entry;

struct _EmberProcessList {
  GtkBox parent_instance;

  GtkWidget *search;
  GtkSingleSelection *selection;
  GListStore *store;

  EmberJobRunner jobs;
};

G_DEFINE_FINAL_TYPE(EmberProcessList, ember_process_list, GTK_TYPE_BOX)

static void
free_entry(gpointer data)
{
  Entry *entry = data;

  ember_subject_unref(entry->subject);
  g_free(entry->command_line);
  g_free(entry);
}

static const Entry *
get_entry(gpointer item)
{
  return g_object_get_data(item, ENTRY_KEY);
}

/* The user's own come first, and of those the busiest, and then the newest. */
static int
compare_items(gconstpointer a, gconstpointer b)
{
  const Entry *x = get_entry(*(const gpointer *)a), *y = get_entry(*(const gpointer *)b);
  guint64 first = x->subject->process.start_time, second = y->subject->process.start_time;

  if (x->is_foreign != y->is_foreign)
    return x->is_foreign - y->is_foreign;
  return x->cpu_percent != y->cpu_percent ? y->cpu_percent - x->cpu_percent
                                          : (first < second) - (first > second);
}

static GtkStringObject *
new_item(const EmberProcess *before, gint64 start)
{
  g_autoptr(EmberSubject) subject = ember_subject_new_for_process(before->pid, NULL);

  if (!subject || subject->process.start_time != before->start_time)
    return NULL;

  double seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
  double ticks = (double)(subject->process.cpu_ticks - before->cpu_ticks);
  g_autofree char *owner = ember_subject_explain_owner(subject);
  Entry entry = {ember_subject_ref(subject), ember_process_dup_command_line(before), owner != NULL,
                 (int)(100 * ticks / (double)sysconf(_SC_CLK_TCK) / seconds)};
  g_autofree char *text =
      g_strdup_printf("%d %s %s %s", before->pid, subject->name, entry.command_line,
                      _(ember_recorder_choose(subject)->title));
  GtkStringObject *item = gtk_string_object_new(text);

  g_object_set_data_full(G_OBJECT(item), ENTRY_KEY, g_memdup2(&entry, sizeof entry), free_entry);
  return item;
}

static void
gather(gpointer items, GCancellable *cancellable)
{
  gint64 start = g_get_monotonic_time();
  g_autoptr(GArray) processes = ember_processes_list();

  g_usleep(MEASURING_TIME);
  for (guint i = 0; i < processes->len && !g_cancellable_is_cancelled(cancellable); i++) {
    const EmberProcess *process = &g_array_index(processes, EmberProcess, i);
    GtkStringObject *item =
        process->is_kernel || process->pid == getpid() ? NULL : new_item(process, start);

    if (item)
      g_ptr_array_add(items, item);
  }
  g_ptr_array_sort(items, compare_items);
}

static void
show_items(gpointer owner, gpointer data)
{
  EmberProcessList *self = owner;
  GPtrArray *items = data;

  g_list_store_remove_all(self->store);
  g_list_store_splice(self->store, 0, 0, items->pdata, items->len);
}

static void
refresh(EmberProcessList *self)
{
  static const EmberJobType type = {gather, show_items, (GDestroyNotify)g_ptr_array_unref};

  ember_job_runner_run(&self->jobs, &type, g_ptr_array_new_with_free_func(g_object_unref), self);
}

static void
add_label(GtkGrid *row, const char *text, int column, int line)
{
  GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", column ? 1.0 : 0.0,
                                  "hexpand", column == 0, NULL);

  if (column == 0)
    gtk_label_set_ellipsize(GTK_LABEL(label), PANGO_ELLIPSIZE_END);
  if (line > 0)
    gtk_widget_set_css_classes(label, (const char *[]){"caption", "dim-label", "numeric", NULL});
  gtk_grid_attach(row, label, column, line, 1, 1);
}

static void
bind_row(GtkListItemFactory *factory, GtkListItem *item)
{
  const Entry *entry = get_entry(gtk_list_item_get_item(item));
  const EmberSubject *subject = entry->subject;
  GtkGrid *row =
      g_object_new(GTK_TYPE_GRID, "column-spacing", 12, "margin-start", 8, "margin-end", 8,
                   "margin-top", 3, "margin-bottom", 3, "tooltip-text", entry->command_line, NULL);
  g_autofree char *figures =
      /* Translators: a process id, and its use of the processor. */
      g_strdup_printf(_("process %d · %d%% CPU"), subject->process.pid, entry->cpu_percent);

  add_label(row, subject->name, 0, 0);
  add_label(row, entry->is_foreign ? _("Another user’s") : _(ember_recorder_choose(subject)->title),
            1, 0);
  add_label(row, entry->command_line, 0, 1);
  add_label(row, figures, 1, 1);
  gtk_list_item_set_child(item, GTK_WIDGET(row));
}

static void
on_selected(EmberProcessList *self)
{
  g_signal_emit_by_name(self, "changed");
}

static void
on_activated(EmberProcessList *self)
{
  g_signal_emit_by_name(self, "activated");
}

/* The entry takes Escape for itself. */
static void
close_window(GtkWidget *self)
{
  gtk_widget_activate_action(self, "window.close", NULL);
}

/* So that Enter takes the best match, and not what was selected before. */
static void
select_first(EmberProcessList *self)
{
  gtk_single_selection_set_selected(self->selection, 0);
}

static gboolean
ember_process_list_grab_focus(GtkWidget *widget)
{
  return gtk_widget_grab_focus(EMBER_PROCESS_LIST(widget)->search);
}

static void
ember_process_list_dispose(GObject *object)
{
  EmberProcessList *self = EMBER_PROCESS_LIST(object);

  ember_job_runner_clear(&self->jobs);
  g_signal_handlers_disconnect_by_data(self->selection, self);
  G_OBJECT_CLASS(ember_process_list_parent_class)->dispose(object);
}

static void
ember_process_list_class_init(EmberProcessListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ember_process_list_dispose;
  widget_class->grab_focus = ember_process_list_grab_focus;
  g_signal_new("changed", EMBER_TYPE_PROCESS_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);
  g_signal_new("activated", EMBER_TYPE_PROCESS_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);
  gtk_widget_class_set_template_from_resource(
      widget_class, "/org/emberscope/Emberscope/ui/ember-process-list.ui");
  gtk_widget_class_bind_template_child(widget_class, EmberProcessList, search);
  gtk_widget_class_bind_template_child(widget_class, EmberProcessList, selection);
  gtk_widget_class_bind_template_child(widget_class, EmberProcessList, store);
  gtk_widget_class_bind_template_callback(widget_class, refresh);
  gtk_widget_class_bind_template_callback(widget_class, bind_row);
  gtk_widget_class_bind_template_callback(widget_class, on_selected);
  gtk_widget_class_bind_template_callback(widget_class, on_activated);
  gtk_widget_class_bind_template_callback(widget_class, close_window);
  gtk_widget_class_bind_template_callback(widget_class, select_first);
}

static void
ember_process_list_init(EmberProcessList *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}

EmberSubject *
ember_process_list_get_selected(EmberProcessList *self)
{
  gpointer item = gtk_single_selection_get_selected_item(self->selection);

  return item ? get_entry(item)->subject : NULL;
}
