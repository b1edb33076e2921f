/* Turns a layout's boxes into items: the frames, then the runs of narrow ones. */
#include "widgets/render/ember-graph-picture.h"

#include "widgets/render/ember-describe.h"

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

static void
add_frame(const EmberLayout *layout, const EmberBox *box, EmberDisplayList *list)
{
  EmberItem item = get_item(box);
  list->add(list, &item);
  ember_display_list_add_border(list, &item);
  if (ember_display_list_has_room(list, box->width))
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
ember_layout_draw(const EmberLayout *layout, EmberDisplayList *list)
{
  const EmberBox *end = layout->boxes + layout->n_boxes;
  for (const EmberBox *box = layout->boxes; layout->is_list && box < end; box++)
    list->add(list,
              &(EmberItem){EMBER_ITEM_BOX, list->theme->track, 0, box->y, layout->scene.width});

  list->add(list, &(EmberItem){EMBER_ITEM_GROUP, .id = "frames"});
  for (const EmberBox *box = layout->boxes; box < end; box++) {
    if (layout->is_list)
      add_bar(layout, box, list);
    else if (!box->n_merged)
      add_frame(layout, box, list);
  }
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
