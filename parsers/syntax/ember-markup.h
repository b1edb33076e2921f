/* A pull reader for XML and HTML as tools really write them: tags need not match, and attributes
 * may hold a bare `<`. Scripts, styles, comments and declarations are passed over, so no DTD or
 * entity is ever loaded. */
#pragma once

#include "model/profile/ember-profile-builder.h"
#include "parsers/io/ember-input.h"

typedef struct _EmberMarkup EmberMarkup;

/* `tree_element`, which may be NULL, is the element whose nesting stands for a call stack. It is
 * bounded by the limit on stack depth instead of the one on nesting. */
EmberMarkup *ember_markup_new(EmberInput *input, const char *tree_element);
void ember_markup_free(EmberMarkup *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberMarkup, ember_markup_free)

/* Moves to the next tag or run of text. `<a/>` opens and then closes. */
gboolean ember_markup_next(EmberMarkup *self);

/* Whether the reader is at such a tag, in any case. A NULL `name` stands for any. */
gboolean ember_markup_opens(const EmberMarkup *self, const char *name);
gboolean ember_markup_closes(const EmberMarkup *self, const char *name);
/* Empty at a tag. Like attributes, it is decoded and holds until the reader moves. */
EmberText ember_markup_get_text(const EmberMarkup *self);

typedef struct {
  EmberText name;
  EmberText value;
} EmberAttribute;

const EmberAttribute *ember_markup_get_attributes(const EmberMarkup *self, guint *n_attributes);
/* Its `data` is NULL if the tag has no such attribute. */
EmberText ember_markup_get_attribute(const EmberMarkup *self, const char *name);

/* At an opening tag: all up to its closing tag as text, even what looks like a tag (`<init>`).
 * Empty if the file ends first. */
EmberText ember_markup_read_content(EmberMarkup *self);

guint64 ember_markup_get_line(const EmberMarkup *self);
/* How many tree elements are open. */
guint ember_markup_get_tree_depth(const EmberMarkup *self);

/* At the end: warns and returns TRUE if the document's first element was never closed. */
gboolean ember_markup_warn_if_cut(const EmberMarkup *self, EmberProfileBuilder *builder);

/* Whether `head` starts as markup, perhaps below a few other lines, and holds `mark`. */
gboolean ember_markup_sniff(EmberText head, const char *mark);
