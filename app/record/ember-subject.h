/* What is to be recorded: a command that is yet to start, or a running process. */
#pragma once

#include "app/record/ember-runtime.h"

typedef struct {
  GStrv command;        /* NULL for a running process */
  char *folder;         /* where the command runs; NULL for the current one */
  EmberProcess process; /* the running one */
  EmberRuntime runtime;
  char *name; /* the program's, or its script's; for display */
} EmberSubject;

/* These fail if there is no such program, folder or process. */
EmberSubject *ember_subject_new_for_command(const char *const *command, const char *folder,
                                            GError **error);
EmberSubject *ember_subject_new_for_process(pid_t pid, GError **error);
/* Splits `line` as a shell would, and fails on anything that only a shell can do. */
EmberSubject *ember_subject_new_for_line(const char *line, const char *folder, GError **error);
EmberSubject *ember_subject_ref(EmberSubject *self);
void ember_subject_unref(EmberSubject *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberSubject, ember_subject_unref)

/* The command line, for display. */
char *ember_subject_describe(const EmberSubject *self);
/* Fails if it is a process that has ended. */
gboolean ember_subject_check(const EmberSubject *self, GError **error);
/* The remedy if it is a process of another user, whom we cannot act for; else NULL. */
char *ember_subject_explain_owner(const EmberSubject *self);
