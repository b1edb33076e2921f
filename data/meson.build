datadir = get_option('datadir')

install_man('emberscope.1')
install_data('completion/emberscope.bash', rename: 'emberscope',
  install_dir: datadir / 'bash-completion/completions',
)
install_data('completion/emberscope.zsh', rename: '_emberscope',
  install_dir: datadir / 'zsh/site-functions',
)

if not have_gui
  subdir_done()
endif

schema = files(app_id + '.gschema.xml')
compiled_schema = gnome.compile_schemas(depend_files: schema)
data_resources = gnome.compile_resources('ember-data-resources', 'data.gresource.xml',
  c_name: 'ember_data',
  source_dir: meson.current_build_dir(),
  dependencies: compiled_schema,
)
install_data(schema, install_dir: datadir / 'glib-2.0/schemas')
install_data('icons' / app_id + '.svg', install_dir: datadir / 'icons/hicolor/scalable/apps')
install_data('icons' / app_id + '-symbolic.svg',
  install_dir: datadir / 'icons/hicolor/symbolic/apps',
)

# The types that we open and draw thumbnails of are those to which the MIME file gives our icon.
mime_file = app_id + '.mime.xml.in'
profile_types = ''
foreach definition : import('fs').read(mime_file).split('<mime-type type="')
  if definition.contains('<generic-icon')
    profile_types += definition.split('"')[0] + ';'
  endif
endforeach

# The program is named by its whole path: desktops ignore an entry whose program is not on PATH.
entry = {
  'app_id': app_id,
  'program': get_option('prefix') / get_option('bindir') / 'emberscope',
  'profile_types': profile_types,
}
configure_file(input: app_id + '.thumbnailer.in', output: '@BASENAME@', configuration: entry,
  install_dir: datadir / 'thumbnailers',
)
desktop_entry = configure_file(input: app_id + '.desktop.in.in', output: '@BASENAME@',
  configuration: entry,
)

desktop_files = []
foreach file : [
  [desktop_entry, '.desktop', 'desktop', 'applications'],
  [app_id + '.metainfo.xml.in', '.metainfo.xml', 'xml', 'metainfo'],
  [mime_file, '.xml', 'xml', 'mime/packages'],
]
  desktop_files += i18n.merge_file(input: file[0], output: app_id + file[1], type: file[2],
    po_dir: meson.project_source_root() / 'po',
    install: true,
    install_dir: datadir / file[3],
  )
endforeach

gnome.post_install(
  glib_compile_schemas: true,
  gtk_update_icon_cache: find_program('gtk4-update-icon-cache', 'gtk-update-icon-cache',
                                      required: false).found(),
  update_desktop_database: find_program('update-desktop-database', required: false).found(),
  update_mime_database: find_program('update-mime-database', required: false).found(),
)
