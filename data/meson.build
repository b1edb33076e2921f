if have_gui
  schema = files(app_id + '.gschema.xml')
  compiled_schema = gnome.compile_schemas(depend_files: schema)
  data_resources = gnome.compile_resources('ember-data-resources', 'data.gresource.xml',
    c_name: 'ember_data',
    source_dir: meson.current_build_dir(),
    dependencies: compiled_schema,
  )
  install_data(schema, install_dir: get_option('datadir') / 'glib-2.0/schemas')
endif
