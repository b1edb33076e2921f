#pragma once

typedef void SubjectFunc(void);

/* Where the calls are in subject.c. */
typedef struct {
  unsigned inner;
  unsigned holder;
} SubjectLines;

/* The first call of subject_descend() is on this line of another file. */
#define SUBJECT_INCLUDED_LINE 700

/* Calls `func` below `depth` frames of subject_descend() or, with 0, from a signal's handler. */
void subject_run(int depth, SubjectFunc *func, SubjectLines *lines);

void subject_descend(int depth, SubjectLines *lines);
void subject_handle(int number);
void subject_holder(SubjectLines *lines);
