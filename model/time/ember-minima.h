/* An array with the minima of its blocks stacked on top, for searches in logarithmic time. */
#pragma once

#include <glib.h>

typedef struct _EmberMinima EmberMinima;

/* Takes `values`. */
EmberMinima *ember_minima_new(guint32 *values, gsize length);
void ember_minima_free(EmberMinima *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberMinima, ember_minima_free)

guint32 ember_minima_get(const EmberMinima *self, gsize index);
/* The least in [from, to), or G_MAXUINT32 if that is empty. */
guint32 ember_minima_get_least(const EmberMinima *self, gsize from, gsize to);
/* The first or last index in [from, to) whose value is under `bound`; `to` if there is none. */
gsize ember_minima_find_first(const EmberMinima *self, gsize from, gsize to, guint32 bound);
gsize ember_minima_find_last(const EmberMinima *self, gsize from, gsize to, guint32 bound);
