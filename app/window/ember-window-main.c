#include "app/window/ember-window-main.h"

int
ember_window_main(int argc, char **argv)
{
  return 1;
}
