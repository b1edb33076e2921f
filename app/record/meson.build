cli_sources += files(
  'ember-child.c',
  'ember-process.c',
  'ember-recorder-jfr.c',
  'ember-recorder-node.c',
  'ember-recorder-perf.c',
  'ember-recorder-py-spy.c',
  'ember-recorders.c',
  'ember-recordings.c',
  'ember-run.c',
  'ember-runtime.c',
  'ember-subject.c',
)
cli_sources += gnome.compile_resources('ember-record-resources', 'record.gresource.xml',
  c_name: 'ember_record',
)
