/* Shell prompts, which come along when a profile is copied from a terminal. */
#pragma once

#include "model/base/ember-text.h"

/* "$ cat out.txt", "me@box:~$ perf script", "[root@box tmp]# …", "PS C:\> type out.txt". A line of
 * folded stacks is none, whatever its first frame looks like. */
gboolean ember_is_prompt(EmberText line);
