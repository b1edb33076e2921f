export_sources += files(
  'ember-export-options.c',
  'ember-export.c',
  'ember-folded-writer.c',
  'ember-graph-content.c',
  'ember-graph-record.c',
  'ember-graph-svg.c',
  'ember-name-attributes.c',
  'ember-page-cairo.c',
  'ember-page-subject.c',
  'ember-page-svg.c',
  'ember-page.c',
  'ember-pprof-writer.c',
  'ember-sink.c',
  'ember-speedscope-writer.c',
  'ember-stacks.c',
  'ember-svg.c',
  'ember-target.c',
  'ember-thumbnail.c',
)

export_sources += gnome.compile_resources('export-resources', 'export.gresource.xml',
  c_name: 'ember_export',
)
