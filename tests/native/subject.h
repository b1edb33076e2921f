#pragma once

typedef void SubjectFunc(void);

/* Where the calls are in subject.c. */
typedef struct {
  unsigned inner;
  unsigned holder;
} SubjectLines;

/* Calls `func` below `depth` frames of subject_descend() or, with 0, from a signal's handler. */
void subject_run(int depth, SubjectFunc *func, SubjectLines *lines);

void subject_descend(int depth, SubjectLines *lines);
void subject_handle(int number);
void subject_holder(SubjectLines *lines);
