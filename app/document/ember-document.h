/* A tab without its widgets: loads a source into an analysis, again when its files change, and a
 * baseline beside it.
 *
 * Property: "loading". Signals: "changed", after anything that a getter reports, and "problem"
 * (const char *message), when something fails while the last good view stays; "offer"
 * (GHashTable of EmberProfile by path), when an archive has several profiles. */
#pragma once

#include "app/sources/ember-source.h"
#include "model/session/ember-analysis.h"

#define EMBER_TYPE_DOCUMENT (ember_document_get_type())
G_DECLARE_FINAL_TYPE(EmberDocument, ember_document, EMBER, DOCUMENT, GObject)

/* Starts loading. */
EmberDocument *ember_document_new(EmberSource *source);

EmberSource *ember_document_get_source(EmberDocument *self);
EmberAnalysis *ember_document_get_analysis(EmberDocument *self);
/* NULL unless the profile or its baseline is loading. */
EmberProgress *ember_document_get_progress(EmberDocument *self);
/* Why the last load failed, or NULL. A profile from before may still be shown. */
const GError *ember_document_get_error(EmberDocument *self);
/* "2,607 samples · 12 threads", or NULL without a tree. */
char *ember_document_dup_summary(EmberDocument *self);

gboolean ember_document_can_reload(EmberDocument *self);
void ember_document_reload(EmberDocument *self);
/* A reload does not put an unfinished file in the place of a whole one, unless asked to. */
gboolean ember_document_holds_unfinished(EmberDocument *self);
void ember_document_show_unfinished(EmberDocument *self);
/* A source that can stop keeps what has arrived. */
void ember_document_cancel(EmberDocument *self);
/* Reads the profile again, the other way round. */
void ember_document_reverse_stacks(EmberDocument *self);
/* Reads it again, with symbols also from `folder` or, if that is NULL, from debuginfod. */
void ember_document_find_symbols(EmberDocument *self, const char *folder);
/* Shows one of the profiles that were offered, instead of all. */
void ember_document_choose_entry(EmberDocument *self, const char *path, EmberProfile *profile);

/* Takes `baseline`; NULL ends the comparison. */
void ember_document_compare(EmberDocument *self, EmberSource *baseline);
void ember_document_compare_with_document(EmberDocument *self, EmberDocument *baseline);
/* Compares with the baseline that the profile was saved with, if it has one and is not asked for
 * whole. One that is loading will still take its place. */
void ember_document_compare_with_saved(EmberDocument *self);
gboolean ember_document_compares_with_saved(EmberDocument *self);
/* Where the baseline of the tree that is shown came from, or NULL. */
EmberSource *ember_document_get_baseline(EmberDocument *self);
