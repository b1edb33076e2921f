/* The running program: one instance, which opens what later launches are given. */
#pragma once

#include <adwaita.h>

AdwApplication *ember_application_new(void);
