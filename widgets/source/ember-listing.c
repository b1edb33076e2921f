#include "widgets/source/ember-listing-private.h"

#include "model/base/ember-library.h"

#include <adwaita.h>
#include <gtksourceview/gtksource.h>
#include <math.h>

/* GtkSourceView brings libxml2 and ICU along, which linking would add to every start. Without it,
 * the text is plain. */
#define LIBRARY "libgtksourceview-5.so.0"
/* clang-format off */
#define FUNCTIONS(X) \
  X(init) X(view_new) X(language_manager_get_default) X(language_manager_guess_language) \
  X(style_scheme_manager_get_default) X(style_scheme_manager_get_scheme)
/* clang-format on */
#define LIBRARY_SYMBOL(name) gtk_source_##name

#define MOST_SCROLLS 60

EMBER_DEFINE_LIBRARY(LIBRARY, FUNCTIONS)

enum {
  MOVED,
  ACTIVATED,
  N_SIGNALS
};
static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE(EmberListing, ember_listing, GTK_TYPE_BOX)

static gpointer
load_library(gpointer unused)
{
  if (has_library())
    lib.init();
  return GINT_TO_POINTER(has_library());
}

static gboolean
has_source_view(void)
{
  static GOnce once = G_ONCE_INIT;

  return g_once(&once, load_library, NULL) != NULL;
}

static void
follow_style(EmberListing *self)
{
  gboolean is_dark = adw_style_manager_get_dark(adw_style_manager_get_default());

  g_object_set(self->marked, "paragraph-background", is_dark ? "#1d3c60" : "#d3e5fb", NULL);
  g_object_set(self->dim, "foreground", is_dark ? "#a0a0a0" : "#666666", NULL);
  if (has_source_view())
    g_object_set(self->buffer, "style-scheme",
                 lib.style_scheme_manager_get_scheme(lib.style_scheme_manager_get_default(),
                                                     is_dark ? "Adwaita-dark" : "Adwaita"),
                 NULL);
}

static void
dim_first_words(EmberListing *self)
{
  GtkTextIter start;

  gtk_text_buffer_get_start_iter(self->buffer, &start);
  do {
    GtkTextIter end = start;

    while (!gtk_text_iter_ends_line(&end) && gtk_text_iter_get_char(&end) != ' ')
      gtk_text_iter_forward_char(&end);
    gtk_text_buffer_apply_tag(self->buffer, self->dim, &start, &end);
  } while (gtk_text_iter_forward_line(&start));
}

void
ember_listing_set_text(EmberListing *self, const char *text, const char *file_name)
{
  self->is_quiet = TRUE;
  gtk_text_buffer_set_text(self->buffer, text, -1);
  self->is_quiet = FALSE;
  if (has_source_view()) {
    gsize head = strnlen(text, 1024);
    g_autofree char *type =
        file_name ? g_content_type_guess(file_name, (const guchar *)text, head, NULL) : NULL;

    g_object_set(self->buffer, "language",
                 file_name ? lib.language_manager_guess_language(lib.language_manager_get_default(),
                                                                 file_name, type)
                           : NULL,
                 NULL);
  }
  if (!file_name)
    dim_first_words(self);
}

void
ember_listing_set_rows(EmberListing *self, GArray *rows, gint64 whole)
{
  g_array_ref(rows);
  g_array_unref(self->rows);
  self->rows = rows;
  self->whole = whole;
  ember_listing_arrange_margins(self);
}

guint32
ember_listing_get_cursor(EmberListing *self)
{
  return self->cursor < self->rows->len ? self->cursor : EMBER_NONE;
}

/* New text is laid out over several frames, and a row's place is known only once it stays put. */
static gboolean
scroll_to_cursor(GtkWidget *view, GdkFrameClock *clock, gpointer data)
{
  EmberListing *self = data;
  GtkAdjustment *adjustment = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(view));
  double before = gtk_adjustment_get_value(adjustment);
  GtkTextIter iter;
  int y, height;

  gtk_text_buffer_get_iter_at_line(self->buffer, &iter, (int)self->cursor);
  gtk_text_view_get_line_yrange(self->view, &iter, &y, &height);
  gtk_adjustment_set_value(adjustment, y - floor(0.4 * gtk_adjustment_get_page_size(adjustment)));
  if (self->n_scrolls++ < MOST_SCROLLS &&
      (gtk_widget_get_height(view) == 0 || height == 0 || y < (int)self->cursor * height / 2 ||
       gtk_adjustment_get_upper(adjustment) < self->rows->len * height / 2.0 ||
       gtk_adjustment_get_value(adjustment) != before))
    return G_SOURCE_CONTINUE;
  self->scroller = 0;
  return G_SOURCE_REMOVE;
}

void
ember_listing_go_to(EmberListing *self, guint32 row)
{
  GdkRectangle visible;
  GtkTextIter iter;
  int y, height;

  gtk_text_buffer_get_iter_at_line(self->buffer, &iter, (int)row);
  self->is_quiet = TRUE;
  gtk_text_buffer_place_cursor(self->buffer, &iter);
  self->is_quiet = FALSE;
  self->n_scrolls = 0;
  gtk_text_view_get_visible_rect(self->view, &visible);
  gtk_text_view_get_line_yrange(self->view, &iter, &y, &height);
  if (!self->scroller && (height == 0 || y < (int)row * height / 2 || y < visible.y + 2 * height ||
                          y > visible.y + visible.height - 3 * height))
    self->scroller =
        gtk_widget_add_tick_callback(GTK_WIDGET(self->view), scroll_to_cursor, self, NULL);
}

static gboolean
is_hotter(EmberListing *self, guint32 a, guint32 b)
{
  gint64 x = ember_listing_get_row(self, a)->total, y = ember_listing_get_row(self, b)->total;

  return x != y ? x > y : a < b;
}

void
ember_listing_step(EmberListing *self, int direction)
{
  guint32 from = ember_listing_get_cursor(self), best = EMBER_NONE;

  if (from == EMBER_NONE)
    return;
  gboolean is_cold = ember_listing_get_row(self, from)->total == 0;
  gboolean cools = direction > 0 || is_cold;
  for (guint32 row = 0; row < self->rows->len; row++)
    if (ember_listing_get_row(self, row)->total != 0 && row != from &&
        (is_cold || is_hotter(self, from, row) == cools) &&
        (best == EMBER_NONE || is_hotter(self, row, best) == cools))
      best = row;
  if (best == EMBER_NONE)
    return;
  ember_listing_go_to(self, best);
  g_signal_emit(self, signals[MOVED], 0);
}

void
ember_listing_mark(EmberListing *self, guint32 row)
{
  GtkTextIter start, end;

  gtk_text_buffer_get_iter_at_line(self->buffer, &start, (int)row);
  end = start;
  gtk_text_iter_forward_line(&end);
  gtk_text_buffer_apply_tag(self->buffer, self->marked, &start, &end);
}

void
ember_listing_clear_marks(EmberListing *self)
{
  GtkTextIter start, end;

  gtk_text_buffer_get_bounds(self->buffer, &start, &end);
  gtk_text_buffer_remove_tag(self->buffer, self->marked, &start, &end);
}

void
ember_listing_describe(EmberListing *self, const char *description)
{
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->view), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                 description, -1);
}

static void
on_cursor_moved(EmberListing *self)
{
  guint32 before = self->cursor;
  GtkTextIter iter;

  gtk_text_buffer_get_iter_at_mark(self->buffer, &iter, gtk_text_buffer_get_insert(self->buffer));
  self->cursor = gtk_text_iter_get_line(&iter);
  gtk_widget_queue_draw(self->gutter);
  if (self->cursor != before && !self->is_quiet)
    g_signal_emit(self, signals[MOVED], 0);
}

static gboolean
on_key_pressed(EmberListing *self, guint key, guint code, GdkModifierType state)
{
  if (state & (GDK_CONTROL_MASK | GDK_ALT_MASK))
    return FALSE;
  if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter)
    g_signal_emit(self, signals[ACTIVATED], 0);
  else if (key == GDK_KEY_n || key == GDK_KEY_N)
    ember_listing_step(self, state & GDK_SHIFT_MASK ? -1 : 1);
  else
    return FALSE;
  return TRUE;
}

static gboolean
ember_listing_grab_focus(GtkWidget *widget)
{
  return gtk_widget_grab_focus(GTK_WIDGET(EMBER_LISTING(widget)->view));
}

static void
ember_listing_finalize(GObject *object)
{
  EmberListing *self = EMBER_LISTING(object);

  g_array_unref(self->rows);
  g_free(self->lanes);
  G_OBJECT_CLASS(ember_listing_parent_class)->finalize(object);
}

static void
ember_listing_class_init(EmberListingClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = ember_listing_finalize;
  GTK_WIDGET_CLASS(klass)->grab_focus = ember_listing_grab_focus;
  signals[MOVED] = g_signal_new("moved", EMBER_TYPE_LISTING, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 0);
  signals[ACTIVATED] = g_signal_new("activated", EMBER_TYPE_LISTING, G_SIGNAL_RUN_LAST, 0, NULL,
                                    NULL, NULL, G_TYPE_NONE, 0);
}

static void
make_view(EmberListing *self)
{
  GtkEventController *keys = gtk_event_controller_key_new();

  self->view = GTK_TEXT_VIEW(has_source_view() ? lib.view_new() : gtk_text_view_new());
  self->buffer = gtk_text_view_get_buffer(self->view);
  self->marked = gtk_text_buffer_create_tag(self->buffer, NULL, NULL);
  self->dim = gtk_text_buffer_create_tag(self->buffer, NULL, NULL);
  g_object_set(self->view, "editable", FALSE, "monospace", TRUE, "accepts-tab", FALSE,
               "left-margin", 6, NULL);
  gtk_widget_set_direction(GTK_WIDGET(self->view), GTK_TEXT_DIR_LTR);
  gtk_text_buffer_set_enable_undo(self->buffer, FALSE);
  if (has_source_view()) {
    g_object_set(self->view, "highlight-current-line", TRUE, "tab-width", 4, NULL);
    g_object_set(self->buffer, "highlight-matching-brackets", FALSE, NULL);
  }
  gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
  g_signal_connect_swapped(keys, "key-pressed", G_CALLBACK(on_key_pressed), self);
  gtk_widget_add_controller(GTK_WIDGET(self), keys);
  g_signal_connect_object(self->buffer, "notify::cursor-position", G_CALLBACK(on_cursor_moved),
                          self, G_CONNECT_SWAPPED);
  g_signal_connect_object(adw_style_manager_get_default(), "notify::dark", G_CALLBACK(follow_style),
                          self, G_CONNECT_SWAPPED);
  follow_style(self);
}

static void
ember_listing_init(EmberListing *self)
{
  static const char *const scrolls[] = {"value-changed", "changed"};
  GtkWidget *body = g_object_new(GTK_TYPE_BOX, "vexpand", TRUE, NULL);

  self->rows = g_array_new(FALSE, FALSE, sizeof(EmberListingRow));
  make_view(self);
  ember_listing_make_margins(self);
  gtk_text_view_set_gutter(self->view, GTK_TEXT_WINDOW_LEFT, self->gutter);

  GtkScrolledWindow *scroller =
      g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self->view, "hexpand", TRUE, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(scrolls); i++)
    g_signal_connect_object(gtk_scrolled_window_get_vadjustment(scroller), scrolls[i],
                            G_CALLBACK(gtk_widget_queue_draw), self->gutter, G_CONNECT_SWAPPED);
  gtk_box_append(GTK_BOX(body), GTK_WIDGET(scroller));
  gtk_box_append(GTK_BOX(body), self->heat);
  gtk_box_append(GTK_BOX(self), self->heading);
  gtk_box_append(GTK_BOX(self), body);
  gtk_widget_add_css_class(GTK_WIDGET(self), "view");
}

EmberListing *
ember_listing_new(const char *label)
{
  EmberListing *self =
      g_object_new(EMBER_TYPE_LISTING, "orientation", GTK_ORIENTATION_VERTICAL, NULL);

  gtk_accessible_update_property(GTK_ACCESSIBLE(self->view), GTK_ACCESSIBLE_PROPERTY_LABEL, label,
                                 -1);
  return self;
}
