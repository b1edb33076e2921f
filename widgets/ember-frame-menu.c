#include "widgets/ember-frame-menu.h"
