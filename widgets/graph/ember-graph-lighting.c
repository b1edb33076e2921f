/* Lights every frame of the function that a list points at, or else of the selected one, or else of
 * the top hotspot, and names it where its boxes are too narrow to. */
#include "widgets/graph/ember-graph-private.h"
#include "widgets/render/ember-brief.h"
#include "widgets/render/ember-describe.h"
#include "widgets/render/ember-lighting.h"

#include <glib/gi18n.h>
#include <math.h>

/* Each costs GTK a node. */
#define MOST_MARKS 1000
#define LEAST_OUTLINED_WIDTH 6
#define VEIL_OPACITY 0.62F
#define CALLOUT_PADDING 6
#define CALLOUT_STEM 8

const EmberHotspot *
ember_graph_get_top_hotspot(EmberGraph *self)
{
  const EmberHotspots *hotspots = ember_analysis_get_hotspots(self->analysis);

  return self->style.compact && !self->is_detached && hotspots && hotspots->n_hotspots > 0 &&
                 self->view_tree &&
                 self->view_tree == ember_analysis_get_view_tree(self->analysis) &&
                 !ember_view_tree_get_tree(self->view_tree)->baseline && !ember_graph_is_list(self)
             ? hotspots->hotspots
             : NULL;
}

static EmberFunctionId
get_highlight(EmberGraph *self)
{
  return ember_analysis_shows(self->analysis, ember_view_tree_get_tree(self->view_tree)->profile)
             ? ember_analysis_get_highlight(self->analysis)
             : EMBER_NONE;
}

/* NULL unless the graph is as it opened, with nothing else to look at. */
static const EmberHotspot *
get_suggestion(EmberGraph *self)
{
  return self->selection || self->layout->scene.search || ember_graph_is_zoomed(self)
             ? NULL
             : ember_graph_get_top_hotspot(self);
}

static void
light(EmberGraph *self, EmberFunctionId function, gboolean looks_into_runs)
{
  EmberLayout layout = *self->layout;

  if (self->lit && self->lit_function == function && self->lights_runs == looks_into_runs)
    return;
  g_clear_pointer(&self->lit, g_array_unref);
  layout.scene.is_moving |= !looks_into_runs;
  self->lit = ember_layout_light(&layout, function);
  self->lit_function = function;
  self->lights_runs = looks_into_runs;
  g_array_set_size(self->lit, MIN(self->lit->len, MOST_MARKS));
}

static int
compare_places(gconstpointer a, gconstpointer b)
{
  const EmberBox *x = a, *y = b;

  return x->y != y->y ? (x->y > y->y) - (x->y < y->y) : (x->x > y->x) - (x->x < y->x);
}

static void
append_veil(GtkSnapshot *snapshot, const GdkRGBA *color, float left, float top, float right,
            float bottom)
{
  if (right > left && bottom > top)
    gtk_snapshot_append_color(snapshot, color,
                              &GRAPHENE_RECT_INIT(left, top, right - left, bottom - top));
}

/* Covers all but the lit boxes, in strips that do not overlap. */
static void
veil_the_rest(EmberGraph *self, GtkSnapshot *snapshot)
{
  EmberColor background = ember_style_get_theme(&self->style)->background;
  GdkRGBA color = {background.red / 255.0F, background.green / 255.0F, background.blue / 255.0F,
                   VEIL_OPACITY};
  float width = (float)gtk_widget_get_width(GTK_WIDGET(self));
  float x = 0, top = 0, bottom = 0;

  g_array_sort(self->lit, compare_places);
  for (guint i = 0; i < self->lit->len; i++) {
    graphene_rect_t hole = ember_graph_get_box_bounds(self, &g_array_index(self->lit, EmberBox, i));

    if (i == 0 || hole.origin.y != top) {
      append_veil(snapshot, &color, x, top, width, bottom);
      append_veil(snapshot, &color, 0, bottom, width, hole.origin.y);
      x = 0;
      top = hole.origin.y;
      bottom = top + hole.size.height;
    }
    append_veil(snapshot, &color, x, top, hole.origin.x, bottom);
    x = MAX(x, hole.origin.x + hole.size.width);
  }
  append_veil(snapshot, &color, x, top, width, bottom);
  append_veil(snapshot, &color, 0, bottom, width, (float)gtk_widget_get_height(GTK_WIDGET(self)));
}

/* A box that only holds the function somewhere is underlined. */
static void
mark(EmberGraph *self, GtkSnapshot *snapshot, const EmberBox *box)
{
  EmberColor ink = ember_style_get_theme(&self->style)->text;
  graphene_rect_t bounds = ember_graph_get_box_bounds(self, box);

  if (box->n_merged || box->n_folded || bounds.size.width < LEAST_OUTLINED_WIDTH) {
    bounds.origin.y += bounds.size.height - 3;
    bounds.size.height = 3;
    ember_snapshot_fill(snapshot, bounds, ink);
  } else {
    graphene_rect_inset(&bounds, -1, -1);
    ember_snapshot_outline(snapshot, bounds, self->style.high_contrast ? 3 : 1, ink);
  }
}

/* The widest box of the function that lies wholly in view. */
static const EmberBox *
find_widest(const EmberLayout *layout, EmberFunctionId function)
{
  const EmberBox *widest = NULL;

  for (const EmberBox *box = layout->boxes; box < layout->boxes + layout->n_boxes; box++)
    if (box->branch->function == function && !box->n_merged && !box->n_folded && box->y >= 0 &&
        box->y + layout->style.row_height <= layout->height &&
        (!widest || box->width > widest->width))
      widest = box;
  return widest;
}

static gboolean
shows_name(EmberGraph *self, EmberFunctionId function, const char *name)
{
  const EmberBox *box = find_widest(self->layout, function);
  g_autoptr(PangoLayout) text = ember_graph_create_text(self, name, -1);
  int width;

  pango_layout_get_pixel_size(text, &width, NULL);
  return box && box->width >= width + self->style.font_size * 0.6;
}

static gboolean
covers_boxes(EmberGraph *self, const graphene_rect_t *card, double least_width)
{
  const EmberLayout *layout = self->layout;
  graphene_point_t origin = ember_graph_get_origin(self);
  double left = card->origin.x - origin.x, top = card->origin.y - origin.y;

  for (const EmberBox *box = layout->boxes; box < layout->boxes + layout->n_boxes; box++)
    if (box->width >= least_width && box->x < left + card->size.width &&
        box->x + box->width > left && box->y < top + card->size.height + 2 &&
        box->y + layout->style.row_height > top - 2)
      return TRUE;
  return ember_graph_overview_meets(self, card);
}

/* The nearest place beyond `target` that covers no box of any size, or else no labelled one. */
static float
place_callout(EmberGraph *self, graphene_rect_t card, const graphene_rect_t *target)
{
  float above = target->origin.y - CALLOUT_STEM - card.size.height;
  float below = target->origin.y + target->size.height + CALLOUT_STEM;
  float last = (float)self->layout->height - card.size.height;
  gboolean hangs = ember_graph_hangs(self);

  for (int pass = 0; pass < 2; pass++)
    for (card.origin.y = hangs ? below : above; card.origin.y >= 0 && card.origin.y <= last;
         card.origin.y += (float)self->style.row_height * (hangs ? 1 : -1))
      if (!covers_boxes(self, &card, pass ? 3 * self->style.font_size : LEAST_OUTLINED_WIDTH))
        return card.origin.y;
  return (hangs ? below > last : above >= 0) ? above : below;
}

static void
draw_callout(EmberGraph *self, GtkSnapshot *snapshot, const EmberBox *box, const char *words)
{
  const EmberTheme *theme = ember_style_get_theme(&self->style);
  graphene_rect_t target = ember_graph_get_box_bounds(self, box);
  float room = (float)self->layout->scene.width;
  g_autoptr(PangoLayout) text =
      ember_graph_create_text(self, words, (int)room - 4 * CALLOUT_PADDING);
  /* Labels start at the left, so the line to the box crosses fewest at the right. */
  float x =
      floorf(target.origin.x + target.size.width - MIN(target.size.width / 2, CALLOUT_PADDING));
  int width, height;

  pango_layout_get_pixel_size(text, &width, &height);
  graphene_rect_t card =
      GRAPHENE_RECT_INIT(0, 0, width + 2 * CALLOUT_PADDING, height + CALLOUT_PADDING);
  card.origin.x = MAX(MIN(x - 2 * CALLOUT_PADDING, room - card.size.width), EMBER_GRAPH_MARGIN);
  card.origin.y = place_callout(self, card, &target);

  float start =
      card.origin.y < target.origin.y ? card.origin.y : target.origin.y + target.size.height;
  GskRoundedRect rounded;
  ember_snapshot_fill(snapshot,
                      GRAPHENE_RECT_INIT(x, start, 1, MAX(card.origin.y, target.origin.y) - start),
                      theme->text);
  gtk_snapshot_push_rounded_clip(snapshot, gsk_rounded_rect_init_from_rect(&rounded, &card, 4));
  ember_snapshot_fill(snapshot, card, theme->text);
  gtk_snapshot_pop(snapshot);
  ember_graph_append_text(snapshot, text, card.origin.x + CALLOUT_PADDING,
                          card.origin.y + CALLOUT_PADDING / 2.0, theme->background);
}

char *
ember_graph_describe_hotspot(EmberGraph *self, const EmberHotspot *hotspot)
{
  const EmberCallTree *tree = ember_view_tree_get_tree(self->view_tree);
  g_autofree char *name = ember_function_dup_brief(&tree->profile->functions[hotspot->function]);
  g_autofree char *share = ember_describe_rough_share(
      hotspot->total, ember_call_tree_get_whole(tree), EMBER_NUMBERS_LOCAL);

  if (hotspot->mostly == EMBER_NONE)
    /* Translators: a function, and its share summed over all the places where it is called. */
    return g_strdup_printf(_("%s: %s in all"), name, share);
  g_autofree char *mostly = ember_function_dup_brief(&tree->profile->functions[hotspot->mostly]);
  /* Translators: the same, and the function that it spends most of that in. */
  return g_strdup_printf(_("%s: %s in all, mostly in %s"), name, share, mostly);
}

static void
name_hotspot(EmberGraph *self, GtkSnapshot *snapshot, const EmberHotspot *hotspot)
{
  const EmberFunction *functions = ember_view_tree_get_tree(self->view_tree)->profile->functions;
  const EmberBox *box = find_widest(self->layout, hotspot->function);
  g_autofree char *name = ember_function_dup_brief(&functions[hotspot->function]);
  g_autofree char *mostly =
      hotspot->mostly != EMBER_NONE ? ember_function_dup_brief(&functions[hotspot->mostly]) : NULL;

  if (shows_name(self, hotspot->function, name) &&
      (!mostly || shows_name(self, hotspot->mostly, mostly)))
    return;
  /* Spread thin, it has no box, and only grey ones hold it. */
  if (!box && !self->is_moving)
    light(self, hotspot->function, TRUE);
  for (guint i = 0, n_lit = box ? 0 : self->lit->len; i < n_lit; i++)
    if (!box || g_array_index(self->lit, EmberBox, i).width > box->width)
      box = &g_array_index(self->lit, EmberBox, i);
  if (box) {
    g_autofree char *words = ember_graph_describe_hotspot(self, hotspot);
    draw_callout(self, snapshot, box, words);
  }
}

void
ember_graph_draw_lighting(EmberGraph *self, GtkSnapshot *snapshot)
{
  EmberFunctionId highlight = get_highlight(self);
  const EmberHotspot *hotspot = highlight == EMBER_NONE ? get_suggestion(self) : NULL;
  EmberFunctionId function = highlight;

  if (function == EMBER_NONE && self->selection && !self->selects_fold)
    function = self->selection->function;
  if (hotspot)
    function = hotspot->function;
  if (function == EMBER_NONE || function == EMBER_ROOT)
    return;

  light(self, function, !hotspot || (self->lit && self->lights_runs));
  if (highlight != EMBER_NONE && !self->style.high_contrast)
    veil_the_rest(self, snapshot);
  for (guint i = 0; i < self->lit->len; i++)
    mark(self, snapshot, &g_array_index(self->lit, EmberBox, i));
  if (hotspot)
    name_hotspot(self, snapshot, hotspot);
}
