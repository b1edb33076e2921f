#include "widgets/source/ember-code-pane.h"

#include "model/base/ember-job-runner.h"
#include "widgets/source/ember-listing.h"
#include "widgets/source/ember-source-page.h"

#include <glib/gi18n.h>

struct _EmberCodePane {
  GtkBox parent_instance;

  GtkLabel *title;
  GtkLabel *problem;
  EmberListing *listing;

  const char *symbol_folders;
  char *beside;
  EmberJobRunner runner;
  EmberMachineCode *code;
  EmberFrameId frame;
  char *file;
  guint32 line;
};

G_DEFINE_FINAL_TYPE(EmberCodePane, ember_code_pane, GTK_TYPE_BOX)

typedef struct {
  EmberCallTree *tree;
  EmberFrameId frame;
  EmberLoadOptions options;
  char *beside;
  EmberMachineCode *code;
} Job;

static void
describe_cursor(EmberCodePane *self)
{
  guint32 cursor = ember_listing_get_cursor(self->listing);

  if (cursor == EMBER_NONE)
    return;
  const EmberListingRow *row = &g_array_index(self->code->rows, EmberListingRow, cursor);
  g_autofree char *figures = ember_describe_row(self->code->tree, row);
  ember_listing_describe(self->listing, figures);
}

/* Returns the first that it marks, or EMBER_NONE. */
static guint32
mark_line(EmberCodePane *self)
{
  guint32 first = EMBER_NONE;

  ember_listing_clear_marks(self->listing);
  for (guint i = 0; i < self->code->lines->len; i++) {
    const EmberCodeLine *line = &g_array_index(self->code->lines, EmberCodeLine, i);

    if (line->line == self->line && g_str_equal(line->file, self->file)) {
      ember_listing_mark(self->listing, line->instruction);
      first = MIN(first, line->instruction);
    }
  }
  return first;
}

static void
go_to_line(EmberCodePane *self)
{
  guint32 first = mark_line(self);
  guint32 row = self->frame ? self->code->frame_instructions[self->frame] : first;

  if (row != EMBER_NONE)
    ember_listing_go_to(self->listing, row);
  describe_cursor(self);
}

static void
on_moved(EmberCodePane *self)
{
  guint32 cursor = ember_listing_get_cursor(self->listing);

  if (cursor == EMBER_NONE)
    return;
  self->line = 0;
  /* With inlined frames folded, their weight is on the line of the outermost call. */
  for (guint i = 0; i < self->code->lines->len; i++) {
    const EmberCodeLine *line = &g_array_index(self->code->lines, EmberCodeLine, i);

    if (line->instruction == cursor && g_str_equal(line->file, self->file) &&
        (!self->line || self->code->tree->query->folds_inlined))
      self->line = line->line;
  }
  mark_line(self);
  describe_cursor(self);
  g_signal_emit_by_name(self, "line-chosen", self->line);
}

static void
follow_jump(EmberCodePane *self)
{
  guint32 cursor = ember_listing_get_cursor(self->listing);
  guint32 target =
      cursor == EMBER_NONE ? cursor : g_array_index(self->code->rows, EmberListingRow, cursor).jump;

  if (target == EMBER_NONE)
    return;
  ember_listing_go_to(self->listing, target);
  on_moved(self);
}

static void
read_code(gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  job->code =
      ember_machine_code_new(job->tree, job->frame, &job->options, job->beside, cancellable);
}

static void
show_code(gpointer owner, gpointer data)
{
  EmberCodePane *self = owner;
  Job *job = data;
  EmberMachineCode *code = job->code;

  if (!self->code || g_strcmp0(self->code->text, code->text) != 0)
    ember_listing_set_text(self->listing, code->text ? code->text : "", NULL);
  g_clear_pointer(&self->code, ember_machine_code_unref);
  self->code = ember_machine_code_ref(code);
  ember_listing_set_rows(self->listing, code->rows, ember_call_tree_get_whole(code->tree));
  gtk_label_set_text(self->title, code->title);
  gtk_label_set_text(self->problem, code->problem ? code->problem : "");
  gtk_widget_set_visible(GTK_WIDGET(self->problem), code->problem != NULL);
  gtk_widget_set_visible(GTK_WIDGET(self->listing), code->text != NULL);
  go_to_line(self);
}

static void
free_job(gpointer data)
{
  Job *job = data;

  g_object_unref(job->tree);
  g_free(job->beside);
  g_clear_pointer(&job->code, ember_machine_code_unref);
  g_free(job);
}

void
ember_code_pane_show(EmberCodePane *self, EmberCallTree *tree, EmberFrameId frame, const char *file,
                     guint32 line)
{
  static const EmberJobType type = {read_code, show_code, free_job};
  gboolean is_current = self->code && self->code->tree == tree;

  g_free(self->file);
  self->file = g_strdup(file);
  self->line = line;
  self->frame = frame;
  if (!frame || (is_current && self->code->frame_instructions[frame] != EMBER_NONE)) {
    if (frame)
      ember_job_runner_cancel(&self->runner);
    if (is_current)
      go_to_line(self);
    return;
  }
  ember_job_runner_cancel(&self->runner);
  Job job = {
      g_object_ref(tree), frame, {.symbol_folders = self->symbol_folders}, g_strdup(self->beside)};
  ember_job_runner_run(&self->runner, &type, g_memdup2(&job, sizeof job), self);
}

void
ember_code_pane_set_folders(EmberCodePane *self, const char *symbol_folders, const char *beside)
{
  self->symbol_folders = symbol_folders;
  g_free(self->beside);
  self->beside = g_strdup(beside);
}

static gboolean
ember_code_pane_grab_focus(GtkWidget *widget)
{
  return gtk_widget_grab_focus(GTK_WIDGET(EMBER_CODE_PANE(widget)->listing));
}

static void
ember_code_pane_dispose(GObject *object)
{
  EmberCodePane *self = EMBER_CODE_PANE(object);

  ember_job_runner_clear(&self->runner);
  G_OBJECT_CLASS(ember_code_pane_parent_class)->dispose(object);
  g_clear_pointer(&self->code, ember_machine_code_unref);
  g_clear_pointer(&self->beside, g_free);
  g_clear_pointer(&self->file, g_free);
}

static void
ember_code_pane_class_init(EmberCodePaneClass *klass)
{
  G_OBJECT_CLASS(klass)->dispose = ember_code_pane_dispose;
  GTK_WIDGET_CLASS(klass)->grab_focus = ember_code_pane_grab_focus;
  g_signal_new("line-chosen", EMBER_TYPE_CODE_PANE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void
ember_code_pane_init(EmberCodePane *self)
{
  self->title = g_object_new(GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "xalign", 0.0,
                             "margin-start", 12, "margin-end", 12, "margin-top", 4, "margin-bottom",
                             4, "css-classes", (const char *[]){"caption", NULL}, NULL);
  self->problem = g_object_new(GTK_TYPE_LABEL, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                               "xalign", 0.0, "margin-start", 12, "margin-end", 12, NULL);
  self->listing = ember_listing_new(_("Machine code"));
  gtk_orientable_set_orientation(GTK_ORIENTABLE(self), GTK_ORIENTATION_VERTICAL);
  gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->title));
  gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->problem));
  gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->listing));
  g_signal_connect_swapped(self->listing, "moved", G_CALLBACK(on_moved), self);
  g_signal_connect_swapped(self->listing, "activated", G_CALLBACK(follow_jump), self);
}
