widget_tests += ['keys', 'page', 'pointer']
shared_sources += files('../render/ember-test-outlines.c', 'ember-test-graph.c')

if have_gui
  # Takes a profile, and prints how long the graph takes to draw it.
  frame_timer = executable('time-frames', 'time-frames.c',
    dependencies: [parsers_dep, widgets_dep],
  )
endif
