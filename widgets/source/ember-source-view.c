#include "widgets/source/ember-source-view.h"

#include "model/base/ember-text.h"
#include "parsers/source/ember-editor.h"
#include "widgets/common/ember-analysis-binding.h"
#include "widgets/common/ember-file-chooser.h"
#include "widgets/common/ember-wording.h"
#include "widgets/render/ember-brief.h"
#include "widgets/source/ember-code-pane.h"
#include "widgets/source/ember-source-page.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#define MOST_CALLEES 4
#define MOST_REMEMBERED 20
#define MOST_PARTS 20

/* A place that the user left for a callee, or asked for. */
typedef struct {
  EmberFunctionId function;
  guint32 part; /* see EmberSourcePage */
  guint32 line; /* 0 for the hottest */
} Stop;

struct _EmberSourceView {
  GtkBox parent_instance;

  GtkLabel *title;
  GtkLabel *path;
  GtkMenuButton *parts_button;
  GtkWidget *code_button;
  GtkWidget *banner;
  GtkLabel *problem;
  GtkWidget *folder_button;
  GtkPaned *paned;
  GtkLabel *figures;
  GtkBox *callees;
  EmberListing *listing;
  EmberCodePane *code;

  EmberAnalysis *analysis;
  EmberAnalysisBinding *binding;
  char *given;
  GStrv remembered;
  GFile *profile;
  EmberSourceFinder *finder; /* NULL when the folders or the profile have changed */
  EmberSourcePage *page;
  GArray *trail; /* of Stop */
  Stop wanted;   /* its function is EMBER_ROOT if there is none */
};

G_DEFINE_FINAL_TYPE(EmberSourceView, ember_source_view, GTK_TYPE_BOX)

typedef struct {
  EmberCallTree *tree;
  EmberFunctionId function;
  guint32 part;
  EmberSourceFinder *finder;
  EmberSourcePage *page;
} Job;

/* The cursor's line */

static const EmberListingRow *
get_current_row(EmberSourceView *self)
{
  guint32 cursor = self->page ? ember_listing_get_cursor(self->listing) : EMBER_NONE;

  return cursor == EMBER_NONE ? NULL : &g_array_index(self->page->rows, EmberListingRow, cursor);
}

static void
add_callee(EmberSourceView *self, const EmberLineFigures *call, GString *description)
{
  const EmberCallTree *tree = self->page->tree;
  EmberFunctionId function = call->function;
  g_autofree char *name = ember_function_dup_brief(&tree->profile->functions[function]);
  g_autofree char *share =
      ember_format_share(call->total, ember_call_tree_get_whole(tree), EMBER_NUMBERS_LOCAL);
  g_autofree char *text = g_strdup_printf("› %s  %s", name, share);
  /* Translators: a function's name, and a percentage. */
  g_autofree char *words = g_strdup_printf(_("Calls %s, %s"), name, share);
  GtkWidget *label =
      g_object_new(GTK_TYPE_LABEL, "label", text, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL);
  GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "child", label, "has-frame", FALSE,
                                   "tooltip-text", words, NULL);

  gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "u", function);
  gtk_actionable_set_action_name(GTK_ACTIONABLE(button), "source.follow");
  gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL, words, -1);
  gtk_box_append(self->callees, button);
  g_string_append_printf(description, ". %s", words);
}

static void
describe_line(EmberSourceView *self)
{
  const EmberListingRow *row = get_current_row(self);
  g_autoptr(GString) description = g_string_new(NULL);
  guint n_callees = 0;

  for (GtkWidget *child; (child = gtk_widget_get_first_child(GTK_WIDGET(self->callees)));)
    gtk_box_remove(self->callees, child);
  if (row) {
    g_autofree char *figures = ember_describe_row(self->page->tree, row);

    /* Translators: a line's number, and its figures. */
    g_string_printf(description, _("Line %u: %s"), row->number, figures);
  }
  gtk_label_set_text(self->figures, description->str);
  for (guint i = 0; row && row->has_callees && i < self->page->callees->len; i++) {
    const EmberLineFigures *call = &g_array_index(self->page->callees, EmberLineFigures, i);

    if (call->line == row->number && n_callees++ < MOST_CALLEES)
      add_callee(self, call, description);
  }
  ember_listing_describe(self->listing, description->str);
  ember_listing_clear_marks(self->listing);
  if (row)
    ember_listing_mark(self->listing, ember_listing_get_cursor(self->listing));
}

static gboolean
has_address(const EmberProfile *profile, EmberFrameId frame)
{
  return profile->n_addresses && profile->addresses[profile->frames[frame].address].mapping;
}

static void
show_instructions(EmberSourceView *self, EmberFrameId frame)
{
  const EmberListingRow *row = get_current_row(self);
  const EmberProfile *profile = self->page->tree->profile;

  if (gtk_widget_get_visible(GTK_WIDGET(self->code)))
    ember_code_pane_show(
        self->code, self->page->tree, has_address(profile, frame) ? frame : EMBER_ROOT,
        ember_source_page_name_part(self->page, self->page->part), row ? row->number : 0);
}

static void
on_moved(EmberSourceView *self)
{
  const EmberListingRow *row = get_current_row(self);

  describe_line(self);
  if (row)
    show_instructions(self, ember_source_page_find_frame(self->page, row->number));
}

static void
on_line_chosen(EmberSourceView *self, guint line)
{
  guint32 row = self->page ? ember_source_page_find_row(self->page, line) : EMBER_NONE;

  if (row == EMBER_NONE) {
    ember_listing_clear_marks(self->listing);
    return;
  }
  ember_listing_go_to(self->listing, row);
  describe_line(self);
}

/* Pages */

static void
show_problem(EmberSourceView *self, const char *problem, gboolean wants_folder)
{
  gtk_label_set_text(self->problem, problem ? problem : "");
  gtk_widget_set_visible(self->banner, problem != NULL);
  gtk_widget_set_visible(self->folder_button, wants_folder);
}

static void
list_parts(EmberSourceView *self)
{
  const EmberSourcePage *page = self->page;
  guint n_parts = page ? page->parts->len : 0;
  g_autoptr(GMenu) menu = n_parts > 1 ? g_menu_new() : NULL;

  for (guint i = 0; menu && i < MIN(n_parts, MOST_PARTS); i++) {
    const EmberSourcePart *part = &g_array_index(page->parts, EmberSourcePart, i);
    g_autofree char *name = ember_wording_bound(
        ember_text_get_base_name(ember_text(ember_source_page_name_part(page, part->file))).data);
    g_autofree char *share =
        ember_format_share(part->total, ember_call_tree_get_whole(page->tree), EMBER_NUMBERS_LOCAL);
    g_autoptr(GString) label = g_string_new(name);
    g_autofree char *action = g_strdup_printf("source.show-part(uint32 %u)", part->file);

    /* One underscore would mark a mnemonic. */
    g_string_replace(label, "_", "__", 0);
    g_string_append_printf(label, "  %s", share);
    g_menu_append(menu, label->str, action);
  }
  gtk_menu_button_set_menu_model(self->parts_button, G_MENU_MODEL(menu));
  gtk_widget_set_visible(GTK_WIDGET(self->parts_button), menu != NULL);
}

static void
arrange(EmberSourceView *self)
{
  const EmberSourcePage *page = self->page;
  gboolean has_code = page && has_address(page->tree->profile, page->hottest_frame);
  gboolean shows_code =
      has_code && gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(self->code_button));
  gboolean shows_text = !shows_code || page->rows->len > 0;
  gboolean had_focus = gtk_widget_get_focus_child(GTK_WIDGET(self->paned)) != NULL;

  gtk_widget_set_visible(self->code_button, has_code);
  gtk_widget_set_visible(GTK_WIDGET(self->code), shows_code);
  gtk_widget_set_visible(GTK_WIDGET(self->listing), shows_text);
  if (had_focus && !(shows_code && shows_text))
    gtk_widget_grab_focus(GTK_WIDGET(self));
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "source.edit",
                                page && page->file && !page->file->is_in_archive);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "source.back", self->trail->len > 0);
}

static void
on_code_toggled(EmberSourceView *self)
{
  arrange(self);
  if (self->page)
    show_instructions(self, self->page->hottest_frame);
  on_moved(self);
}

static void
read_page(gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  job->page = ember_source_page_new(job->tree, job->function, job->part, job->finder, cancellable);
}

static void
show_page(gpointer widget, gpointer data)
{
  EmberSourceView *self = widget;
  EmberSourcePage *page = ((Job *)data)->page;
  const EmberFunction *function = &page->tree->profile->functions[page->function];
  g_autofree char *name = ember_function_dup_brief(function);
  g_autofree char *path = ember_wording_bound(page->path);
  gboolean is_wanted = self->wanted.function == page->function && self->wanted.part == page->part;
  guint32 line = is_wanted && self->wanted.line ? self->wanted.line : page->hottest_line;
  guint32 row = ember_source_page_find_row(page, line);

  if (!self->page || !g_str_equal(self->page->text, page->text))
    ember_listing_set_text(self->listing, page->text, page->file ? page->file->path : "?");
  g_clear_pointer(&self->page, ember_source_page_unref);
  self->page = ember_source_page_ref(page);
  self->wanted = (Stop){is_wanted ? page->function : EMBER_ROOT, page->part};
  ember_listing_set_rows(self->listing, page->rows, ember_call_tree_get_whole(page->tree));
  gtk_label_set_text(self->title, name);
  gtk_label_set_text(self->path,
                     page->file ? ember_text_get_base_name(ember_text(path)).data : path);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->path), path);
  show_problem(self, page->problem, page->wants_folder);
  list_parts(self);
  arrange(self);
  ember_listing_go_to(self->listing, row == EMBER_NONE ? 0 : row);
  describe_line(self);

  EmberFrameId frame = line == page->hottest_line ? 0 : ember_source_page_find_frame(page, line);
  show_instructions(self, frame ? frame : page->hottest_frame);
}

static void
free_job(gpointer data)
{
  Job *job = data;

  g_object_unref(job->tree);
  ember_source_finder_unref(job->finder);
  g_clear_pointer(&job->page, ember_source_page_unref);
  g_free(job);
}

static void
show_nothing(EmberSourceView *self, const char *problem)
{
  g_autoptr(GArray) none = g_array_new(FALSE, FALSE, sizeof(EmberListingRow));

  ember_analysis_binding_cancel(self->binding);
  g_clear_pointer(&self->page, ember_source_page_unref);
  ember_listing_set_text(self->listing, "", NULL);
  ember_listing_set_rows(self->listing, none, 1);
  gtk_label_set_text(self->title, "");
  gtk_label_set_text(self->path, "");
  show_problem(self, problem, FALSE);
  list_parts(self);
  arrange(self);
  describe_line(self);
}

static void
update(gpointer widget, EmberStale stale)
{
  static const EmberJobType type = {read_page, show_page, free_job};
  EmberSourceView *self = widget;
  EmberCallTree *tree = ember_analysis_get_tree(self->analysis);

  if (!tree || !(stale & (EMBER_STALE_TREE | EMBER_STALE_SELECTION | EMBER_STALE_OPTIONS)))
    return;
  if (self->page && self->page->tree->profile != tree->profile) {
    g_clear_pointer(&self->finder, ember_source_finder_unref);
    g_array_set_size(self->trail, 0);
    self->wanted = (Stop){EMBER_ROOT};
  }
  EmberFunctionId function = ember_analysis_get_selected_function(self->analysis);
  if (function == EMBER_NONE || function == EMBER_ROOT || tree->profile->functions[function].is_row)
    function = ember_source_page_suggest(tree, ember_analysis_get_hotspots(self->analysis));
  if (function == EMBER_NONE) {
    show_nothing(self, _("The profile does not say which lines were running."));
    return;
  }
  if (!self->finder) {
    g_autofree char *remembered = self->remembered ? g_strjoinv("\n", self->remembered) : NULL;

    self->finder = ember_source_finder_new(self->given, remembered, self->profile);
    ember_source_finder_use_saved(self->finder, ember_analysis_get_profile(self->analysis));
  }
  Job job = {g_object_ref(tree), function,
             self->wanted.function == function ? self->wanted.part : EMBER_NONE,
             ember_source_finder_ref(self->finder)};
  ember_analysis_binding_run(self->binding, &type, g_memdup2(&job, sizeof job));
}

/* Going to callees and back */

static void
go_to_function(EmberSourceView *self, EmberFunctionId function)
{
  ember_analysis_select_function(self->analysis, function);
  ember_analysis_binding_invalidate(self->binding, EMBER_STALE_SELECTION);
  gtk_widget_grab_focus(GTK_WIDGET(self));
}

static void
follow(GtkWidget *widget, const char *action, GVariant *function)
{
  EmberSourceView *self = EMBER_SOURCE_VIEW(widget);
  const EmberListingRow *row = get_current_row(self);

  if (!row || !ember_analysis_shows(self->analysis, self->page->tree->profile))
    return;
  g_array_append_vals(self->trail, &(Stop){self->page->function, self->page->part, row->number}, 1);
  go_to_function(self, g_variant_get_uint32(function));
}

static void
on_activated(EmberSourceView *self)
{
  GtkWidget *heaviest = gtk_widget_get_first_child(GTK_WIDGET(self->callees));

  if (heaviest)
    follow(GTK_WIDGET(self), NULL,
           gtk_actionable_get_action_target_value(GTK_ACTIONABLE(heaviest)));
}

static void
go_back(GtkWidget *widget, const char *action, GVariant *parameter)
{
  EmberSourceView *self = EMBER_SOURCE_VIEW(widget);

  if (!self->trail->len || !self->page ||
      !ember_analysis_shows(self->analysis, self->page->tree->profile))
    return;
  self->wanted = g_array_index(self->trail, Stop, self->trail->len - 1);
  g_array_set_size(self->trail, self->trail->len - 1);
  go_to_function(self, self->wanted.function);
}

static void
show_part(GtkWidget *widget, const char *action, GVariant *part)
{
  EmberSourceView *self = EMBER_SOURCE_VIEW(widget);

  if (!self->page)
    return;
  self->wanted = (Stop){self->page->function, g_variant_get_uint32(part)};
  ember_analysis_binding_invalidate(self->binding, EMBER_STALE_SELECTION);
  gtk_menu_button_popdown(self->parts_button);
  gtk_widget_grab_focus(widget);
}

static void
step(GtkWidget *widget, const char *action, GVariant *parameter)
{
  ember_listing_step(EMBER_SOURCE_VIEW(widget)->listing,
                     g_str_equal(action, "source.cooler") ? 1 : -1);
}

static void
edit(GtkWidget *widget, const char *action, GVariant *parameter)
{
  EmberSourceView *self = EMBER_SOURCE_VIEW(widget);
  const EmberListingRow *row = get_current_row(self);
  g_autoptr(GAppLaunchContext) context =
      G_APP_LAUNCH_CONTEXT(gdk_display_get_app_launch_context(gtk_widget_get_display(widget)));
  g_autoptr(GError) error = NULL;

  if (row && self->page->file && !ember_editor_open(self->page->file, row->number, context, &error))
    show_problem(self, error->message, FALSE);
}

/* Folders */

static void
forget_files(EmberSourceView *self)
{
  g_clear_pointer(&self->finder, ember_source_finder_unref);
  ember_analysis_binding_invalidate(self->binding, EMBER_STALE_OPTIONS);
}

void
ember_source_view_add_folder(EmberSourceView *self, const char *folder)
{
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_autofree char *given = self->given;

  self->given = g_strconcat(folder, given ? "\n" : NULL, given, NULL);
  forget_files(self);
  /* The settings hold only text. */
  if (!g_utf8_validate(folder, -1, NULL))
    return;
  g_strv_builder_add(builder, folder);
  for (guint i = 0; self->remembered && self->remembered[i] && i + 1 < MOST_REMEMBERED; i++)
    if (!g_str_equal(self->remembered[i], folder))
      g_strv_builder_add(builder, self->remembered[i]);
  g_auto(GStrv) remembered = g_strv_builder_end(builder);
  g_object_set(self, "remembered-folders", remembered, NULL);
}

static void
forget_folders(GtkWidget *widget, const char *action, GVariant *parameter)
{
  g_clear_pointer(&EMBER_SOURCE_VIEW(widget)->given, g_free);
  g_object_set(widget, "remembered-folders", (const char *[]){NULL}, NULL);
}

void
ember_source_view_set_origin(EmberSourceView *self, const EmberLoadOptions *options, GFile *profile)
{
  g_autoptr(GFile) beside = profile ? g_file_get_parent(profile) : NULL;

  ember_code_pane_set_folders(self->code, options->symbol_folders,
                              beside ? g_file_peek_path(beside) : NULL);
  g_set_object(&self->profile, profile);
  if (self->given || !options->source_folders)
    return;
  g_auto(GStrv) folders = g_strsplit(options->source_folders, "\n", -1);
  for (guint i = g_strv_length(folders); i > 0; i--)
    ember_source_view_add_folder(self, folders[i - 1]);
}

static void
on_folder_chosen(GtkWidget *widget, GFile *const *folders, guint n_folders)
{
  if (g_file_peek_path(folders[0]))
    ember_source_view_add_folder(EMBER_SOURCE_VIEW(widget), g_file_peek_path(folders[0]));
}

static void
choose_folder(GtkWidget *widget, const char *action, GVariant *parameter)
{
  ember_choose_folder(widget, _("Choose Source Folder"), on_folder_chosen);
}

/* The object */

GtkWidget *
ember_source_view_new(EmberAnalysis *analysis)
{
  EmberSourceView *self = g_object_new(EMBER_TYPE_SOURCE_VIEW, NULL);

  self->analysis = analysis;
  self->binding = ember_analysis_binding_new(self, analysis, update);
  return GTK_WIDGET(self);
}

static void
get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  g_value_set_boxed(value, EMBER_SOURCE_VIEW(object)->remembered);
}

static void
set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  EmberSourceView *self = EMBER_SOURCE_VIEW(object);

  g_strfreev(self->remembered);
  self->remembered = g_value_dup_boxed(value);
  forget_files(self);
}

static gboolean
ember_source_view_grab_focus(GtkWidget *widget)
{
  EmberSourceView *self = EMBER_SOURCE_VIEW(widget);

  return gtk_widget_grab_focus(gtk_widget_get_visible(GTK_WIDGET(self->listing))
                                   ? GTK_WIDGET(self->listing)
                                   : GTK_WIDGET(self->code));
}

static void
ember_source_view_finalize(GObject *object)
{
  EmberSourceView *self = EMBER_SOURCE_VIEW(object);

  g_free(self->given);
  g_strfreev(self->remembered);
  g_clear_object(&self->profile);
  g_clear_pointer(&self->finder, ember_source_finder_unref);
  g_clear_pointer(&self->page, ember_source_page_unref);
  g_array_unref(self->trail);
  G_OBJECT_CLASS(ember_source_view_parent_class)->finalize(object);
}

static void
ember_source_view_class_init(EmberSourceViewClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  object_class->get_property = get_property;
  object_class->set_property = set_property;
  object_class->finalize = ember_source_view_finalize;
  widget_class->grab_focus = ember_source_view_grab_focus;
  g_object_class_install_property(object_class, 1,
                                  g_param_spec_boxed("remembered-folders", NULL, NULL, G_TYPE_STRV,
                                                     G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));

  gtk_widget_class_install_action(widget_class, "source.follow", "u", follow);
  gtk_widget_class_install_action(widget_class, "source.show-part", "u", show_part);
  gtk_widget_class_install_action(widget_class, "source.back", NULL, go_back);
  gtk_widget_class_install_action(widget_class, "source.hotter", NULL, step);
  gtk_widget_class_install_action(widget_class, "source.cooler", NULL, step);
  gtk_widget_class_install_action(widget_class, "source.edit", NULL, edit);
  gtk_widget_class_install_action(widget_class, "source.choose-folder", NULL, choose_folder);
  gtk_widget_class_install_action(widget_class, "source.forget-folders", NULL, forget_folders);

  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/emberscope/Emberscope/ui/ember-source-view.ui");
  gtk_widget_class_bind_template_child(widget_class, EmberSourceView, title);
  gtk_widget_class_bind_template_child(widget_class, EmberSourceView, path);
  gtk_widget_class_bind_template_child(widget_class, EmberSourceView, parts_button);
  gtk_widget_class_bind_template_child(widget_class, EmberSourceView, code_button);
  gtk_widget_class_bind_template_child(widget_class, EmberSourceView, banner);
  gtk_widget_class_bind_template_child(widget_class, EmberSourceView, problem);
  gtk_widget_class_bind_template_child(widget_class, EmberSourceView, folder_button);
  gtk_widget_class_bind_template_child(widget_class, EmberSourceView, paned);
  gtk_widget_class_bind_template_child(widget_class, EmberSourceView, figures);
  gtk_widget_class_bind_template_child(widget_class, EmberSourceView, callees);
  gtk_widget_class_bind_template_callback(widget_class, on_code_toggled);
}

static void
ember_source_view_init(EmberSourceView *self)
{
  self->trail = g_array_new(FALSE, FALSE, sizeof(Stop));
  gtk_widget_init_template(GTK_WIDGET(self));
  self->listing = ember_listing_new(_("Source text"));
  self->code = g_object_new(EMBER_TYPE_CODE_PANE, "visible", FALSE, "width-request", 240, NULL);
  gtk_widget_set_size_request(GTK_WIDGET(self->listing), 240, -1);
  gtk_paned_set_start_child(self->paned, GTK_WIDGET(self->listing));
  gtk_paned_set_end_child(self->paned, GTK_WIDGET(self->code));
  g_signal_connect_swapped(self->listing, "moved", G_CALLBACK(on_moved), self);
  g_signal_connect_swapped(self->listing, "activated", G_CALLBACK(on_activated), self);
  g_signal_connect_swapped(self->code, "line-chosen", G_CALLBACK(on_line_chosen), self);
  arrange(self);
}
