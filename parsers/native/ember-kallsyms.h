/* The kernel's list of its symbols, as /proc/kallsyms gives it. */
#pragma once

#include <glib.h>

typedef struct _EmberKallsyms EmberKallsyms;

/* Takes `content`. */
EmberKallsyms *ember_kallsyms_new(GBytes *content);
void ember_kallsyms_free(EmberKallsyms *self);

/* Where one of the kernel's own symbols is; 0 if it is absent or the addresses are hidden. */
guint64 ember_kallsyms_find_name(const EmberKallsyms *self, const char *name);
/* The function at `address`, or NULL. `module` is the path or bracketed name of the loadable module
 * that it lies in, or NULL for the kernel itself. */
const char *ember_kallsyms_find(EmberKallsyms *self, guint64 address, const char *module);
