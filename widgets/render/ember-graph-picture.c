/* Turns a layout's boxes into items: the frames, then the runs of narrow ones. */
#include "widgets/render/ember-graph-picture.h"

#include "widgets/render/ember-brief.h"
#include "widgets/render/ember-describe.h"

#include <math.h>

static EmberItem
get_item(const EmberBox *box)
{
  return (EmberItem){EMBER_ITEM_BOX, box->fill, box->x, box->y, box->width, .frame = box};
}

static const char *
get_name(const EmberLayout *layout, const EmberBox *box)
{
  return ember_branch_get_name(layout->scene.view_tree, box->branch, layout->style.raw_names);
}

static EmberColor
get_ink(const EmberStyle *style, EmberColor fill, EmberEmphasis emphasis)
{
  if (emphasis == EMBER_EMPHASIS_DIMMED && !style->high_contrast)
    return ember_color_get_faint_ink(fill);
  return ember_color_get_ink(fill);
}

void
ember_box_get_label(const EmberLayout *layout, const EmberBox *box, GString *label)
{
  EmberViewTree *view_tree = layout->scene.view_tree;
  if (box->n_folded) {
    g_autofree char *text = ember_describe_fold(view_tree, box->branch, box->n_folded, FALSE);
    g_string_assign(label, text);
  } else if (layout->style.raw_names) {
    g_string_assign(label, get_name(layout, box));
  } else {
    ember_function_get_brief(ember_view_tree_get_function(view_tree, box->branch), label);
  }
}

char *
ember_box_dup_share(const EmberLayout *layout, const EmberBox *box, EmberNumberStyle numbers)
{
  const EmberCallTree *tree = ember_view_tree_get_tree(layout->scene.view_tree);
  /* In a comparison it would be taken for the change. */
  if (tree->baseline || box->n_folded || box->branch->function == EMBER_ROOT)
    return NULL;
  return ember_describe_rough_share(
      box->branch->total, MAX(ember_call_tree_get_whole(tree), layout->scene.whole), numbers);
}

double
ember_box_get_handle_width(const EmberLayout *layout, const EmberBox *box)
{
  double width = round(layout->style.font_size * 1.1);
  return (box->n_folded || box->flags & EMBER_BOX_OPENS_FOLD) && box->width >= width * 1.4 ? width
                                                                                           : 0;
}

/* A plus or a minus, where no script moves the box from under it. Returns the room that it took. */
static double
add_handle(const EmberLayout *layout, const EmberBox *box, EmberColor ink, EmberDisplayList *list)
{
  double width = list->is_interactive ? 0 : ember_box_get_handle_width(layout, box);
  double arm = floor(list->style.font_size / 4);
  double x = round(box->x) + ember_display_list_get_inset(list) + arm + 1;
  double y = box->y + floor((list->style.row_height - 2) / 2);
  if (width > 0)
    ember_display_list_add_area(list, x - arm, y, 2 * arm + 1, 1, ink);
  if (width > 0 && box->n_folded)
    ember_display_list_add_area(list, x, y - arm, 1, 2 * arm + 1, ink);
  return width;
}

/* The fullest wording that fits whole: part of one would pass for a name. */
static void
get_fold_label(const EmberLayout *layout, const EmberBox *box, double room, EmberDisplayList *list,
               GString *label)
{
  for (int step = layout->style.raw_names ? 1 : 0; step < 3; step++) {
    g_autofree char *text =
        step < 2 ? ember_describe_fold(layout->scene.view_tree, box->branch, box->n_folded, !step)
                 : ember_format_number(box->n_folded, 0, list->numbers);
    if (ember_display_list_measure(list, text) <= room) {
      g_string_assign(label, text);
      return;
    }
  }
}

static void
add_compact_label(const EmberLayout *layout, const EmberBox *box, EmberDisplayList *list)
{
  EmberColor ink =
      get_ink(&list->style, box->fill, box->n_folded ? EMBER_EMPHASIS_DIMMED : box->emphasis);
  double inset = ember_display_list_get_inset(list);
  double handle = add_handle(layout, box, ink, list);
  double room = box->width - 1 - 1.5 * inset - handle;
  if (!ember_display_list_has_room(list, box->width - handle))
    return;

  g_autoptr(GString) label = g_string_new(NULL);
  if (box->n_folded) {
    get_fold_label(layout, box, room, list, label);
  } else if (list->style.raw_names) {
    ember_label_shorten_raw(label, get_name(layout, box), room, list->measure, list);
  } else {
    ember_box_get_label(layout, box, label);
    ember_label_cut(label, room, list->measure, list);
  }
  if (label->len == 0)
    return;

  double taken = ember_display_list_measure(list, label->str) + 1.5 * inset;
  g_autofree char *share = room - taken > list->style.font_size * 1.5 && !strstr(label->str, "…")
                               ? ember_box_dup_share(layout, box, list->numbers)
                               : NULL;
  if (share && taken + ember_display_list_measure(list, share) > room)
    g_clear_pointer(&share, g_free);
  /* An SVG cannot tell where the name ends. */
  if (share && list->is_interactive)
    g_string_append_printf(label, " %s", share);
  EmberItem item = {EMBER_ITEM_LABEL, ink, box->x + inset + handle, box->y, .text = label->str};
  list->add(list, &item);
  if (share && !list->is_interactive)
    list->add(list, &(EmberItem){EMBER_ITEM_LABEL,
                                 get_ink(&list->style, box->fill, EMBER_EMPHASIS_DIMMED),
                                 item.x + taken, box->y, .text = share});
}

static void
add_frame(const EmberLayout *layout, const EmberBox *box, EmberDisplayList *list)
{
  EmberItem item = get_item(box);
  list->add(list, &item);
  ember_display_list_add_border(list, &item);
  if (list->style.compact && box->width >= list->style.font_size && list->style.font_size > 0)
    add_compact_label(layout, box, list);
  else if (ember_display_list_has_room(list, box->width))
    ember_display_list_add_label(list, &item, get_ink(&list->style, box->fill, box->emphasis),
                                 get_name(layout, box));
}

/* Name and figures run along the whole row, so one ink must read on both bar and track. */
static void
add_bar(const EmberLayout *layout, const EmberBox *box, EmberDisplayList *list)
{
  double contrast = list->style.high_contrast ? 7 : 4.5;
  EmberItem item = get_item(box);
  EmberColor ink = get_ink(&list->style, box->fill, box->emphasis);
  if (ember_color_get_contrast(ink, list->theme->track) < 4.5)
    ink = list->theme->text;
  for (int step = 1; step <= 10 && ember_color_get_contrast(ink, item.color) < contrast; step++)
    item.color = ember_color_mix(box->fill, list->theme->track, step / 10.0);
  item.width = MAX(item.width, list->pixel);
  list->add(list, &item);
  ember_display_list_add_border(list, &item);

  item.width = layout->scene.width;
  if (!ember_display_list_has_room(list, item.width))
    return;
  g_autofree char *figures =
      ember_describe_figures(layout->scene.view_tree, box->branch, &list->style, list->numbers);
  ember_display_list_add_labels(list, &item, ink, get_name(layout, box), figures);
}

static void
add_run(const EmberBox *box, EmberDisplayList *list)
{
  /* What is itself too narrow to see would only swell a file. */
  if (list->is_interactive && box->width < list->style.min_width)
    return;
  EmberItem item = get_item(box);
  list->add(list, &item);
  if (list->is_interactive || !ember_display_list_has_room(list, box->width / 4))
    return;
  /* Only where it fits whole: part of it would pass for a name. */
  g_autofree char *text = ember_describe_run_length(box);
  if (ember_display_list_measure(list, text) <= box->width - list->style.font_size)
    ember_display_list_add_label(list, &item,
                                 get_ink(&list->style, box->fill, EMBER_EMPHASIS_DIMMED), text);
}

void
ember_layout_add_frames(const EmberLayout *layout, guint first, guint end, EmberDisplayList *list)
{
  for (const EmberBox *box = layout->boxes + first; box < layout->boxes + end; box++) {
    if (layout->is_list)
      add_bar(layout, box, list);
    else if (!box->n_merged)
      add_frame(layout, box, list);
  }
}

void
ember_layout_draw(const EmberLayout *layout, EmberDisplayList *list)
{
  ember_layout_draw_with(layout, ember_layout_add_frames, list);
}

void
ember_layout_draw_with(const EmberLayout *layout, EmberAddFramesFunc add_frames,
                       EmberDisplayList *list)
{
  const EmberBox *end = layout->boxes + layout->n_boxes;
  for (const EmberBox *box = layout->boxes; layout->is_list && box < end; box++)
    list->add(list,
              &(EmberItem){EMBER_ITEM_BOX, list->theme->track, 0, box->y, layout->scene.width});

  list->add(list, &(EmberItem){EMBER_ITEM_GROUP, .id = "frames"});
  add_frames(layout, 0, layout->n_boxes, list);
  list->add(list, &(EmberItem){EMBER_ITEM_END});

  list->add(list, &(EmberItem){EMBER_ITEM_GROUP, .id = "narrow"});
  for (const EmberBox *box = layout->boxes; box < end; box++) {
    if (box->n_merged)
      add_run(box, list);
  }
  list->add(list, &(EmberItem){EMBER_ITEM_END});

  /* A hit that no pixel would show takes one from a neighbour. */
  for (const EmberBox *box = layout->boxes; layout->scene.search && box < end; box++) {
    if (box->emphasis == EMBER_EMPHASIS_HIT && box->width < list->pixel && !layout->is_list)
      list->add(list, &(EmberItem){EMBER_ITEM_BOX, box->fill,
                                   MAX(box->x + box->width - list->pixel, 0), box->y, list->pixel});
  }
}
