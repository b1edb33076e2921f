/* The graph's frames as SVG, with what its script and a reader need to know of each. */
#include "app/export/ember-graph-content.h"
#include "app/export/ember-graph-record.h"
#include "app/export/ember-name-attributes.h"
#include "app/export/ember-svg.h"
#include "app/export/export-resources.h"
#include "model/tree/ember-changes.h"
#include "model/tree/ember-function-table.h"
#include "widgets/render/ember-describe.h"

#include <glib/gi18n.h>

#define SCRIPT_PATH "/org/emberscope/Emberscope/export/flame-graph.js"
#define STYLE_PATH "/org/emberscope/Emberscope/export/flame-graph.css"

static const EmberLayout *
get_layout(const EmberPage *page)
{
  const EmberGraphContent *content = page->content;
  return content->layout;
}

/* Under --total the root weighs, and is as wide as, all of that. */
static gint64
widen_root(const EmberPage *page, const EmberBranch *branch, gint64 value)
{
  gint64 whole = get_layout(page)->scene.whole;
  return whole && !branch->parent ? whole : value;
}

static gint64
get_whole(const EmberPage *page)
{
  gint64 whole = get_layout(page)->scene.whole;
  return whole ? whole : ember_call_tree_get_whole(page->tree);
}

static char *
dup_change(const EmberPage *page, const EmberBranch *branch)
{
  EmberChange change = ember_change_of_branch(page->tree, branch);
  double points = page->style.diff_by_self ? change.self.points : change.total.points;
  return ember_format_fixed(page->style.negate ? -points : points, 2, TRUE, EMBER_NUMBERS_ENGLISH);
}

/* "1,567 samples, 60.11%", in the form that flamegraph.pl writes and other tools read. */
static char *
dup_figures(const EmberPage *page, const EmberBranch *branch)
{
  const EmberLayout *layout = get_layout(page);
  if (layout->is_list && branch->parent)
    return ember_describe_figures(layout->scene.view_tree, branch, NULL, &page->style,
                                  EMBER_NUMBERS_ENGLISH);

  gint64 total = widen_root(page, branch, branch->total);
  g_autofree char *count = ember_page_dup_count(page, total);
  if (!branch->parent && total == get_whole(page))
    return g_strconcat(count, ", 100%", NULL);
  g_autofree char *share = ember_format_share(total, get_whole(page), EMBER_NUMBERS_ENGLISH);
  if (!page->tree->baseline)
    return g_strconcat(count, ", ", share, NULL);
  g_autofree char *change = dup_change(page, branch);
  return g_strconcat(count, ", ", share, "; ", change, "%", NULL);
}

/* Thousands of narrow frames share a few small weights, so each weight is worded once. The result
 * belongs to `known` and holds until the next call. */
static const char *
get_figures(const EmberPage *page, const EmberBranch *branch, GHashTable *known)
{
  gboolean is_shared = !page->tree->baseline && !get_layout(page)->is_list && branch->parent;
  char *figures = is_shared ? g_hash_table_lookup(known, &branch->total) : NULL;
  if (!figures) {
    static const gint64 unshared = EMBER_UNKNOWN;
    figures = dup_figures(page, branch);
    g_hash_table_insert(known, (gpointer)(is_shared ? &branch->total : &unshared), figures);
  }
  return figures;
}

/* Leaves the <rect> open. `width` is the box's on the view tree's axis. */
static void
open_box(const EmberPage *page, EmberSink *sink, const EmberBox *box, gint64 width)
{
  ember_svg_open_rect(sink, box->x, box->y, box->width, MAX(page->style.row_height - 1, 0.5),
                      box->fill);
  ember_svg_put_integer(sink, "fg:x", box->branch->offset);
  ember_svg_put_integer(sink, "fg:w", width);
  ember_svg_put_integer(sink, "ember:depth", box->branch->depth);
}

static void
write_box(const EmberPage *page, EmberSink *sink, const EmberBox *box, const char *stated_name,
          EmberGraphRecord *record)
{
  const EmberBranch *branch = box->branch;
  EmberViewTree *view_tree = get_layout(page)->scene.view_tree;
  gint64 total = widen_root(page, branch, branch->total);
  gint64 width = widen_root(page, branch, branch->width);
  open_box(page, sink, box, width);
  if (total != width)
    ember_svg_put_integer(sink, "ember:total", total);
  ember_graph_record_write(record, box, sink);
  if (stated_name)
    ember_svg_put_attribute(sink, "ember:name", stated_name);
  if (box->emphasis != EMBER_EMPHASIS_NORMAL)
    ember_svg_put_color(sink, "ember:fill", ember_color_of_branch(&page->style, view_tree, branch));
  ember_sink_put(sink, "/>");
}

/* In a list, the name and the figures run along the whole row. */
static void
write_list_labels(const EmberPage *page, EmberSink *sink, const EmberBox *box, const char *name,
                  const char *figures)
{
  double room = page->content_width - ember_svg_measure(page, figures);
  EmberColor behind = box->width > room ? box->fill : ember_style_get_theme(&page->style)->track;
  ember_svg_put_label(sink, page, 0, box->y, room - page->style.font_size, box->fill, name);
  ember_svg_put_text(sink, page, page->content_width, box->y + (page->style.row_height - 1) / 2,
                     ember_color_get_ink(behind), " dx=\"-3\" text-anchor=\"end\"", figures);
}

static void
write_title(EmberSink *sink, const char *name, const char *figures)
{
  ember_sink_put(sink, "<title>");
  ember_sink_put_xml(sink, name);
  ember_sink_put(sink, " (");
  ember_sink_put_xml(sink, figures);
  ember_sink_put(sink, ")</title>");
}

static void
write_frame(const EmberPage *page, EmberSink *sink, const EmberBox *box, GHashTable *known,
            EmberGraphRecord *record)
{
  EmberViewTree *view_tree = get_layout(page)->scene.view_tree;
  const char *name = ember_branch_get_name(view_tree, box->branch, page->style.raw_names);
  const EmberNameAttributes *extra = ember_name_attributes_find(
      page->options->name_attributes, ember_view_tree_get_function(view_tree, box->branch),
      box->branch->stated_kind);
  const char *own_title = extra ? extra->title : NULL;
  gboolean is_link = extra && extra->is_link;
  const char *figures = get_figures(page, box->branch, known);

  ember_sink_put(sink, is_link ? "<a" : "<g");
  for (guint i = 0; extra && i < extra->names->len; i++)
    ember_svg_put_attribute(sink, extra->names->pdata[i], extra->values->pdata[i]);
  ember_sink_put(sink, ">");
  if (own_title)
    ember_svg_put_title(sink, own_title);
  else
    write_title(sink, name, figures);
  gboolean title_tells_name = !own_title && !get_layout(page)->is_list && !strchr(figures, '(');
  write_box(page, sink, box, title_tells_name ? NULL : name, record);
  if (get_layout(page)->is_list)
    write_list_labels(page, sink, box, name, figures);
  else
    ember_svg_put_label(sink, page, box->x, box->y, box->width, box->fill, name);
  ember_sink_put(sink, is_link ? "</a>\n" : "</g>\n");
}

static void
write_narrow_runs(const EmberPage *page, EmberSink *sink)
{
  const EmberLayout *layout = get_layout(page);
  ember_sink_put(sink, "<g id=\"narrow\">\n");
  for (guint i = 0; i < layout->n_boxes && ember_sink_is_open(sink); i++) {
    const EmberBox *box = &layout->boxes[i];
    /* What is itself too narrow to see would only swell the file. */
    if (box->n_merged == 0 || box->width < page->style.min_width)
      continue;
    const EmberBranch *last = box->branch + box->n_merged - 1;
    open_box(page, sink, box, last->offset + last->width - box->branch->offset);
    ember_sink_put(sink, "/>\n");
  }
  ember_sink_put(sink, "</g>\n");
}

static void
write_tracks(const EmberPage *page, EmberSink *sink)
{
  const EmberLayout *layout = get_layout(page);
  for (guint i = 0; i < layout->n_boxes; i++) {
    ember_svg_open_rect(sink, 0, layout->boxes[i].y, page->content_width,
                        page->style.row_height - 1, ember_style_get_theme(&page->style)->track);
    ember_sink_put(sink, "/>\n");
  }
}

/* A box leads to its branch, that to its function and that to its name, each a wait for memory. */
G_ALWAYS_INLINE static inline void
prefetch_after(const EmberPage *page, guint index)
{
  const EmberFunction *functions = page->tree->profile->functions;
  const EmberBox *box = &get_layout(page)->boxes[index];
  if (index + 6 >= get_layout(page)->n_boxes)
    return;
  __builtin_prefetch(box[6].branch);
  __builtin_prefetch(&functions[box[4].branch->function]);
  __builtin_prefetch(functions[box[2].branch->function].name);
}

void
ember_graph_write_svg(const EmberPage *page, EmberSink *sink)
{
  const EmberLayout *layout = get_layout(page);
  g_autoptr(GHashTable) known = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free);
  g_autoptr(EmberGraphRecord) record = ember_graph_record_new(layout);
  if (layout->is_list)
    write_tracks(page, sink);
  ember_sink_put(sink, "<g id=\"frames\">\n");
  for (guint i = 0; i < layout->n_boxes && ember_sink_is_open(sink); i++) {
    prefetch_after(page, i);
    if (layout->boxes[i].n_merged == 0)
      write_frame(page, sink, &layout->boxes[i], known, record);
  }
  ember_sink_put(sink, "</g>\n");
  write_narrow_runs(page, sink);
}

static void
write_resource(EmberSink *sink, const char *path)
{
  g_autoptr(GBytes) bytes = g_resource_lookup_data(ember_export_get_resource(), path, 0, NULL);
  ember_sink_put(sink, "><![CDATA[\n");
  ember_sink_write(sink, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
  ember_sink_put(sink, "]]>");
}

/* Whether the picture lacks frames, so that a search in it can miss some weight. */
static gboolean
is_partial(const EmberPage *page)
{
  const EmberGraphContent *content = page->content;
  const EmberLayout *layout = content->layout;
  for (guint i = 0; i < layout->n_boxes; i++)
    if (layout->boxes[i].n_merged)
      return TRUE;
  return content->is_cut || ember_call_tree_omits_frames(page->tree) || layout->is_list ||
         page->options->zoom || page->options->viewport.right > page->options->viewport.left;
}

/* The part of the axis that the picture shows. */
static void
write_view(const EmberPage *page, EmberSink *sink)
{
  const EmberScene *scene = &get_layout(page)->scene;
  const EmberBranch *root = ember_view_tree_get_root(scene->view_tree);
  const EmberBranch *zoom = scene->zoom && scene->zoom->width > 0 ? scene->zoom : root;
  double left = (double)zoom->offset;
  double right = left + (double)widen_root(page, zoom, zoom->width);
  if (scene->viewport.right > scene->viewport.left) {
    left = scene->viewport.left * (double)root->width;
    right = scene->viewport.right * (double)root->width;
  }
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  ember_svg_put_attribute(sink, "data-left", g_ascii_dtostr(text, sizeof text, left));
  ember_svg_put_attribute(sink, "data-right", g_ascii_dtostr(text, sizeof text, right));
  ember_svg_put_integer(sink, "data-zoom-depth", zoom->depth);
  ember_svg_put_length(sink, "data-width", page->content_width);
  ember_svg_put_attribute(sink, "data-partial", is_partial(page) ? "true" : "");
}

static void
write_settings(const EmberPage *page, EmberSink *sink)
{
  const EmberExportOptions *options = page->options;
  EmberColor muted = ember_style_get_theme(&page->style)->muted;
  write_view(page, sink);
  ember_svg_put_length(sink, "data-font-size", page->style.font_size);
  ember_svg_put_length(sink, "data-letter-width", page->style.font_size * options->font_width);
  ember_svg_put_attribute(sink, "data-raw-names", page->style.raw_names ? "true" : "");
  ember_svg_put_color(sink, "data-hit",
                      ember_color_emphasize(&page->style, muted, EMBER_EMPHASIS_HIT));
  ember_svg_put_attribute(sink, "data-name-type",
                          options->name_type ? options->name_type : _("Function:"));
  ember_svg_put_attribute(sink, "data-search", _("Search"));
  ember_svg_put_attribute(sink, "data-reset-search", _("Reset Search"));
  ember_svg_put_attribute(sink, "data-prompt", _("Search for a regular expression:"));
  ember_svg_put_attribute(sink, "data-matched", _("Matched: %s"));
  ember_svg_put_attribute(sink, "data-matched-partly", _("Matched: %s or more"));
  if (!page->search)
    return;
  gboolean is_regex = page->search->flags & EMBER_SEARCH_REGEX;
  g_autofree char *term =
      is_regex ? g_strdup(page->search->text) : g_regex_escape_string(page->search->text, -1);
  ember_svg_put_attribute(sink, "data-term", term);
  ember_svg_put_attribute(sink, "data-ignore-case",
                          page->search->flags & EMBER_SEARCH_MATCH_CASE ? "" : "true");
}

/* The buttons stay hidden where scripts do not run, as in an <img>. */
#define BUTTON(id) " id=\"" id "\" role=\"button\" tabindex=\"0\" display=\"none\""

void
ember_graph_write_svg_controls(const EmberPage *page, EmberSink *sink)
{
  double right = page->width - page->content_x;
  ember_svg_put_text(sink, page, page->content_x, page->title_y, page->ink, BUTTON("unzoom"),
                     _("Reset Zoom"));
  ember_svg_put_text(sink, page, right - 2.5 * page->style.font_size, page->title_y, page->ink,
                     BUTTON("search") " text-anchor=\"end\"", _("Search"));
  ember_svg_put_text(sink, page, right, page->title_y, page->ink,
                     BUTTON("ignorecase") " text-anchor=\"end\"", "Aa");
  ember_sink_put(sink, "\n<style");
  write_resource(sink, STYLE_PATH);
  ember_sink_put(sink, "</style>\n<script");
  write_settings(page, sink);
  write_resource(sink, SCRIPT_PATH);
  ember_sink_put(sink, "</script>\n");
}
