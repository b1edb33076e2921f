widget_sources += files(
  'ember-activity-plot.c',
  'ember-activity-strip.c',
  'ember-heat-map-view.c',
  'ember-marker-choice.c',
  'ember-sparkline.c',
  'ember-time-canvas.c',
  'ember-time-chart-keys.c',
  'ember-time-chart-pointer.c',
  'ember-time-chart.c',
  'ember-time-data.c',
  'ember-timeline-view.c',
)
widget_sources += gnome.compile_resources('ember-time-resources', 'time.gresource.xml',
  c_name: 'ember_time',
)
