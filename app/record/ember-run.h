/* One run of a recorder: its processes, its private folder, and waiting for either to change.
 *
 * A run has a process to itself, the keeper, which ember_become_keeper() makes. The keeper outlives
 * whoever asked for the recording, so it always gets to stop the recorder and keep the result. */
#pragma once

#include "app/record/ember-child.h"
#include "app/record/ember-subject.h"

typedef struct {
  EmberSubject *subject;
  double duration; /* in seconds; 0 for no limit */
  int channel;     /* a socket whose end asks to stop; or 0 */
  pid_t group;     /* the terminal's process group, which the program joins */
  int signals;

  char *folder;       /* private; the recorder writes here */
  char *inner_folder; /* the same, as the subject sees it */
  int outer_folder;   /* keeps `folder` in reach; or 0 */
  GStrv environment;  /* for the program */
  EmberChild program;
  EmberChild tool; /* the recorder's own process */
  char *paths[2];  /* of those two */

  gboolean is_asked_to_stop;
  gboolean was_interrupted; /* by Ctrl+C, which reaches the program too */
  gboolean has_begun;       /* for the recorder's use */
  GPtrArray *notes;         /* what a reader of the profile must know */
} EmberRun;

/* Forks, and returns TRUE in the child. The parent passes requests to stop on to it, and returns
 * FALSE with its exit status. There must be no other thread yet. `group` gets the caller's. */
gboolean ember_become_keeper(pid_t *group, int *status);

/* In the keeper. */
EmberRun *ember_run_new(EmberSubject *subject, pid_t group, int channel);
/* Removes the folder, unless that has been set to NULL. */
void ember_run_free(EmberRun *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberRun, ember_run_free)

/* The folder's path needs no quoting in any recorder's options. The running process can write
 * `shared_file` (nullable) there, even if it has another user or a /tmp of its own. */
gboolean ember_run_make_folder(EmberRun *self, const char *shared_file, GError **error);
/* The paths of the regular files with that ending in a `subfolder` ("" for none), sorted. */
GPtrArray *ember_run_list_files(const EmberRun *self, const char *subfolder, const char *ending);
/* Gives a file the first free name of STEM.ENDING, STEM-2.ENDING and so on. The names of merged
 * files head their threads, where a pid would keep them from matching those of the next run. */
gboolean ember_run_rename(const EmberRun *self, const char *path, const char *stem,
                          const char *ending);
/* Adds to the options in a variable of the program's environment. */
void ember_run_add_options(EmberRun *self, const char *variable, const char *options);
void ember_run_note(EmberRun *self, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* These fill in `program` and `tool`, to be forked. The tool's output goes to a log. */
EmberChild *ember_run_prepare_program(EmberRun *self);
EmberChild *ember_run_prepare_tool(EmberRun *self, const char *path, const char *const *arguments);
/* The end of what the tool has said, safe to show. */
char *ember_run_read_log(const EmberRun *self);
/* Forks and releases the program. */
gboolean ember_run_launch(EmberRun *self, GError **error);
/* Waits for the tool to end, after signal `number` unless that is 0. FALSE if it failed. */
gboolean ember_run_finish_tool(EmberRun *self, int number);
/* Ends the processes that we started: all, or those on `runtime` unless that is NATIVE. Returns how
 * many there were. */
guint ember_run_end_programs(EmberRun *self, EmberRuntime runtime);

typedef gboolean (*EmberRunCondition)(EmberRun *self);
/* FALSE if `seconds` passed first. With 0 there is no limit. */
gboolean ember_run_wait(EmberRun *self, EmberRunCondition condition, double seconds);
/* Conditions. A run is over once it is asked to stop, the subject ends, or the tool gives up. */
gboolean ember_run_subject_has_ended(EmberRun *self);
gboolean ember_run_is_over(EmberRun *self);
