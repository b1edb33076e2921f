/* The graph's frames as SVG, with what its script and a reader need to know of each. */
#include "app/export/ember-graph-svg.h"

#include "app/export/ember-graph-content.h"
#include "app/export/ember-graph-record.h"
#include "app/export/ember-name-attributes.h"
#include "app/export/export-resources.h"
#include "model/base/ember-parallel.h"
#include "model/tree/ember-changes.h"
#include "model/tree/ember-function-table.h"
#include "widgets/render/ember-describe.h"
#include "widgets/render/ember-graph-picture.h"

#include <glib/gi18n.h>

#define SCRIPT_PATH "/org/emberscope/Emberscope/export/flame-graph.js"
#define STYLE_PATH "/org/emberscope/Emberscope/export/flame-graph.css"
/* Two threads share so many boxes at a time, which bounds the text that is held. The one that also
 * writes the text out takes fewer. */
#define BOXES_PER_ROUND 4096
#define OWN_BOXES 1792

typedef struct {
  EmberSvg svg;
  const EmberPage *page;
  /* The frames that a reader gets. A compact picture has these hidden, beside those that it shows.
   */
  const EmberLayout *recorded;
  EmberGraphRecord *record;
  gboolean is_recording;
  gboolean shows_labels; /* of a compact picture */
  GHashTable *figures;   /* weight → words */
} Writer;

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
    return ember_describe_figures(layout->scene.view_tree, branch, &page->style,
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
open_box(EmberSvg *svg, const EmberItem *item, gint64 width)
{
  /* Under other names, what is only shown is passed over by readers. */
  gboolean is_recording = ((Writer *)svg)->is_recording;
  ember_svg_open_rect(svg, item);
  ember_svg_put_integer(svg->sink, is_recording ? "fg:x" : "ember:x", item->frame->branch->offset);
  ember_svg_put_integer(svg->sink, is_recording ? "fg:w" : "ember:w", width);
  ember_svg_put_integer(svg->sink, is_recording ? "ember:depth" : "ember:level",
                        item->frame->branch->depth);
}

/* What the script needs to label a box of a compact picture again. */
static void
write_label(const EmberLayout *layout, const EmberBox *box, EmberSink *sink)
{
  g_autoptr(GString) label = g_string_new(NULL);
  g_autofree char *share = ember_box_dup_share(layout, box, EMBER_NUMBERS_ENGLISH);
  ember_box_get_label(layout, box, label);
  ember_svg_put_attribute(sink, "ember:brief", label->str);
  if (share)
    ember_svg_put_attribute(sink, "ember:share", share);
  if (box->n_folded)
    ember_svg_put_integer(sink, "ember:folded", box->n_folded);
}

static void
write_box(Writer *writer, const EmberItem *item, const char *stated_name)
{
  const EmberPage *page = writer->page;
  const EmberBranch *branch = item->frame->branch;
  EmberSink *sink = writer->svg.sink;
  EmberViewTree *view_tree = get_layout(page)->scene.view_tree;
  gint64 total = widen_root(page, branch, branch->total);
  gint64 width = widen_root(page, branch, branch->width);
  open_box(&writer->svg, item, width);
  if (total != width)
    ember_svg_put_integer(sink, "ember:total", total);
  if (writer->is_recording)
    ember_graph_record_write(writer->record, item->frame, sink);
  if (writer->shows_labels)
    write_label(get_layout(page), item->frame, sink);
  if (stated_name)
    ember_svg_put_attribute(sink, "ember:name", stated_name);
  if (item->frame->emphasis != EMBER_EMPHASIS_NORMAL)
    ember_svg_put_color(sink, "ember:fill", ember_color_of_branch(&page->style, view_tree, branch));
  ember_sink_put(sink, "/>");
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

/* A box leads to its branch, that to its function and that to its name, each a wait for memory. */
G_ALWAYS_INLINE static inline void
prefetch_after(const EmberPage *page, const EmberLayout *layout, const EmberBox *box)
{
  const EmberFunction *functions = page->tree->profile->functions;
  if (box - layout->boxes + 6 >= layout->n_boxes)
    return;
  __builtin_prefetch(box[6].branch);
  __builtin_prefetch(&functions[box[4].branch->function]);
  __builtin_prefetch(functions[box[2].branch->function].name);
}

static void
write_frame(EmberSvg *svg, const EmberItem *item)
{
  Writer *writer = (Writer *)svg;
  const EmberPage *page = writer->page;
  const EmberBox *box = item->frame;
  EmberSink *sink = svg->sink;
  if (box->n_merged) {
    const EmberBranch *last = box->branch + box->n_merged - 1;
    open_box(svg, item, last->offset + last->width - box->branch->offset);
    ember_sink_put(sink, "/>");
    return;
  }

  prefetch_after(page, writer->is_recording ? writer->recorded : get_layout(page), box);
  EmberViewTree *view_tree = get_layout(page)->scene.view_tree;
  const char *name = ember_branch_get_name(view_tree, box->branch, page->style.raw_names);
  g_autofree char *fold =
      box->n_folded ? ember_describe_fold(view_tree, box->branch, box->n_folded, TRUE) : NULL;
  name = fold ? fold : name;
  const EmberNameAttributes *extra =
      fold ? NULL
           : ember_name_attributes_find(page->options->name_attributes,
                                        ember_view_tree_get_function(view_tree, box->branch),
                                        box->branch->stated_kind);
  const char *own_title = extra ? extra->title : NULL;
  gboolean is_link = extra && extra->is_link;
  const char *figures = get_figures(page, box->branch, writer->figures);

  ember_sink_put(sink, is_link ? "<a" : "<g");
  for (guint i = 0; extra && i < extra->names->len; i++)
    ember_svg_put_attribute(sink, extra->names->pdata[i], extra->values->pdata[i]);
  ember_sink_put(sink, ">");
  if (own_title)
    ember_svg_put_title(sink, own_title);
  else
    write_title(sink, name, figures);
  gboolean title_tells_name = !own_title && !get_layout(page)->is_list && !strchr(figures, '(');
  write_box(writer, item, title_tells_name ? NULL : name);
  svg->end_tag = is_link ? "</a>" : "</g>";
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
is_partial(const EmberPage *page, const EmberLayout *layout)
{
  const EmberGraphContent *content = page->content;
  for (guint i = 0; i < layout->n_boxes; i++)
    if (layout->boxes[i].n_merged)
      return TRUE;
  return content->is_cut || ember_call_tree_omits_frames(page->tree) || layout->is_list ||
         page->options->state.zoom ||
         page->options->state.viewport.right > page->options->state.viewport.left;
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
}

static void
write_settings(const EmberPage *page, const EmberLayout *recorded, EmberSink *sink)
{
  const EmberExportOptions *options = page->options;
  write_view(page, sink);
  ember_svg_put_attribute(sink, "data-partial", is_partial(page, recorded) ? "true" : "");
  ember_svg_put_length(sink, "data-font-size", page->style.font_size);
  ember_svg_put_length(sink, "data-letter-width", page->style.font_size * options->font_width);
  ember_svg_put_attribute(sink, "data-raw-names", page->style.raw_names ? "true" : "");
  ember_svg_put_color(sink, "data-hit", ember_color_of_hits(&page->style));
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
static void
write_button(Writer *writer, const char *id, double x, EmberAnchor anchor, const char *text)
{
  EmberItem item = {EMBER_ITEM_TEXT, writer->page->ink, x, writer->page->title_y, .text = text,
                    .id = id,        .anchor = anchor};
  ember_svg_put_text(&writer->svg, &item, " role=\"button\" tabindex=\"0\" display=\"none\"");
}

static gboolean
hides_frames(const EmberLayout *layout)
{
  for (guint i = 0; layout->style.compact && i < layout->n_boxes; i++)
    if (layout->boxes[i].n_merged || layout->boxes[i].n_folded)
      return TRUE;
  return FALSE;
}

static void
write_hidden_record(Writer *writer)
{
  const EmberLayout *layout = writer->recorded;
  EmberDisplayList *list = &writer->svg.list;
  writer->is_recording = TRUE;
  writer->shows_labels = FALSE;
  ember_sink_put(writer->svg.sink, "\n<g id=\"record\" display=\"none\">");
  for (const EmberBox *box = layout->boxes; box < layout->boxes + layout->n_boxes; box++)
    if (!box->n_merged)
      list->add(list,
                &(EmberItem){EMBER_ITEM_BOX, box->fill, box->x, box->y, box->width, .frame = box});
  list->add(list, &(EmberItem){EMBER_ITEM_END});
}

static GHashTable *
new_figures(void)
{
  return g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free);
}

typedef struct {
  Writer writer;
  const EmberLayout *layout;
  guint first;
  guint end;
} Turn;

static gpointer
take_turn(gpointer data)
{
  Turn *turn = data;
  ember_layout_add_frames(turn->layout, turn->first, turn->end, &turn->writer.svg.list);
  return NULL;
}

static void
close_frame(EmberSvg *svg)
{
  if (svg->end_tag)
    ember_sink_put(svg->sink, g_steal_pointer(&svg->end_tag));
}

/* The other thread takes its next turn while this one writes out its last. */
static void
add_frames_in_turns(const EmberLayout *layout, guint first, guint end, EmberDisplayList *list)
{
  Writer *writer = (Writer *)list;
  g_autoptr(GHashTable) figures = new_figures();
  Turn other = {*writer, layout};
  EmberSink *finished = NULL;
  other.writer.figures = figures;

  for (; end - first >= BOXES_PER_ROUND; first = other.end) {
    other.first = first + OWN_BOXES;
    other.end = first + BOXES_PER_ROUND;
    other.writer.svg.sink = ember_sink_fork(writer->svg.sink);
    EmberTask task = ember_task_start(take_turn, &other, TRUE);
    if (finished)
      ember_sink_join(writer->svg.sink, finished);
    ember_layout_add_frames(layout, first, other.first, list);
    ember_task_finish(&task);
    close_frame(&writer->svg);
    close_frame(&other.writer.svg);
    finished = other.writer.svg.sink;
  }
  if (finished)
    ember_sink_join(writer->svg.sink, finished);
  ember_layout_add_frames(layout, first, end, list);
}

/* Other pictures word or colour their boxes from figures that are worked out when first asked for,
 * so one thread writes those. */
static void
draw_graph(const EmberPage *page, EmberDisplayList *list)
{
  const EmberLayout *layout = get_layout(page);
  gboolean is_plain = !layout->is_list && !page->style.compact && !page->tree->baseline &&
                      !page->search && !page->options->state.zoom;
  ember_layout_draw_with(layout, is_plain ? add_frames_in_turns : ember_layout_add_frames, list);
}

void
ember_graph_write_svg(const EmberPage *page, const EmberSvg *svg)
{
  const EmberGraphContent *content = page->content;
  g_autoptr(GHashTable) figures = new_figures();
  g_autoptr(EmberLayout) classic =
      hides_frames(get_layout(page)) ? ember_graph_content_lay_out_classic(page) : NULL;
  const EmberLayout *recorded = classic ? classic : get_layout(page);
  g_autoptr(EmberGraphRecord) record = ember_graph_record_new(recorded, content->table);
  Writer writer = {*svg,   page,     recorded,
                   record, !classic, page->style.compact && !get_layout(page)->is_list,
                   figures};
  EmberSink *sink = svg->sink;
  writer.svg.write_frame = write_frame;
  ember_page_draw_with(page, draw_graph, &writer.svg.list);
  if (classic)
    write_hidden_record(&writer);

  double right = page->width - EMBER_PAGE_MARGIN;
  write_button(&writer, "unzoom", EMBER_PAGE_MARGIN, EMBER_ANCHOR_START, _("Reset Zoom"));
  write_button(&writer, "search", right - 2.5 * page->style.font_size, EMBER_ANCHOR_END,
               _("Search"));
  write_button(&writer, "ignorecase", right, EMBER_ANCHOR_END, "Aa");
  ember_sink_put(sink, "\n<style");
  write_resource(sink, STYLE_PATH);
  ember_sink_put(sink, "</style>\n<script");
  write_settings(page, recorded, sink);
  write_resource(sink, SCRIPT_PATH);
  ember_sink_put(sink, "</script>");
}
