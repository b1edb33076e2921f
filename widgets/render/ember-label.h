/* Names shortened to fit, from the least telling end: arguments go first, then template arguments,
 * then packages, which leaves `Class.method`. A path keeps its base name. */
#pragma once

#include "model/base/ember-text.h"

/* What follows this in a name tells it from others, and outlasts the class. */
#define EMBER_LABEL_JOINT " · "

/* The width of `text`, which is valid UTF-8, in the caller's unit. */
typedef double (*EmberMeasureFunc)(EmberText text, gpointer data);

/* Replaces the contents of `label` with the fullest form of `name` that is at most `width` wide,
 * or with nothing if no useful form is. A JVM's `Lpkg/Class;::method` reads `pkg/Class.method`
 * whatever the width. Stays cheap however long the name. */
void ember_label_shorten(GString *label, const char *name, double width, EmberMeasureFunc measure,
                         gpointer data);
/* The same for raw names, which keep their spelling. */
void ember_label_shorten_raw(GString *label, const char *symbol, double width,
                             EmberMeasureFunc measure, gpointer data);
/* The shortest form that is still whole: `Class.method`, with no generated numbers. */
void ember_label_strip(GString *label, const char *name);
/* Cuts such a form to `width`: to its method, then to the start of that, but never to a stub. */
void ember_label_cut(GString *label, double width, EmberMeasureFunc measure, gpointer data);
/* `text`, or its first `most` characters and an ellipsis. */
char *ember_cut_text(const char *text, guint most);

/* A measure for fonts that are not at hand. `data` points to a double, the width of an average
 * character; wide characters count twice. */
double ember_measure_by_average(EmberText text, gpointer data);
