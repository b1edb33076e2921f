/* What to export and how it should look. The dialog and the commands fill in the same options. */
#pragma once

#include "model/session/ember-view-state.h"
#include "model/tree/ember-view-tree.h"

typedef enum {
  EMBER_EXPORT_SVG,
  EMBER_EXPORT_PNG,
  EMBER_EXPORT_PDF,
  EMBER_EXPORT_FOLDED,
  EMBER_EXPORT_PPROF,
  EMBER_EXPORT_SPEEDSCOPE,
  EMBER_N_EXPORT_FORMATS,
} EmberExportFormat;

typedef struct {
  const char *id;         /* for --to */
  const char *name;       /* for people; marked with N_() */
  const char *endings[6]; /* of file names, the usual one first; NULL-terminated */
  const char *mime_type;
  gboolean is_picture;
  gboolean is_binary;
} EmberExportFormatInfo;

const EmberExportFormatInfo *ember_export_format_get_info(EmberExportFormat format);
/* By the name's ending. FALSE if no format has it. */
gboolean ember_export_format_for_name(const char *file_name, EmberExportFormat *format);

/* The words for EmberGrouping in files. NULL-terminated. */
extern const char *const ember_grouping_words[];

#define EMBER_EXPORT_MIN_WIDTH 64
#define EMBER_EXPORT_MAX_SIZE 4000000

/* Owns its strings, each of which may be NULL for the default, and its tables. */
typedef struct {
  EmberExportFormat format;
  gboolean saves;           /* a .ember file instead, which is not made from a tree */
  gboolean has_source_text; /* in that */
  char *output;             /* as a command line names it */

  /* Data formats keep only the stacks of its zoom. Its style's `font_family`, `fixed_colors` and
   * `min_width` are ignored for the fields below. */
  EmberViewState state;
  char *font_family;
  GHashTable *fixed_colors;
  double min_width; /* negative for what suits the format */
  gboolean min_width_is_percent;

  guint width;
  guint height; /* 0 to fit; otherwise the rows furthest from the root may be cut off */
  double scale; /* a PNG's pixels to a unit of width */
  char *title;
  char *subtitle;
  char *source_name; /* what the profile, and the baseline if it has its own, were read from */
  char *baseline_name;
  guint64 max_memory;

  /* The rest of flamegraph.pl's options. */
  gboolean has_background;
  EmberColor background[2]; /* from the top to the bottom */
  double font_width;        /* of an average character, as a share of the font's size */
  char *count_name;
  char *name_type;
  char *notes;
  char *encoding; /* one that keeps ASCII as it is */
  double total;   /* in the metric's unit; 0 for the tree's own */
  double factor;
  gboolean keeps_palette;
  char *name_attributes_path;
  GHashTable *name_attributes; /* see ember-name-attributes.h */
} EmberExportOptions;

/* An SVG of the whole graph, 1200 wide, in the default style. */
EmberExportOptions *ember_export_options_new(void);
void ember_export_options_free(EmberExportOptions *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberExportOptions, ember_export_options_free)

/* For `source_name`: the files' names without their folders. A NULL file is standard input. */
char *ember_export_name_files(GFile *const *files, guint n_files);
