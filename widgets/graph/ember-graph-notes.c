/* The boxes that carry notes: a turned-down corner on each, and their text for its tooltip. */
#include "widgets/graph/ember-graph-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define CORNER_SIZE 0.75 /* of the font's */
#define MOST_CORNERS 400
#define LONGEST_TOOLTIP 600

static void
add_notes(EmberGraph *self, const EmberBox *box, GPtrArray *notes)
{
  GPtrArray *own = g_hash_table_lookup(self->noted, box);

  if (!own)
    g_hash_table_insert(self->noted, (gpointer)box, own = g_ptr_array_new());
  for (guint i = 0; i < notes->len; i++)
    if (!g_ptr_array_find(own, notes->pdata[i], NULL))
      g_ptr_array_add(own, notes->pdata[i]);
}

/* A fold shows the notes of the frames that it hides. */
static void
find_folded_notes(EmberGraph *self, const EmberNoteMap *map)
{
  const GPtrArray *notes = ember_analysis_get_notes(self->analysis);

  for (guint i = 0; i < MIN(notes->len, MOST_CORNERS); i++) {
    EmberBranch *branch = ember_view_tree_locate(self->view_tree, ember_note_map_get_node(map, i));
    const EmberBox *box = branch ? ember_layout_find(self->layout, branch) : NULL;
    g_autoptr(GPtrArray) one = g_ptr_array_new();

    g_ptr_array_add(one, notes->pdata[i]);
    if (box && box->n_folded)
      add_notes(self, box, one);
  }
}

/* NULL if no box has any. */
static GHashTable *
get_noted(EmberGraph *self)
{
  if (self->noted || !self->layout || ember_analysis_get_notes(self->analysis)->len == 0 ||
      ember_view_tree_get_tree(self->view_tree) != ember_analysis_get_tree(self->analysis))
    return self->noted;

  const EmberNoteMap *map = ember_analysis_get_note_map(self->analysis);
  gboolean merges = self->is_detached || ember_view_tree_is_inverted(self->view_tree);

  self->noted = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
  for (guint i = 0; i < self->layout->n_boxes; i++) {
    const EmberBox *box = &self->layout->boxes[i];
    g_autoptr(GPtrArray) notes =
        box->n_merged
            ? NULL
            : ember_note_map_find(map, box->branch, merges || box->flags & EMBER_BOX_COMMON);

    if (notes)
      add_notes(self, box, notes);
  }
  if (self->style.compact && !merges)
    find_folded_notes(self, map);
  return self->noted;
}

void
ember_graph_forget_notes(EmberGraph *self)
{
  g_clear_pointer(&self->noted, g_hash_table_unref);
  if (self->analysis)
    ember_graph_show_selection(self);
}

static void
draw_corner(EmberGraph *self, GtkSnapshot *snapshot, const EmberBox *box)
{
  graphene_rect_t bounds = ember_graph_get_box_bounds(self, box);
  float size = MIN(roundf((float)(self->style.font_size * CORNER_SIZE)), bounds.size.width);
  float right = bounds.origin.x + bounds.size.width, top = bounds.origin.y;
  EmberColor ink = ember_color_get_ink(box->fill);
  cairo_t *cr =
      gtk_snapshot_append_cairo(snapshot, &GRAPHENE_RECT_INIT(right - size, top, size, size));

  cairo_set_source_rgb(cr, ink.red / 255.0, ink.green / 255.0, ink.blue / 255.0);
  cairo_move_to(cr, right - size, top);
  cairo_line_to(cr, right, top);
  cairo_line_to(cr, right, top + size);
  cairo_fill(cr);
  cairo_destroy(cr);
}

void
ember_graph_draw_notes(EmberGraph *self, GtkSnapshot *snapshot)
{
  GHashTable *noted = get_noted(self);

  for (guint i = 0, n_drawn = 0; noted && i < self->layout->n_boxes && n_drawn < MOST_CORNERS; i++)
    if (g_hash_table_contains(noted, &self->layout->boxes[i])) {
      draw_corner(self, snapshot, &self->layout->boxes[i]);
      n_drawn++;
    }
}

static char *
join(const char *text, const GPtrArray *notes, gboolean names_frames)
{
  g_autoptr(GString) lines = g_string_new(NULL);

  for (guint i = 0; notes && i < notes->len; i++) {
    const EmberNote *note = notes->pdata[i];
    g_autofree char *name = ember_note_dup_name(note);

    g_string_append_c(lines, '\n');
    if (names_frames)
      /* Translators: a function's name, and what the user wrote about it. */
      g_string_append_printf(lines, _("Note on %s: %s"), name, note->text);
    else
      g_string_append_printf(lines, _("Note: %s"), note->text);
  }
  if (g_utf8_strlen(lines->str, -1) > LONGEST_TOOLTIP) {
    g_string_truncate(lines, g_utf8_offset_to_pointer(lines->str, LONGEST_TOOLTIP) - lines->str);
    g_string_append(lines, "…");
  }
  return g_strconcat(text, lines->str, NULL);
}

char *
ember_graph_add_notes_to(EmberGraph *self, const char *text, const EmberBox *box)
{
  return join(text, get_noted(self) ? g_hash_table_lookup(self->noted, box) : NULL, box->n_folded);
}

char *
ember_graph_add_selected_notes_to(EmberGraph *self, const char *text)
{
  g_autoptr(GPtrArray) notes = self->view_tree == ember_analysis_get_view_tree(self->analysis)
                                   ? ember_analysis_find_notes(self->analysis, self->selection)
                                   : NULL;

  return join(text, notes, FALSE);
}
