/* The symbols of the kernel that a recording was made on. */
#pragma once

#include "parsers/native/ember-finder.h"

typedef struct {
  const char *build_id; /* these four may be NULL */
  const char *release;
  const char *kallsyms; /* the path of a copy that was made with the recording */
  /* The kernel moves at every boot. This symbol, such as "_text", was at `anchor_address`. */
  const char *anchor;
  guint64 anchor_address;
} EmberKernelId;

typedef struct _EmberKernel EmberKernel;

/* NULL, with the reason in `gap`, if they are not to be had. */
EmberKernel *ember_kernel_open(EmberFinder *finder, const EmberKernelId *id, EmberSymbolGap *gap);
void ember_kernel_free(EmberKernel *self);

/* The vmlinux that was found, or NULL. */
EmberBinary *ember_kernel_get_binary(EmberKernel *self);
/* What a recorded address in the kernel's own code is in that binary. */
guint64 ember_kernel_to_binary_address(EmberKernel *self, guint64 address);

/* The name at a recorded address, or NULL. `module` is the path or bracketed name of the loadable
 * module that it lies in, or NULL for the kernel itself. */
const char *ember_kernel_find(EmberKernel *self, guint64 address, const char *module);

gboolean ember_kernel_is_running(const char *release);
