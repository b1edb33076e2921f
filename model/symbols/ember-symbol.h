/* What can be told from a function's name. */
#pragma once

#include "model/base/ember-absent.h"
#include "model/base/ember-text.h"
#include "model/symbols/ember-kind.h"

/* The readable form of a C++ or Rust symbol, or NULL if it is not mangled. */
char *ember_symbol_demangle(const char *symbol);

EmberKind ember_symbol_guess_kind(const char *name, const char *module, const char *file);

/* The Java package, C++ or Rust namespace, Go package or script file; NULL if it has none. */
char *ember_symbol_dup_package(const char *name, const char *file);

/* What stays the same across runs and across tools: the name without arguments, addresses,
 * generated numbers or a tool's own punctuation. Comparisons match functions by it. */
char *ember_symbol_dup_stable_name(const char *name);
/* The name with "…" for its addresses and generated numbers: a title for all that it matches. */
char *ember_symbol_dup_general_name(const char *name);
/* Where the arguments start, or NULL. A leading parenthesis, Go's receiver and C++'s unnamed
 * namespace are part of the name. */
const char *ember_symbol_find_arguments(const char *name);

/* Whether a root frame names a thread, as `java-11033` and `[pool-1 tid=7]` do. The ids are
 * EMBER_UNKNOWN where the name does not state them. */
gboolean ember_symbol_names_thread(const char *name, gint64 *pid, gint64 *tid);

/* The suffix that states `kind` in folded stacks, such as "_[k]"; "" if there is none. */
const char *ember_kind_get_suffix(EmberKind kind);
/* Translated, for legends and panels. */
const char *ember_kind_get_label(EmberKind kind);

/* "vmlinux", "vmlinux-6.1.0", "ext4.ko.zst"; but not a program such as "vmlinux-to-elf". */
gboolean ember_is_kernel_file(EmberText name);

/* The frame that stands for those which a picture left out. */
#define EMBER_OMITTED_FRAMES "[omitted frames]"
