project('emberscope', 'c',
  version: '0.1.0',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'],
)

app_id = 'org.emberscope.Emberscope'
cc = meson.get_compiler('c')
gnome = import('gnome')
i18n = import('i18n')

gio_dep = [dependency('gio-2.0', version: '>= 2.74'), dependency('gio-unix-2.0')]
json_dep = dependency('json-glib-1.0', version: '>= 1.6')
zstd_dep = dependency('libzstd')
# Loaded on demand, so only its headers are built against.
archive_dep = dependency('libarchive', version: '>= 3.6')
archive_loader_dep = archive_dep.partial_dependency(compile_args: true)
elfutils_dep = [
  dependency('libdw', version: '>= 0.188'),
  dependency('libelf'),
  dependency('libdeflate'),
  # Loaded only when it is asked for.
  dependency('libdebuginfod').partial_dependency(compile_args: true),
]
# These are loaded on demand as well.
soup_dep = dependency('libsoup-3.0', version: '>= 3.2')
secret_dep = dependency('libsecret-1').partial_dependency(compile_args: true)
capstone_dep = dependency('capstone', version: '>= 4.0').partial_dependency(compile_args: true)
source_view_dep = dependency('gtksourceview-5', version: '>= 5.6', required: get_option('gui'))
xxhash_dep = dependency('libxxhash')
iberty_dep = cc.find_library('iberty', static: true, has_headers: 'libiberty/demangle.h')
math_dep = cc.find_library('m', required: false)
cairo_dep = [dependency('cairo'), dependency('cairo-pdf'), dependency('pangocairo')]
gtk_dep = dependency('gtk4', version: '>= 4.8', required: get_option('gui'))
adwaita_dep = dependency('libadwaita-1', version: '>= 1.2', required: get_option('gui'))
have_gui = gtk_dep.found() and adwaita_dep.found() and source_view_dep.found()

module_dir = get_option('libdir') / 'emberscope'

config = configuration_data()
config.set_quoted('EMBER_APP_ID', app_id)
config.set_quoted('EMBER_VERSION', meson.project_version())
config.set_quoted('EMBER_PREFIX', get_option('prefix'))
config.set_quoted('EMBER_BIN_DIR', get_option('bindir'))
config.set_quoted('EMBER_LOCALE_DIR', get_option('localedir'))
config.set_quoted('EMBER_MODULE_DIR', module_dir)
config.set10('EMBER_HAVE_GUI', have_gui)
config.set10('EMBER_HAVE_XXHASH_DISPATCH',
  cc.has_function('XXH3_128bits_dispatch', prefix: '#include <xxh_x86dispatch.h>', dependencies: xxhash_dep),
)
configure_file(output: 'ember-config.h', configuration: config)

# The floor is pinned so that newer libraries neither warn nor let newer API in.
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DGETTEXT_PACKAGE="emberscope"',
  '-DG_LOG_DOMAIN="Emberscope"',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
  '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
  '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
  '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
  cc.get_supported_arguments(
    # The window's module exports one function, and a file may inline its own public ones.
    '-fvisibility=hidden',
    '-Wno-unused-parameter',
    '-Wno-missing-field-initializers',
    '-Wformat=2',
    '-Wmissing-prototypes',
    # Later string macros shadow their own variables when nested.
    gio_dep[0].version().version_compare('< 2.76') ? '-Wshadow' : [],
    '-Wstrict-prototypes',
    '-Wvla',
  ),
  language: 'c',
)

root_inc = include_directories('.')

subdir('data')
subdir('model')
subdir('parsers')
subdir('widgets')
subdir('app')
subdir('po')
if get_option('tests')
  subdir('tests')
endif

# What ./run builds, and what else there is to install.
alias_target('program', emberscope, translations)
if have_gui
  alias_target('desktop-files', desktop_files, translations)
endif
