/* What a profile with `has_perf_events` holds: one read from `perf script` text or perf.data.
 *
 * Samples are in file order, one for each that perf printed.
 *
 * Metrics. Metric 0, "samples", is 1 for each sample of the first event; each further event has
 * "samples:EVENT". Where periods are printed, "EVENT" holds them ("period" if no event is printed),
 * and directly follows that event's samples metric unless its first sample had no period. EVENT is
 * spelled as in the file, without the last colon: "cpu-clock:u"; the kinds of core of a hybrid
 * processor share one. The default is the first event's periods if they vary. If there are several
 * events and the first has no periods, a last metric "samples:EVENT" repeats metric 0, to record
 * its name.
 *
 * Threads. The name is perf's `comm`, as printed. A lone id is the tid, and the pid is unknown.
 *
 * Functions. `symbol` is as printed, without "+0x1f". `module` is the full path as printed, and ""
 * for "[unknown]". A frame without a symbol has EMBER_PERF_UNKNOWN, or with `keep_addresses`
 * "[unknown <7f3a10>]", and is displayed as "[libc.so.6]" if its module is known. A frame printed
 * with a module but nothing for its symbol has "[blank <7f3a10>]".
 *
 * Frames. The kind is KERNEL or JIT by the module, or INLINED. A frame marked "(inlined)" takes the
 * module of the real frame at the same address, if there is one. In a JIT module, and only there,
 * "a->b->c" is the JIT frame a with the INLINED frames b and c. */
#pragma once

#define EMBER_PERF_UNKNOWN "[unknown]"
#define EMBER_PERF_SAMPLES_PREFIX "samples:"
