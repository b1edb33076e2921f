/* What is drawn round a listing's text: figures, numbers and jumps at its left, heat at its right.
 */
#include "model/base/ember-numbers.h"
#include "widgets/source/ember-listing-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define FIGURE_DIGITS 8
#define LANE_WIDTH 6
#define MOST_LANES 8
#define HEAT_WIDTH 12
#define HEAT_TICK 4
#define PADDING 4

static const GdkRGBA self_color = {0.93f, 0.25f, 0.12f, 1}, total_color = {0.98f, 0.65f, 0.15f, 1};

static void
set_color(cairo_t *cr, GdkRGBA color, double alpha)
{
  cairo_set_source_rgba(cr, color.red, color.green, color.blue, color.alpha * alpha);
}

static GdkRGBA
get_ink(EmberListing *self)
{
  GdkRGBA color;

  gtk_style_context_get_color(gtk_widget_get_style_context(GTK_WIDGET(self)), &color);
  return color;
}

static int
measure_digit(EmberListing *self)
{
  g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(GTK_WIDGET(self->view), "0");
  int width;

  pango_layout_get_pixel_size(layout, &width, NULL);
  return width;
}

static void
draw_right_aligned(cairo_t *cr, PangoLayout *layout, const char *text, double right, double y)
{
  int width;

  pango_layout_set_text(layout, text, -1);
  pango_layout_get_pixel_size(layout, &width, NULL);
  cairo_move_to(cr, right - width, y);
  pango_cairo_show_layout(cr, layout);
}

/* In the gutter's coordinates. */
static GdkRectangle
locate_row(EmberListing *self, guint32 row)
{
  GdkRectangle area = {0}, visible;
  GtkTextIter iter;

  gtk_text_buffer_get_iter_at_line(self->buffer, &iter, (int)row);
  gtk_text_view_get_line_yrange(self->view, &iter, &area.y, &area.height);
  gtk_text_view_get_visible_rect(self->view, &visible);
  area.y -= visible.y;
  return area;
}

static void
draw_figure(EmberListing *self, cairo_t *cr, PangoLayout *layout, GdkRectangle cell, gint64 weight,
            GdkRGBA color)
{
  if (weight == 0)
    return;
  g_autofree char *share = ember_format_share(weight, self->whole, EMBER_NUMBERS_LOCAL);
  double length = (cell.width - 1) * fmin(fabs((double)weight) / (double)self->hottest, 1);

  set_color(cr, color, 0.3);
  cairo_rectangle(cr, cell.x + cell.width - ceil(length), cell.y + 1, ceil(length),
                  cell.height - 2);
  cairo_fill(cr);
  set_color(cr, get_ink(self), 1);
  draw_right_aligned(cr, layout, share, cell.x + cell.width - PADDING, cell.y);
}

/* The middle of a row, or a place just outside for one that is out of view. */
static double
locate_end(EmberListing *self, guint32 row, guint32 first, guint32 last, int height)
{
  if (row < first || row > last)
    return row < first ? -PADDING : height + PADDING;
  GdkRectangle area = locate_row(self, row);
  return area.y + floor(area.height / 2.0) + 0.5;
}

static void
draw_jumps(EmberListing *self, cairo_t *cr, guint32 first, guint32 last, int width, int height)
{
  for (guint32 row = 0; self->n_lanes && row < self->rows->len; row++) {
    guint32 target = ember_listing_get_row(self, row)->jump;

    if (target == EMBER_NONE || MAX(row, target) < first || MIN(row, target) > last)
      continue;
    gboolean is_current = row == self->cursor || target == self->cursor;
    double right = width - 2, x = right - 3.5 - self->lanes[row] * LANE_WIDTH;
    double to = locate_end(self, target, first, last, height);

    set_color(cr, get_ink(self), is_current ? 1 : 0.45);
    cairo_set_line_width(cr, is_current ? 2 : 1);
    cairo_move_to(cr, right, locate_end(self, row, first, last, height));
    cairo_rel_line_to(cr, x - right, 0);
    cairo_line_to(cr, x, to);
    cairo_line_to(cr, right - 4, to);
    cairo_stroke(cr);
    cairo_move_to(cr, right + 1, to);
    cairo_line_to(cr, right - 5, to - 3.5);
    cairo_line_to(cr, right - 5, to + 3.5);
    cairo_fill(cr);
  }
}

static void
draw_gutter(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  EmberListing *self = data;
  g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(GTK_WIDGET(self->view), NULL);
  int digit = measure_digit(self), figure = FIGURE_DIGITS * digit;
  GdkRectangle visible;
  GtkTextIter top;

  gtk_text_view_get_visible_rect(self->view, &visible);
  gtk_text_view_get_line_at_y(self->view, &top, visible.y, NULL);
  guint32 first = gtk_text_iter_get_line(&top), last = first;
  for (guint32 position = first; position < self->rows->len; position++) {
    const EmberListingRow *row = ember_listing_get_row(self, position);
    GdkRectangle cell = locate_row(self, position);

    if (cell.y >= height || cell.height == 0)
      break;
    last = position;
    cell.width = figure;
    draw_figure(self, cr, layout, cell, row->self, self_color);
    cell.x = figure;
    draw_figure(self, cr, layout, cell, row->total, total_color);

    g_autofree char *number =
        g_strdup_printf("%.0u%s", row->number, row->has_callees ? " ›" : "  ");
    set_color(cr, get_ink(self), position == self->cursor ? 1 : 0.6);
    if (row->number)
      draw_right_aligned(cr, layout, number, width, cell.y);
  }
  draw_jumps(self, cr, first, last, width, height);
}

static void
draw_heading(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  EmberListing *self = data;
  g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(GTK_WIDGET(area), NULL);
  int figure = FIGURE_DIGITS * measure_digit(self);

  set_color(cr, get_ink(self), 0.7);
  draw_right_aligned(cr, layout, _("Self"), figure - PADDING, 2);
  draw_right_aligned(cr, layout, _("Total"), 2 * figure - PADDING, 2);
}

static double
place_tick(EmberListing *self, guint32 row)
{
  return (row + 0.5) / self->rows->len * (gtk_widget_get_height(self->heat) - HEAT_TICK);
}

/* Length tells the weight as well as colour does. */
static void
draw_heat(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  EmberListing *self = data;

  set_color(cr, get_ink(self), 0.06);
  cairo_paint(cr);
  for (guint32 position = 0; position < self->rows->len; position++) {
    const EmberListingRow *row = ember_listing_get_row(self, position);

    if (row->total == 0)
      continue;
    double heat = sqrt(fabs((double)row->total) / (double)self->hottest);
    set_color(cr, 2 * ABS(row->self) >= ABS(row->total) ? self_color : total_color,
              0.4 + 0.6 * heat);
    cairo_rectangle(cr, 0, floor(place_tick(self, position)), 3 + (width - 3) * heat, HEAT_TICK);
    cairo_fill(cr);
  }
}

/* Goes to the heaviest row near the click, or else to the one that it is level with. */
static void
on_heat_pressed(EmberListing *self, int n_presses, double x, double y)
{
  guint32 best = 0;

  if (self->rows->len == 0)
    return;
  for (guint32 row = 0; row < self->rows->len; row++)
    if (place_tick(self, row) < y)
      best = row;
  for (guint32 row = 0; row < self->rows->len; row++)
    if (fabs(place_tick(self, row) + HEAT_TICK / 2.0 - y) <= HEAT_TICK &&
        ember_listing_get_row(self, row)->total > ember_listing_get_row(self, best)->total)
      best = row;
  ember_listing_go_to(self, best);
  g_signal_emit_by_name(self, "moved");
}

static void
on_gutter_pressed(EmberListing *self, int n_presses, double x, double y)
{
  GdkRectangle visible;
  GtkTextIter iter;

  gtk_text_view_get_visible_rect(self->view, &visible);
  gtk_text_view_get_line_at_y(self->view, &iter, visible.y + (int)y, NULL);
  gtk_text_buffer_place_cursor(self->buffer, &iter);
  gtk_widget_grab_focus(GTK_WIDGET(self->view));
  if (n_presses == 2)
    g_signal_emit_by_name(self, "activated");
}

static void
claim(GtkGesture *click)
{
  gtk_gesture_set_state(click, GTK_EVENT_SEQUENCE_CLAIMED);
}

static GtkWidget *
new_margin(EmberListing *self, GtkDrawingAreaDrawFunc draw, GCallback on_pressed)
{
  GtkWidget *area = g_object_new(GTK_TYPE_DRAWING_AREA, "accessible-role",
                                 GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);

  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(area), draw, self, NULL);
  if (on_pressed) {
    GtkGesture *click = gtk_gesture_click_new();

    g_signal_connect(click, "pressed", G_CALLBACK(claim), NULL);
    g_signal_connect_swapped(click, "pressed", on_pressed, self);
    gtk_widget_add_controller(area, GTK_EVENT_CONTROLLER(click));
  }
  return area;
}

void
ember_listing_make_margins(EmberListing *self)
{
  self->heading = new_margin(self, draw_heading, NULL);
  self->gutter = new_margin(self, draw_gutter, G_CALLBACK(on_gutter_pressed));
  self->heat = new_margin(self, draw_heat, G_CALLBACK(on_heat_pressed));
  gtk_widget_add_css_class(self->heading, "caption-heading");
  gtk_widget_set_size_request(self->heat, HEAT_WIDTH, -1);
}

static int
compare_spans(gconstpointer a, gconstpointer b, gpointer self)
{
  guint32 x = *(const guint32 *)a, y = *(const guint32 *)b;

  return ABS((int)(ember_listing_get_row(self, x)->jump - x)) -
         ABS((int)(ember_listing_get_row(self, y)->jump - y));
}

/* Short jumps lie nearest the text. The outermost lane takes all for which there is no room. */
static void
assign_lanes(EmberListing *self)
{
  g_autoptr(GArray) jumps = g_array_new(FALSE, FALSE, sizeof(guint32));
  g_autofree guint8 *taken = g_new0(guint8, self->rows->len); /* a bit for each lane */

  g_free(self->lanes);
  self->lanes = g_new0(guint8, self->rows->len);
  self->n_lanes = 0;
  for (guint32 row = 0; row < self->rows->len; row++)
    if (ember_listing_get_row(self, row)->jump != EMBER_NONE)
      g_array_append_val(jumps, row);
  g_array_sort_with_data(jumps, compare_spans, self);
  for (guint i = 0; i < jumps->len; i++) {
    guint32 from = g_array_index(jumps, guint32, i), to = ember_listing_get_row(self, from)->jump;
    guint busy = 0, lane = 0;

    for (guint32 row = MIN(from, to); row <= MAX(from, to) && busy != G_MAXUINT8; row++)
      busy |= taken[row];
    while (lane + 1 < MOST_LANES && busy & 1u << lane)
      lane++;
    for (guint32 row = MIN(from, to); row <= MAX(from, to) && busy != G_MAXUINT8; row++)
      taken[row] |= 1u << lane;
    self->lanes[from] = lane + 1;
    self->n_lanes = MAX(self->n_lanes, lane + 1);
  }
}

void
ember_listing_arrange_margins(EmberListing *self)
{
  g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(self->heading, _("Total"));
  guint32 highest = 0;
  int height;

  self->hottest = 1;
  for (guint32 row = 0; row < self->rows->len; row++) {
    self->hottest = MAX(self->hottest, ABS(ember_listing_get_row(self, row)->total));
    highest = MAX(highest, ember_listing_get_row(self, row)->number);
  }
  assign_lanes(self);

  int digits = 2 * FIGURE_DIGITS + (highest ? (int)log10(highest) + 4 : 0);
  int lanes = self->n_lanes ? (int)(self->n_lanes + 2) * LANE_WIDTH : 0;
  pango_layout_get_pixel_size(layout, NULL, &height);
  gtk_widget_set_size_request(self->heading, -1, height + PADDING);
  gtk_widget_set_size_request(self->gutter, digits * measure_digit(self) + lanes, -1);
  gtk_widget_queue_draw(self->heading);
  gtk_widget_queue_draw(self->gutter);
  gtk_widget_queue_draw(self->heat);
}
