/* From a function's registers and a copy of the stack to its caller's, on x86-64 and aarch64. */
#pragma once

#include "model/base/ember-text.h"

#include <elfutils/libdw.h>

#define EMBER_N_REGISTERS 32
#define EMBER_AARCH64_LINK_REGISTER 30

typedef struct {
  guint machine; /* EM_X86_64 or EM_AARCH64 */
  guint64 pc;
  gboolean is_return_address; /* `pc` follows a call, rather than being where it was stopped */
  guint64 registers[EMBER_N_REGISTERS]; /* by DWARF's numbers */
  guint32 known;                        /* a bit for each of them */
  guint64 stack_start;
  EmberText stack;
} EmberUnwindState;

/* How to get there from one address. Free it with g_free(). */
typedef struct _EmberUnwindRule EmberUnwindRule;

/* NULL if the tables do not cover `address`. The rule borrows from `cfi`, which may be NULL. */
EmberUnwindRule *ember_unwind_rule_new(Dwarf_CFI *cfi, guint machine, guint64 address);
/* Whether the return address is still in its register, as in a leaf function on aarch64. */
gboolean ember_unwind_rule_keeps_return_address(const EmberUnwindRule *self);

typedef enum {
  EMBER_UNWIND_CALLER,    /* the state is now the caller's */
  EMBER_UNWIND_OUTERMOST, /* there is none */
  EMBER_UNWIND_CUT,       /* it lies beyond the copy of the stack */
  EMBER_UNWIND_LOST,
} EmberUnwindResult;

/* With a NULL `rule`, follows the frame pointer. */
EmberUnwindResult ember_unwind_step(EmberUnwindState *state, const EmberUnwindRule *rule);

guint ember_unwind_get_stack_register(guint machine);
/* Without the signature that pointer authentication puts in its upper bits. */
guint64 ember_unwind_strip_address(guint machine, guint64 address);
