/* libdw runs a function's unwinding program from its start for every question. Its answers for an
 * address are boiled down to a rule here, which callers keep. */
#include "parsers/native/ember-unwind.h"

#include <dwarf.h>
#include <stdlib.h>

#define X86_N_REGISTERS 17
#define X86_FRAME_POINTER 6
#define X86_STACK_POINTER 7
#define AARCH64_FRAME_POINTER 29
#define AARCH64_STACK_POINTER 31
#define MOST_OPERANDS 16
/* A frame pointer further up than a whole stack is some other value. */
#define LARGEST_STACK (8 * 1024 * 1024)

/* Where a register was saved. */
typedef struct {
  guint8 number;
  guint8 form;
  guint32 n_ops; /* 0 if `form` and `offset` say it all */
  union {
    guint64 offset;
    const Dwarf_Op *ops;
  };
} Saved;

struct _EmberUnwindRule {
  Dwarf_Op frame_op; /* the usual register and offset, unless there are `frame_ops` */
  const Dwarf_Op *frame_ops;
  guint32 n_frame_ops;
  guint8 return_register;
  guint8 is_signal;
  guint8 is_outermost;
  guint8 n_saved;
  Saved saved[];
};

/* The few forms that libdw builds in the caller's memory, which cannot be kept. */
enum {
  IN_MEMORY,
  AS_VALUE,
  IN_REGISTER,
};

guint
ember_unwind_get_stack_register(guint machine)
{
  return machine == EM_X86_64 ? X86_STACK_POINTER : AARCH64_STACK_POINTER;
}

guint64
ember_unwind_strip_address(guint machine, guint64 address)
{
  return machine == EM_AARCH64 ? address & G_GUINT64_CONSTANT(0xffffffffffff) : address;
}

/* Rules */

static Saved
summarize(guint number, const Dwarf_Op *ops, size_t n_ops)
{
  Saved saved = {number, IN_MEMORY};

  for (size_t i = 0; i < n_ops; i++) {
    if (ops[i].atom == DW_OP_plus_uconst || ops[i].atom == DW_OP_regx)
      saved.offset = ops[i].number;
    if (ops[i].atom == DW_OP_regx || ops[i].atom == DW_OP_stack_value)
      saved.form = ops[i].atom == DW_OP_regx ? IN_REGISTER : AS_VALUE;
  }
  return saved;
}

static EmberUnwindRule *
read_rule(Dwarf_Frame *frame, guint machine)
{
  guint n_registers = machine == EM_X86_64 ? X86_N_REGISTERS : EMBER_N_REGISTERS;
  Saved saved[EMBER_N_REGISTERS];
  EmberUnwindRule rule = {0};
  EmberUnwindRule *self;
  bool is_signal = false;
  int return_register = dwarf_frame_info(frame, NULL, NULL, &is_signal);
  Dwarf_Op *ops;
  size_t n_ops;

  if ((guint)return_register >= n_registers || dwarf_frame_cfa(frame, &ops, &n_ops) != 0 ||
      n_ops == 0)
    return NULL;
  rule = (EmberUnwindRule){ops[0], n_ops > 1 ? ops : NULL, n_ops, return_register, is_signal};
  for (guint i = 0; i < n_registers; i++) {
    Dwarf_Op own[3];

    if (dwarf_frame_register(frame, (int)i, own, &ops, &n_ops) != 0)
      return NULL;
    /* libdw calls some registers undefined that are merely not mentioned, so only this one counts.
     */
    if (n_ops == 0)
      rule.is_outermost |= ops && i == rule.return_register;
    else
      saved[rule.n_saved++] =
          ops == own ? summarize(i, ops, n_ops) : (Saved){i, .n_ops = n_ops, .ops = ops};
  }
  self = g_malloc(sizeof rule + rule.n_saved * sizeof(Saved));
  *self = rule;
  memcpy(self->saved, saved, rule.n_saved * sizeof(Saved));
  return self;
}

EmberUnwindRule *
ember_unwind_rule_new(Dwarf_CFI *cfi, guint machine, guint64 address)
{
  Dwarf_Frame *frame;
  EmberUnwindRule *self;

  if (!cfi || dwarf_cfi_addrframe(cfi, address, &frame) != 0)
    return NULL;
  self = read_rule(frame, machine);
  free(frame);
  return self;
}

gboolean
ember_unwind_rule_keeps_return_address(const EmberUnwindRule *self)
{
  for (guint i = 0; i < self->n_saved; i++) {
    if (self->saved[i].number == self->return_register)
      return FALSE;
  }
  return !self->is_outermost;
}

/* Expressions */

typedef struct {
  const EmberUnwindState *state;
  guint64 frame_address;
  gboolean has_failed;
  gboolean is_cut;
} Machine;

static guint64
read_register(Machine *self, guint64 number)
{
  if (number < EMBER_N_REGISTERS && self->state->known >> number & 1)
    return self->state->registers[number];
  self->has_failed = TRUE;
  return 0;
}

static guint64
read_stack(Machine *self, guint64 address)
{
  EmberText stack = self->state->stack;
  guint64 at = address - self->state->stack_start;
  guint64 value;

  if (at < stack.length && stack.length - at >= sizeof value) {
    memcpy(&value, stack.data + at, sizeof value);
    return value;
  }
  self->is_cut |= !self->has_failed && at < LARGEST_STACK;
  self->has_failed = TRUE;
  return 0;
}

static gboolean
apply_operator(guint atom, guint64 *a, guint64 b)
{
  switch (atom) {
  case DW_OP_plus:
    *a += b;
    return TRUE;
  case DW_OP_minus:
    *a -= b;
    return TRUE;
  case DW_OP_mul:
    *a *= b;
    return TRUE;
  case DW_OP_and:
    *a &= b;
    return TRUE;
  case DW_OP_or:
    *a |= b;
    return TRUE;
  case DW_OP_shl:
    *a = b < 64 ? *a << b : 0;
    return TRUE;
  case DW_OP_shr:
    *a = b < 64 ? *a >> b : 0;
    return TRUE;
  case DW_OP_ge:
    *a = (gint64)*a >= (gint64)b;
    return TRUE;
  case DW_OP_drop:
    return TRUE;
  default:
    return FALSE;
  }
}

static gboolean
get_operand(Machine *self, const Dwarf_Op *op, guint64 *value)
{
  if (op->atom == DW_OP_bregx)
    *value = read_register(self, op->number) + op->number2;
  else if (op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31)
    *value = read_register(self, op->atom - DW_OP_breg0) + op->number;
  else if (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31)
    *value = op->atom - DW_OP_lit0;
  else if (op->atom >= DW_OP_const1u && op->atom <= DW_OP_consts)
    *value = op->number;
  else if (op->atom == DW_OP_call_frame_cfa)
    *value = self->frame_address;
  else
    return FALSE;
  return TRUE;
}

/* Knows what compilers, linkers and hand-written assembly use in these tables: no branches. */
static guint64
evaluate(Machine *self, const Dwarf_Op *ops, guint n_ops)
{
  guint64 stack[MOST_OPERANDS];
  guint depth = 0;

  for (const Dwarf_Op *op = ops; op < ops + n_ops && !self->has_failed; op++) {
    if (depth < MOST_OPERANDS && get_operand(self, op, &stack[depth]))
      depth++;
    else if (depth > 0 && op->atom == DW_OP_plus_uconst)
      stack[depth - 1] += op->number;
    else if (depth > 0 && op->atom == DW_OP_deref)
      stack[depth - 1] = read_stack(self, stack[depth - 1]);
    else if (depth > 1 && apply_operator(op->atom, &stack[depth - 2], stack[depth - 1]))
      depth--;
    else if (op->atom != DW_OP_stack_value)
      self->has_failed = TRUE;
  }
  self->has_failed |= depth == 0;
  return depth ? stack[depth - 1] : 0;
}

static guint64
restore(Machine *self, const Saved *saved)
{
  guint64 value;

  if (saved->n_ops) {
    value = evaluate(self, saved->ops, saved->n_ops);
    return saved->ops[saved->n_ops - 1].atom == DW_OP_stack_value ? value : read_stack(self, value);
  }
  if (saved->form == IN_REGISTER)
    return read_register(self, saved->offset);
  value = self->frame_address + saved->offset;
  if (saved->form == AS_VALUE)
    return value;
  /* An epilogue's tables still point at what it has already popped, below the copy. */
  return value < self->state->stack_start ? read_register(self, saved->number)
                                          : read_stack(self, value);
}

/* Stepping */

static void
set_register(EmberUnwindState *state, guint number, guint64 value)
{
  state->registers[number] = value;
  state->known |= 1u << number;
}

static EmberUnwindResult
explain_failure(const Machine *machine)
{
  return machine->is_cut ? EMBER_UNWIND_CUT : EMBER_UNWIND_LOST;
}

static EmberUnwindResult
follow_frame_pointer(EmberUnwindState *state)
{
  guint frame_register = state->machine == EM_X86_64 ? X86_FRAME_POINTER : AARCH64_FRAME_POINTER;
  guint stack_register = ember_unwind_get_stack_register(state->machine);
  Machine machine = {state};
  guint64 frame = read_register(&machine, frame_register);
  guint64 outer_frame, pc;

  if (frame == 0 && !machine.has_failed)
    return EMBER_UNWIND_OUTERMOST;
  if (frame < read_register(&machine, stack_register) || frame % 8 != 0)
    return EMBER_UNWIND_LOST;
  outer_frame = read_stack(&machine, frame);
  pc = read_stack(&machine, frame + 8);
  if (machine.has_failed)
    return explain_failure(&machine);
  state->known = 0;
  set_register(state, frame_register, outer_frame);
  set_register(state, stack_register, frame + 16);
  state->pc = pc;
  state->is_return_address = TRUE;
  return EMBER_UNWIND_CALLER;
}

static EmberUnwindResult
follow_rule(EmberUnwindState *state, const EmberUnwindRule *rule)
{
  guint stack_register = ember_unwind_get_stack_register(state->machine);
  guint64 old_stack = state->registers[stack_register];
  guint64 values[EMBER_N_REGISTERS];
  guint32 lost = 0;
  Machine machine = {state};
  guint64 frame_address =
      evaluate(&machine, rule->frame_ops ? rule->frame_ops : &rule->frame_op, rule->n_frame_ops);

  if (machine.has_failed)
    return explain_failure(&machine);
  for (guint i = 0; i < rule->n_saved; i++) {
    machine = (Machine){state, frame_address};
    values[i] = restore(&machine, &rule->saved[i]);
    if (machine.has_failed && rule->saved[i].number == rule->return_register)
      return explain_failure(&machine);
    lost |= (guint32)machine.has_failed << rule->saved[i].number;
  }
  set_register(state, stack_register, frame_address);
  for (guint i = 0; i < rule->n_saved; i++)
    set_register(state, rule->saved[i].number, values[i]);
  state->known &= ~lost;
  if (!(state->known >> rule->return_register & 1))
    return EMBER_UNWIND_LOST;
  /* Only a function that has called nothing can be without a frame. A signal may change stacks. */
  if (!rule->is_signal &&
      (state->registers[stack_register] < old_stack ||
       (state->registers[stack_register] == old_stack && state->is_return_address)))
    return EMBER_UNWIND_LOST;
  state->pc = state->registers[rule->return_register];
  state->is_return_address = !rule->is_signal;
  /* The call overwrote it. */
  if (!rule->is_signal)
    state->known &= ~(1u << rule->return_register);
  return EMBER_UNWIND_CALLER;
}

EmberUnwindResult
ember_unwind_step(EmberUnwindState *state, const EmberUnwindRule *rule)
{
  EmberUnwindResult result;

  if (rule && rule->is_outermost)
    return EMBER_UNWIND_OUTERMOST;
  result = rule ? follow_rule(state, rule) : follow_frame_pointer(state);
  state->pc = ember_unwind_strip_address(state->machine, state->pc);
  return result == EMBER_UNWIND_CALLER && state->pc == 0 ? EMBER_UNWIND_OUTERMOST : result;
}
