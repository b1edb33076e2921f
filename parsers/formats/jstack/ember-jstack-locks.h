/* Who waits for which lock in a thread dump, and who holds it. */
#pragma once

#include "model/profile/ember-profile-builder.h"

typedef struct _EmberJstackLocks EmberJstackLocks;

EmberJstackLocks *ember_jstack_locks_new(EmberProfileBuilder *builder);
void ember_jstack_locks_free(EmberJstackLocks *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberJstackLocks, ember_jstack_locks_free)

/* Takes what follows a thread's name, or any later line of the thread that is no frame. */
void ember_jstack_locks_read(EmberJstackLocks *self, EmberText line);
/* `sample` is EMBER_NONE for a thread without frames, and `state` may be NULL. */
void ember_jstack_locks_end_thread(EmberJstackLocks *self, const char *name, EmberSampleId sample,
                                   const char *state);
/* Labels the dump's samples. A holder may be listed after those who wait for it. */
void ember_jstack_locks_end_dump(EmberJstackLocks *self);
