parser_sources = files('ember-format.c', 'ember-registry.c')
subdir('io')
subdir('syntax')
subdir('adapters')
subdir('native')
subdir('source')
subdir('formats')
subdir('loader')

configure_file(output: 'ember-format-list.h', configuration: {'EMBER_FORMATS(X)': registry})

parsers_lib = static_library('ember-parsers', parser_sources,
  dependencies: [model_dep, zstd_dep, archive_loader_dep, elfutils_dep, capstone_dep],
)
parsers_dep = declare_dependency(link_with: parsers_lib, dependencies: [model_dep, zstd_dep, elfutils_dep])
