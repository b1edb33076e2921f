# `meson test --benchmark`. Benchmarks print figures and fail only when a program does.
benchmark_env = environment({'EMBERSCOPE': emberscope.full_path()})
benchmark_lib = static_library('ember-benchmark', 'ember-benchmark.c', 'ember-benchmark-inputs.c',
  c_args: '-DWORKLOADS="@0@"'.format(meson.current_source_dir() / 'workloads'),
  dependencies: model_dep,
  build_by_default: false,
)

benchmark('commands',
  executable('benchmark-commands', 'benchmark-commands.c',
    link_with: benchmark_lib,
    dependencies: model_dep,
    build_by_default: false,
  ),
  env: benchmark_env, timeout: 0, verbose: true, depends: emberscope,
)

benchmark('perf-data', find_program('benchmark-perf-data'),
  env: benchmark_env, timeout: 0, verbose: true, depends: emberscope,
)

foreach name : have_gui ? ['window', 'frames', 'lanes'] : []
  benchmark(name, with_display,
    args: executable('benchmark-' + name, 'benchmark-' + name + '.c',
      link_with: benchmark_lib,
      c_args: '-DSAMPLE_FILE="@0@/data/samples/sample.perf.gz"'.format(meson.project_source_root()),
      dependencies: window_dep,
      build_by_default: false,
    ),
    env: benchmark_env, timeout: 0, verbose: true, depends: emberscope,
  )
endforeach
