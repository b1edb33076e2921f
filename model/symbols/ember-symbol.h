/* What can be told from a function's name. */
#pragma once

#include "model/base/ember-absent.h"
#include "model/base/ember-text.h"
#include "model/symbols/ember-kind.h"

/* The readable form of a C++ or Rust symbol, or NULL if it is not mangled. */
char *ember_symbol_demangle(const char *symbol);
/* The same without its return type and parameters, as perf shows it. */
char *ember_symbol_demangle_name(const char *symbol);

EmberKind ember_symbol_guess_kind(const char *name, const char *module, const char *file);

/* The Java package, C++ or Rust namespace, Go package or script file; NULL if it has none. */
char *ember_symbol_dup_package(const char *name, const char *file);

/* What stays the same across runs and across tools: the name without arguments, addresses,
 * generated numbers or a tool's own punctuation. Comparisons match functions by it. */
char *ember_symbol_dup_stable_name(const char *name);
/* The name with "…" for its addresses and generated numbers: a title for all that it matches. */
char *ember_symbol_dup_general_name(const char *name);

/* Parentheses that belong to a name. Tools whose rules we follow differ on them. */
typedef enum {
  EMBER_NAME_PLAIN = 0,
  EMBER_NAME_RECEIVER = 1 << 0, /* Go's `pkg.(*T).Run`, or at the very start */
  EMBER_NAME_OPERATOR = 1 << 1, /* C++'s `operator()` */
} EmberNameParts;

/* What comes before the arguments. `(anonymous namespace)` is always part of the name. */
EmberText ember_symbol_strip_arguments(EmberText name, EmberNameParts kept);
/* Where they start in a name that keeps its receiver, or NULL. */
const char *ember_symbol_find_arguments(const char *name);

/* Whether it stands in for a symbol: `0x7f3a`, `libc.so.6+0xfc26f`, `[libz.so.1]`, `[unknown]`. */
gboolean ember_symbol_is_unresolved(const char *name);

/* Whether a root frame names a thread, as `java-11033` and `[pool-1 tid=7]` do. The ids are
 * EMBER_UNKNOWN where the name does not state them. */
gboolean ember_symbol_names_thread(const char *name, gint64 *pid, gint64 *tid);

/* The suffix that states `kind` in folded stacks, such as "_[k]"; "" if there is none. */
const char *ember_kind_get_suffix(EmberKind kind);
/* Translated, for legends and panels. */
const char *ember_kind_get_label(EmberKind kind);

/* Some names mean the kernel only when one tool prints them: `[ext4]`, or `unix`. */
typedef enum {
  EMBER_MODULES_OF_ANY,
  EMBER_MODULES_OF_PERF,
  EMBER_MODULES_OF_DTRACE,
} EmberModuleNaming;

gboolean ember_is_kernel_module(EmberText module, EmberModuleNaming naming);

/* The frame that stands for those which a picture left out. */
#define EMBER_OMITTED_FRAMES "[omitted frames]"
