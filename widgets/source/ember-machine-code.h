/* The instructions of the machine function that holds a frame, with their weights and lines.
 * Immutable and reference counted. */
#pragma once

#include "model/tree/ember-line-figures.h"
#include "parsers/io/ember-load-options.h"

/* An instruction has one of these for each function that it is inlined through, innermost first. */
typedef struct {
  guint32 instruction;
  guint32 line;
  const char *file;
} EmberCodeLine;

typedef struct {
  EmberCallTree *tree;
  char *title;   /* the function and its module */
  char *problem; /* why there are no instructions, or a doubt about them; or NULL */
  char *text;
  GArray *rows;                /* of EmberListingRow, one for each instruction */
  GArray *lines;               /* of EmberCodeLine, by instruction */
  guint32 *frame_instructions; /* per frame; EMBER_NONE for those that lie elsewhere */

  /*< private >*/
  GStringChunk *files;
} EmberMachineCode;

/* Blocks. `frame` has an address. `beside` (nullable) is the profile's folder. */
EmberMachineCode *ember_machine_code_new(EmberCallTree *tree, EmberFrameId frame,
                                         const EmberLoadOptions *options, const char *beside,
                                         GCancellable *cancellable);
EmberMachineCode *ember_machine_code_ref(EmberMachineCode *self);
void ember_machine_code_unref(EmberMachineCode *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberMachineCode, ember_machine_code_unref)
