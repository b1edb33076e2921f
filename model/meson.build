model_sources = []
subdir('base')
subdir('symbols')
subdir('profile')
subdir('combine')
subdir('tree')
subdir('time')
subdir('session')

model_deps = [gio_dep, xxhash_dep, math_dep, dependency('dl')]
model_lib = static_library('ember-model', model_sources,
  include_directories: root_inc,
  dependencies: [model_deps, iberty_dep],
)
model_dep = declare_dependency(
  link_with: model_lib,
  include_directories: root_inc,
  dependencies: model_deps,
)
