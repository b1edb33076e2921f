#include "parsers/formats/perf/ember-perf-chains.h"

#include <glib/gi18n.h>

/* A sample has at most 64 KiB, and a frame takes 8 bytes of that. */
#define MOST_LOCATIONS 8192
/* The default of kernel.perf_event_max_stack, which a recording does not state. */
#define USUAL_CHAIN_LIMIT 127
#define X86_PC 8
#define AARCH64_PC 32
/* No process has this id, so nothing is found for a guest's addresses. */
#define FOREIGN_PID (EMBER_PERF_KERNEL_PID + 1)

typedef enum {
  WHOLE,
  CHAIN_CUT,
  COPY_CUT,
  NOT_UNWOUND,
  N_ENDINGS,
} Ending;

struct _EmberPerfChains {
  EmberPerfLocations *locations;
  EmberProfileBuilder *builder;
  guint machine;
  guint longest_chain;
  gboolean has_met[N_ENDINGS];
  EmberStackId truncated;

  /* Of the current sample, innermost first */
  const EmberPerfSample *sample;
  gint64 time;
  EmberPerfLocation *found[MOST_LOCATIONS];
  guint n_found;

  /* Of the last, outermost first. The next mostly begins alike. */
  EmberStackId last_root;
  const EmberPerfLocation *last_locations[MOST_LOCATIONS];
  EmberStackId last_stacks[MOST_LOCATIONS];
  guint n_last;
};

EmberPerfChains *
ember_perf_chains_new(EmberPerfLocations *locations, EmberProfileBuilder *builder, guint machine,
                      guint longest_chain)
{
  EmberPerfChains *self = g_new0(EmberPerfChains, 1);

  self->locations = locations;
  self->builder = builder;
  self->machine = machine;
  self->longest_chain = longest_chain;
  return self;
}

void
ember_perf_chains_free(EmberPerfChains *self)
{
  g_free(self);
}

static EmberPerfLocation *
find(EmberPerfChains *self, gint32 pid, guint64 address, gboolean is_return_address)
{
  return ember_perf_locations_find(self->locations, pid, address, is_return_address, self->time);
}

static void
append(EmberPerfChains *self, EmberPerfLocation *location)
{
  if (self->n_found < MOST_LOCATIONS)
    self->found[self->n_found++] = location;
}

/* Copies of the stack */

static gboolean
load_registers(EmberPerfChains *self, EmberUnwindState *state)
{
  /* perf's numbers for the registers, in DWARF's order */
  static const guint8 x86[] = {0, 3, 2, 1, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23};
  gboolean is_x86 = self->machine == EM_X86_64;
  guint stack_register = ember_unwind_get_stack_register(self->machine);

  *state = (EmberUnwindState){self->machine, .stack = self->sample->stack};
  for (guint i = 0; i < (is_x86 ? G_N_ELEMENTS(x86) : EMBER_N_REGISTERS); i++) {
    if (ember_perf_sample_get_register(self->sample, is_x86 ? x86[i] : i, &state->registers[i]))
      state->known |= 1u << i;
  }
  state->stack_start = state->registers[stack_register];
  return state->known >> stack_register & 1 &&
         ember_perf_sample_get_register(self->sample, is_x86 ? X86_PC : AARCH64_PC, &state->pc);
}

/* Code that has no tables mostly keeps one. Where the tables were just not found, the register may
 * be that of some caller further out, and those between would vanish. */
static gboolean
may_follow_frame_pointer(const EmberPerfModule *module)
{
  return module->type == EMBER_PERF_MODULE_JIT ||
         (module->binary && ember_elf_has_code(ember_binary_get_elf(module->binary)));
}

static Ending
unwind(EmberPerfChains *self, EmberUnwindState *state)
{
  const EmberPerfSample *sample = self->sample;
  EmberPerfLocation *location = find(self, sample->pid, state->pc, FALSE);

  /* A precise event knows the instruction better than the registers do. */
  append(self, self->n_found == 0 && sample->mode == PERF_RECORD_MISC_USER && sample->ip
                   ? find(self, sample->pid, sample->ip, FALSE)
                   : location);
  if (sample->abi != PERF_SAMPLE_REGS_ABI_64)
    return NOT_UNWOUND;
  while (self->n_found < MOST_LOCATIONS && location->module) {
    const EmberUnwindRule *rule = ember_perf_location_get_rule(location);
    EmberUnwindResult result;

    if (!rule && !may_follow_frame_pointer(location->module))
      return NOT_UNWOUND;
    result = ember_unwind_step(state, rule);
    if (result != EMBER_UNWIND_CALLER)
      return result == EMBER_UNWIND_CUT    ? COPY_CUT
             : result == EMBER_UNWIND_LOST ? NOT_UNWOUND
                                           : WHOLE;
    location = find(self, sample->pid, state->pc, state->is_return_address);
    if (location->module)
      append(self, location);
  }
  return NOT_UNWOUND;
}

/* Call chains */

static gboolean
is_mark(guint64 entry)
{
  return entry >= PERF_CONTEXT_MAX;
}

guint
ember_perf_count_addresses(EmberText chain)
{
  guint count = 0;

  for (gsize i = 0; i < chain.length / sizeof(guint64); i++)
    count += !is_mark(ember_perf_word(chain, i));
  return count;
}

static gint32
get_owner(const EmberPerfSample *sample, gboolean is_user, gboolean is_kernel)
{
  return is_user ? sample->pid : is_kernel ? EMBER_PERF_KERNEL_PID : FOREIGN_PID;
}

static gint32
get_owner_of_ip(const EmberPerfSample *sample)
{
  gboolean is_unknown = sample->mode == PERF_RECORD_MISC_CPUMODE_UNKNOWN;

  return get_owner(sample,
                   sample->mode == PERF_RECORD_MISC_USER || (is_unknown && !(sample->ip >> 63)),
                   sample->mode == PERF_RECORD_MISC_KERNEL || is_unknown);
}

/* On aarch64 a function that calls nothing makes no frame, so the chain skips its caller. */
static void
add_caller_of_leaf(EmberPerfChains *self, EmberPerfLocation *leaf, guint64 next)
{
  const EmberUnwindRule *rule;
  guint64 link;

  if (self->machine != EM_AARCH64 ||
      !ember_perf_sample_get_register(self->sample, EMBER_AARCH64_LINK_REGISTER, &link))
    return;
  rule = ember_perf_location_get_rule(leaf);
  link = ember_unwind_strip_address(self->machine, link);
  if (rule && ember_unwind_rule_keeps_return_address(rule) && link && link != next)
    append(self, find(self, self->sample->pid, link, TRUE));
}

/* Returns where the process was, or 0. Leaves its frames out unless `wants_user`. */
static guint64
read_chain(EmberPerfChains *self, gboolean wants_user)
{
  const EmberPerfSample *sample = self->sample;
  gsize length = sample->chain.length / sizeof(guint64);
  gint32 owner = get_owner_of_ip(sample);
  gboolean is_first = TRUE;

  for (gsize i = 0; i < length; i++) {
    guint64 entry = ember_perf_word(sample->chain, i);
    EmberPerfLocation *location;

    if (is_mark(entry)) {
      owner = get_owner(sample, entry == PERF_CONTEXT_USER, entry == PERF_CONTEXT_KERNEL);
      is_first = TRUE;
      continue;
    }
    if (owner == sample->pid && !wants_user)
      return entry;
    location = find(self, owner, entry, !is_first);
    append(self, location);
    if (is_first && owner == sample->pid)
      add_caller_of_leaf(self, location,
                         i + 1 < length ? ember_perf_word(sample->chain, i + 1) : 0);
    is_first = FALSE;
  }
  return 0;
}

static gboolean
is_chain_cut(EmberPerfChains *self)
{
  guint limit = self->sample->attr->attr.sample_max_stack;

  if (limit == 0)
    limit = MAX(self->longest_chain, USUAL_CHAIN_LIMIT);
  return self->sample->chain.length / sizeof(guint64) >= limit &&
         ember_perf_count_addresses(self->sample->chain) >= limit;
}

/* `--call-graph lbr`: each entry is a call that has not returned, as its source and its target. */
static void
read_branches(EmberPerfChains *self)
{
  const EmberPerfSample *sample = self->sample;
  guint64 address = read_chain(self, FALSE);

  append(self,
         find(self, sample->pid, address ? address : ember_perf_word(sample->branches, 1), FALSE));
  for (gsize i = 0; i < sample->branches.length / sizeof(guint64); i += 3)
    append(self, find(self, sample->pid, ember_perf_word(sample->branches, i), FALSE));
}

/* Stacks */

static Ending
find_locations(EmberPerfChains *self)
{
  const EmberPerfSample *sample = self->sample;
  const struct perf_event_attr *attr = &sample->attr->attr;
  EmberUnwindState state;

  if (attr->sample_type & PERF_SAMPLE_STACK_USER && load_registers(self, &state)) {
    read_chain(self, FALSE);
    return unwind(self, &state);
  }
  if (attr->branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK && sample->branches.length) {
    read_branches(self);
    return WHOLE;
  }
  read_chain(self, TRUE);
  if (self->n_found == 0 && attr->sample_type & PERF_SAMPLE_IP)
    append(self, find(self, get_owner_of_ip(sample), sample->ip, FALSE));
  return is_chain_cut(self) ? CHAIN_CUT : WHOLE;
}

EmberStackId
ember_perf_chains_add(EmberPerfChains *self, const EmberPerfSample *sample, gint64 time)
{
  EmberStackId stack;
  Ending ending;
  guint depth = 0;

  self->sample = sample;
  self->time = time;
  self->n_found = 0;
  ending = find_locations(self);
  self->has_met[ending] = TRUE;
  if (ending != WHOLE && self->truncated == EMBER_ROOT)
    self->truncated = ember_perf_placeholder(self->builder, "[truncated]");
  stack = ending == WHOLE ? EMBER_ROOT : self->truncated;
  if (stack != self->last_root)
    self->n_last = 0;
  self->last_root = stack;
  while (depth < MIN(self->n_last, self->n_found) &&
         self->last_locations[depth] == self->found[self->n_found - 1 - depth])
    stack = self->last_stacks[depth++];
  for (; depth < self->n_found; depth++) {
    self->last_locations[depth] = self->found[self->n_found - 1 - depth];
    stack = ember_perf_locations_push(self->locations, stack, self->last_locations[depth]);
    self->last_stacks[depth] = stack;
  }
  self->n_last = depth;
  return stack;
}

EmberStackId
ember_perf_placeholder(EmberProfileBuilder *builder, const char *name)
{
  EmberFunctionId function = ember_profile_builder_function(
      builder, &(EmberFunctionInfo){.symbol = ember_text(name), .kind = EMBER_KIND_GROUP});

  return ember_profile_builder_stack(
      builder, EMBER_ROOT, ember_profile_builder_frame(builder, function, 0, EMBER_KIND_UNKNOWN));
}

void
ember_perf_chains_explain(EmberPerfChains *self)
{
  if (self->has_met[CHAIN_CUT])
    ember_profile_builder_note(self->builder,
                               _("Stacks under “[truncated]” lost their outer frames, so callers’ "
                                 "totals are too low. Raise kernel.perf_event_max_stack to keep "
                                 "them."));
  if (self->has_met[COPY_CUT])
    ember_profile_builder_note(self->builder,
                               _("Stacks under “[truncated]” lost their outer frames, so callers’ "
                                 "totals are too low. Record with --call-graph dwarf,65528 to keep "
                                 "more."));
  if (self->has_met[NOT_UNWOUND])
    ember_profile_builder_note(
        self->builder,
        _("Stacks under “[truncated]” could not be unwound further, as in a binary that is missing "
          "or has no unwinding tables. Callers’ totals are too low."));
}
